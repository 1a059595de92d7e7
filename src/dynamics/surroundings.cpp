#include "dynamics/surroundings.hpp"

#include <algorithm>

namespace riprap {

std::uint32_t Territory::row_of(std::uint32_t body) const {
  if (owns(body)) return body;
  return first_stand_in + static_cast<std::uint32_t>(std::ranges::lower_bound(outsiders, body) - outsiders.begin());
}

PairLaw Surroundings::law_between(BodyPair pair) const {
  return conversion().law_between(bodies.facts(pair.first), bodies.marked(pair.first), bodies.facts(pair.second),
                                  bodies.marked(pair.second));
}

}  // namespace riprap
