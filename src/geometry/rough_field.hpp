#pragma once

#include <cstdint>
#include <vector>

#include "geometry/field_view.hpp"

namespace riprap {

// A signed distance in one byte a cell. It is small enough to stay in cache, and rules out most of a search.
struct RoughView {
  static constexpr float cell = 1.F / 32;
  static constexpr float unit = 1.F / 256;  // of a byte
  static constexpr float error = 0.87F * cell + unit;

  const std::int8_t* values = nullptr;
  Vec3f origin;
  Vec3f last;  // the largest grid coordinates

  // Four readings that have been asked of the cache, so that many can be on their way at once.
  struct Lookup {
    const std::int8_t* values[4];
    Quad beyond2;  // the squared distance past the grid, in cells
  };

  // Takes grid coordinates.
  [[nodiscard]] RIPRAP_INLINE Lookup look_up(const QuadVector& p) const {
    const QuadVector node{nearest(p.x, last.x), nearest(p.y, last.y), nearest(p.z, last.z)};
    const Quad index = node.along({1, last.x + 1, (last.x + 1) * (last.y + 1)});
    const auto place = [&](int i) {
      const std::int8_t* value = values + static_cast<int>(index[i]);
      ask_for(value);
      return value;
    };
    return {{place(0), place(1), place(2), place(3)}, past2(p.x, last.x) + past2(p.y, last.y) + past2(p.z, last.z)};
  }

  // Outside the grid it may fall short by more than `error`.
  [[nodiscard]] static RIPRAP_INLINE Quad read(const Lookup& at) {
    const auto byte = [&](int i) { return static_cast<float>(*at.values[i]); };
    const Quad inside = unit * Quad{byte(0), byte(1), byte(2), byte(3)};
    const Quad outside = greater(inside, Quad{});
    return inside - outside + root(outside * outside + (cell * cell) * at.beyond2);
  }

 private:
  static RIPRAP_INLINE Quad clamped(const Quad& x, float high) { return lesser(greater(x, Quad{}), quad_of(high)); }
  static RIPRAP_INLINE Quad nearest(const Quad& x, float high) {
    const Quad whole = quad_of(0x1p23F);  // floats this large have no fraction
    return (clamped(x, high) + whole) - whole;
  }
  static RIPRAP_INLINE Quad past2(const Quad& x, float high) { return (x - clamped(x, high)) * (x - clamped(x, high)); }
};

class RoughField {
 public:
  explicit RoughField(const FieldView& field);
  RoughField(const RoughField&) = delete;
  RoughField& operator=(const RoughField&) = delete;

  [[nodiscard]] const RoughView& view() const { return view_; }

 private:
  std::vector<std::int8_t> values_;
  RoughView view_;
};

}  // namespace riprap
