#pragma once

#include <vector>

#include "dynamics/shape_contacts.hpp"
#include "dynamics/sphere_contacts.hpp"

namespace riprap {

// A run of bodies that lie together, with the contacts whose first body is among them. One thread works on a tile at a
// time and writes only to its rows, so no sum depends on the number of threads.
struct Tile {
  Tile(std::uint32_t begin, std::uint32_t end, const LawTable& laws)
      : territory{begin, end}, spheres(laws.rolls(), begin), shapes(laws, begin) {}

  // Adds what other tiles have put on their stand-ins to this tile's own rows, which start at `own`.
  void collect(const Row* loads, Row* own) const {
    for (const Delivery& delivery : deliveries) own[delivery.body] += loads[delivery.row];
  }

  // Asks the cache for the rows that its contacts will read and write in no order.
  void prefetch(const Bodies& bodies) const;

  // The part of a job that is this tile's bodies.
  [[nodiscard]] BodyJob body_job(Bodies& bodies, BodyJob job) const;

  // What a step of it takes, in steps of one body, from the work of so many since it was made. It is counted and not
  // timed, so that a run repeats.
  [[nodiscard]] double cost(bool hard, std::int64_t steps) const;

  void keep(State& state);

  Territory territory;
  std::vector<Delivery> deliveries;  // in the order of their bodies, which count from its first
  bool round = false;
  SphereContacts spheres;
  ShapeContacts shapes;
  std::int64_t follows = 0;
  std::int64_t searches = 0;

  // Left by the last pass, for the caller to sum in order.
  BodyTally moved;
  Losses<double> losses;
  Tensor virial;
  Travel travel;
  Findings findings;
};

std::size_t tile_of(const std::vector<Tile>& tiles, std::uint32_t body);

// The body whose rank holds a pair's contact. Between two spheres, the lower id must come first.
inline std::uint32_t holder_of(const Bodies& bodies, BodyPair pair) {
  return bodies.facts(pair.first).grain ? pair.first : pair.second;
}

// The first tile first, and then the others on all threads.
void for_each_tile(std::vector<Tile>& tiles, const std::function<void(Tile&)>& work);

// Arranges the bodies, cuts them into tiles, and lists the pairs whose bounding spheres are within `skin`. Contacts
// carry over from the tiles as they were. The first tile has the named bodies. Loads must have been collected.
// In a divided run, grains first move to the `ranks` that are given by index. Returns how many have left this one.
std::int64_t retile(std::vector<Tile>& tiles, Bodies& bodies, const Surroundings& around, double skin,
                    std::span<const int> ranks);
// The same with the bodies and the tiles as they are, which costs far less.
void relist(std::vector<Tile>& tiles, Bodies& bodies, const Surroundings& around, double skin);

}  // namespace riprap
