#pragma once

#include <map>
#include <utility>
#include <vector>

#include "core/ranks.hpp"
#include "core/state.hpp"
#include "dynamics/packs.hpp"

namespace riprap {

// A row that stands in for a body.
struct Delivery {
  std::uint32_t row;
  std::uint32_t body;
};

// Ties ghosts, which are copies of other ranks' grains, to their owners. It is empty unless the run is divided.
struct Halo {
  using Links = std::map<int, std::vector<std::uint32_t>>;  // bodies, by the other rank

  Links lent;      // this rank's grains, in the order of their ghosts there
  Links borrowed;  // its ghosts
  // The stand-ins of its ghosts, in their order. The rows from `first_row` on stand in for the lent grains, one for
  // each link, and take what the other ranks have put on them.
  std::vector<Delivery> deliveries;
  std::uint32_t first_row = ~0U;

  // Gives each ghost what its owner reads: write(ghost, read(grain)).
  template <class Read, class Write>
  void spread(const Read& read, const Write& write) const {
    post(lent, borrowed, read);
    take<decltype(read(0U))>(borrowed, write);
  }
  template <class T>
  void spread(std::vector<T>& values) const {
    begin_spreading(values);
    end_spreading(values);
  }
  template <class T>
  void begin_spreading(const std::vector<T>& values) const {
    post(lent, borrowed, [&](std::uint32_t grain) { return values[grain]; });
  }
  template <class T>
  void end_spreading(std::vector<T>& values) const {
    take<T>(borrowed, [&](std::uint32_t ghost, const T& value) { values[ghost] = value; });
  }

  // Merges what the ghosts have gathered into their owners' values.
  template <class T, class Merge>
  void gather(std::vector<T>& values, const Merge& merge) const {
    begin_returning(values);
    take<T>(lent, [&](std::uint32_t grain, const T& value) { merge(values[grain], value); });
  }
  template <class T>
  void gather(std::vector<T>& values) const {
    gather(values, [](T& sum, const T& other) { sum += other; });
  }

  // The same into the rows from `first_row` on.
  template <class T>
  void begin_returning(const std::vector<T>& values) const {
    post(borrowed, lent, [&](std::uint32_t ghost) { return values[ghost]; });
  }
  template <class T>
  void end_returning(std::vector<T>& values) const {
    std::uint32_t row = first_row;
    take<T>(lent, [&](std::uint32_t /*grain*/, const T& value) { values[row++] = value; });
  }
  // Empties the ghosts' stand-ins, and sends their sums on the way.
  void begin_returning_loads(std::vector<Row>& loads) const {
    for (const Delivery& delivery : deliveries) loads[delivery.body] += std::exchange(loads[delivery.row], {});
    post(borrowed, lent, [&](std::uint32_t ghost) { return std::exchange(loads[ghost], {}); });
  }

  void keep(State& state) {
    state("lent", lent);
    state("borrowed", borrowed);
    state.raw("deliveries", deliveries);
    state.raw("first_row", first_row);
  }

 private:
  template <class Read>
  static void post(const Links& outgoing, const Links& incoming, const Read& read) {
    constexpr std::size_t size = sizeof(read(0U));
    for (const auto& [rank, bodies] : incoming) expect_from(rank, size * bodies.size());
    for (const auto& [rank, bodies] : outgoing) {
      Bytes bytes(size * bodies.size());
      for (std::size_t at = 0; const std::uint32_t body : bodies) write_bytes(bytes, at, read(body));
      send_to(rank, std::move(bytes));
    }
  }

  template <class T, class Write>
  static void take(const Links& incoming, const Write& write) {
    for (const auto& [rank, bodies] : incoming) {
      const Bytes bytes = receive_from(rank);
      for (std::size_t at = 0; const std::uint32_t body : bodies) write(body, read_bytes<T>(bytes, at));
    }
  }
};

}  // namespace riprap
