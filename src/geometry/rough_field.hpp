#pragma once

#include <cstdint>
#include <vector>

#include "geometry/field_view.hpp"

namespace riprap {

// A signed distance in one byte a cell. It rules out most of a search. A cache line holds a cube of 4 by 4 by 4.
struct RoughView {
  static constexpr float cell = 1.F / 32;
  static constexpr float unit = 1.F / 256;  // of a byte
  static constexpr float error = 0.87F * cell + unit;

  const std::int8_t* values = nullptr;
  Vec3f origin;
  Vec3f last;   // the largest grid coordinates
  Vec3f cubes;  // along each axis

  // With a cube to spare, since four bytes are read at a time.
  [[nodiscard]] std::size_t bytes() const { return 64 * (static_cast<std::size_t>(cubes.x * cubes.y * cubes.z) + 1); }
};

class RoughField {
 public:
  explicit RoughField(const FieldView& field);
  RoughField(const RoughField&) = delete;
  RoughField& operator=(const RoughField&) = delete;

  [[nodiscard]] const RoughView& view() const { return view_; }

 private:
  struct alignas(64) Cube {
    std::int8_t values[4][4][4];
  };

  std::vector<Cube> cubes_;
  RoughView view_;
};

}  // namespace riprap
