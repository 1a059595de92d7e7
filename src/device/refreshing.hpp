#pragma once

#include "device/shapes.hpp"

namespace riprap::device {

// What one refresh has found. Its points wait on a stage, as words, until all pairs have their new lanes.
struct Report {
  enum class Outcome : std::uint8_t { waiting, lacks_arena, lacks_stage, done };

  std::uint64_t first_word = 0;
  double injected = 0;
  float overlap = 0;
  Outcome outcome = Outcome::waiting;
  bool searched = false;
  std::uint8_t points = 0;
  std::uint8_t bearing = 0;
};

// One report's place on the stage: its kept points, and then its patch.
struct Staged {
  KeptPoint* kept;
  Vec3f* offset;
  Patch::Point* points;
  float* ridges;
  float* fadings;

  RIPRAP_KERNEL Staged(const Items<float>& stage, const Report& report)
      : kept(reinterpret_cast<KeptPoint*>(stage.data + report.first_word)),
        offset(reinterpret_cast<Vec3f*>(kept + report.points)),
        points(reinterpret_cast<Patch::Point*>(offset + 1)),
        ridges(reinterpret_cast<float*>(points + report.bearing)),
        fadings(ridges + links_among(report.bearing)) {}

  static RIPRAP_KERNEL std::size_t words(const Report& report) {
    static_assert(alignof(KeptPoint) == sizeof(float) && alignof(Patch::Point) == sizeof(float));
    const std::size_t bytes = report.points * sizeof(KeptPoint) + sizeof(Vec3f) + report.bearing * sizeof(Patch::Point);
    return bytes / sizeof(float) + 2 * links_among(report.bearing);
  }
};

struct Refreshed {
  Buffer<Index> due;  // pairs
  Buffer<Report> reports;
  Buffer<float> stage;
};

struct RefreshJob {
  BodiesView bodies;
  ShapesView shapes;
  Items<PairMemory> memories;
  Items<float> dues;
  Margins margins;
};

// Looks at the shapes of the pairs that are due. It raises the two sizes until all have had room.
Refreshed refresh_due(const RefreshJob& job, std::size_t& arena_bytes, std::size_t& words_a_refresh);

}  // namespace riprap::device
