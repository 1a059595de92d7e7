#pragma once

#include <vector>

#include "core/quad.hpp"

namespace riprap {

// Four spheres around samples, or four samples. A blank has a radius of minus infinity.
struct alignas(64) SampleGroup {
  QuadVector centre;
  Quad radius;
};

// Spheres around 64, 16 and 4 samples, and then the samples. Sphere k of one level holds group k of the next.
struct SampleView {
  static constexpr int levels = 4;

  const SampleGroup* groups[levels] = {};
  int top_groups = 0;
  float spacing = 0;  // the farthest that a point of the surface is from a sample
};

class SampleTree {
 public:
  SampleTree(std::vector<Vec3> samples, double spacing);
  SampleTree(const SampleTree&) = delete;
  SampleTree& operator=(const SampleTree&) = delete;

  [[nodiscard]] const SampleView& view() const { return view_; }

 private:
  std::vector<SampleGroup> groups_[SampleView::levels];
  SampleView view_;
};

}  // namespace riprap
