#pragma once

#include <array>
#include <vector>

#include "dynamics/contact_lanes.hpp"
#include "dynamics/patch.hpp"

namespace riprap {

// The points of a pair that may come to stand in one patch, with the ridges between them in internal units.
struct Patch {
  int count = 0;
  bool shared = false;  // some point carries less than its own force
  std::array<std::uint32_t, most_points> slots{};
  std::array<float, most_points*(most_points - 1) / 2> ridges{};

  [[nodiscard]] static int link(int i, int j) { return i * (i - 1) / 2 + j; }

  // Gives each point its share of the force, at the gaps that the lanes have now.
  void share_out(ContactLanes& lanes, bool hertz);
  [[nodiscard]] double normal_energy(const ContactLanes& lanes, bool hertz) const;

 private:
  // Of the touching points alone, which `members` then lists.
  void survey(const ContactLanes& lanes, Landscape<float>& landscape, std::array<int, most_points>& members) const;
};

}  // namespace riprap
