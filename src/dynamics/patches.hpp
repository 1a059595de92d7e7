#pragma once

#include <array>

#include "core/quad.hpp"
#include "dynamics/contact_lanes.hpp"
#include "dynamics/patch.hpp"

namespace riprap {

// The points of a pair that have lanes, with the ridges between them in internal units.
struct alignas(64) Patch {
  struct Links {
    Quad ridge;
    Quad fading;  // the fading length over the distance
  };
  // Up to four points, laid out for a step to take at once.
  struct Four {
    std::array<std::uint32_t, 4> slots;
    Links next;  // from each point to the one after it
    Links across;
  } four{};
  int count = 0;
  unsigned seated = ~0U;  // a bit for each point that took part in the last sharing
  bool joins = false;     // some two points may come to stand in one patch before the next refresh
  bool crowded = false;   // more than four took part

  std::array<std::uint32_t, most_points> slots{};
  std::array<float, most_points*(most_points - 1) / 2> ridges{};
  std::array<Vec3f, most_points> anchors{};  // where the points were when their ridges were measured

  [[nodiscard]] static int link(int i, int j) { return i > j ? i * (i - 1) / 2 + j : j * (j - 1) / 2 + i; }
  // The point whose ridges still serve one at this position, or -1.
  [[nodiscard]] int anchored_at(const Vec3f& position) const;

  // Gives each point its share of the force, at the gaps that the lanes have now.
  void share_out(ContactLanes& lanes, bool hertz);
  [[nodiscard]] double normal_energy(const ContactLanes& lanes, bool hertz) const;

 private:
  // Of the touching points alone, which `members` then lists.
  void survey(const ContactLanes& lanes, Landscape<float>& landscape, std::array<int, most_points>& members) const;
  void seat(unsigned chosen);
};

}  // namespace riprap
