#pragma once

// Between the rows of bodies and the lanes of a register. `row_at(i)` is the address of lane i's row.

#include "dynamics/kernels/lanes.hpp"

namespace riprap::RIPRAP_TARGET {

template <class R>
RIPRAP_INLINE auto rows_at(R* rows, const std::uint32_t* numbers) {
  return [=](int i) { return rows + numbers[i]; };
}

#ifdef RIPRAP_SCALAR

using Rows = Row;

template <class RowAt>
RIPRAP_INLINE Rows load_rows(const RowAt& row_at) {
  return *row_at(0);
}
template <class RowAt>
RIPRAP_INLINE void store_rows(const Rows& rows, const RowAt& row_at) {
  *row_at(0) = rows;
}
template <class RowAt>
RIPRAP_INLINE void add_rows(const Vec3f& linear, const Vec3f& angular, const RowAt& row_at) {
  row_at(0)->linear += linear;
  row_at(0)->angular += angular;
}

template <class FirstAt, class SecondAt>
RIPRAP_INLINE void add_opposed(const Opposed& loads, const FirstAt& first_at, const SecondAt& second_at) {
  add_rows(loads.force, loads.first_torque, first_at);
  add_rows(-loads.force, -loads.second_torque, second_at);
}

#else

struct Rows {
  Vector3<Floats> linear;
  Floats radius;
  Vector3<Floats> angular;
};

// Every instruction set shuffles cheaply within blocks of four floats. So half a row goes into each block, and the
// blocks of four registers are transposed side by side.
struct Square {
  Floats::Raw a, b, c, d;
};

RIPRAP_INLINE Square transposed(const Square& s) {
  const Floats::Tag tag;
  const Doubles::Tag pairs;
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, s.a, s.b));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, s.a, s.b));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, s.c, s.d));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, s.c, s.d));
  return {hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low)),
          hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low)),
          hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high)),
          hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high))};
}

RIPRAP_INLINE Square transposed(const Vector& vector, Floats fourth = Floats(0.0)) {
  return transposed(Square{vector.x.raw, vector.y.raw, vector.z.raw, fourth.raw});
}

// Block k of `linear` and of `angular` make up row (lane + 4 k). Calls put(tag, where, floats) for whole rows where a
// register holds one, and else for halves.
template <class RowAt, class Put>
RIPRAP_INLINE void for_blocks(int lane, Floats::Raw linear, Floats::Raw angular, const RowAt& row_at, const Put& put) {
  [[maybe_unused]] const Floats::Tag tag;
#if RIPRAP_WIDTH == 4
  put(tag, &row_at(lane)->linear.x, linear);
  put(tag, &row_at(lane)->angular.x, angular);
#elif RIPRAP_WIDTH == 8
  put(tag, &row_at(lane)->linear.x, hn::ConcatLowerLower(tag, angular, linear));
  put(tag, &row_at(lane + 4)->linear.x, hn::ConcatUpperUpper(tag, angular, linear));
#else
  const hn::Half<Floats::Tag> half;
  const auto put_two = [&](int first, __m512i pick) {
    const Floats::Raw rows{_mm512_permutex2var_ps(linear.raw, pick, angular.raw)};
    put(half, &row_at(first)->linear.x, hn::LowerHalf(half, rows));
    put(half, &row_at(first + 4)->linear.x, hn::UpperHalf(half, rows));
  };
  put_two(lane, _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23));
  put_two(lane + 8, _mm512_setr_epi32(8, 9, 10, 11, 24, 25, 26, 27, 12, 13, 14, 15, 28, 29, 30, 31));
#endif
}

template <class RowAt, class Put>
RIPRAP_INLINE void for_rows(const Square& linear, const Square& angular, const RowAt& row_at, const Put& put) {
  for_blocks(0, linear.a, angular.a, row_at, put);
  for_blocks(1, linear.b, angular.b, row_at, put);
  for_blocks(2, linear.c, angular.c, row_at, put);
  for_blocks(3, linear.d, angular.d, row_at, put);
}

#if RIPRAP_WIDTH == 16

// Whole rows, two to a register, take half the loads that half rows do.
template <class RowAt>
RIPRAP_INLINE Rows load_rows(const RowAt& row_at) {
  const auto two = [&](int lane) {
    const hn::Half<Floats::Tag> half;
    return hn::Combine(Floats::Tag(), hn::Load(half, &row_at(lane + 4)->linear.x),
                       hn::Load(half, &row_at(lane)->linear.x));
  };
  const Square low = transposed(Square{two(0), two(1), two(2), two(3)});
  const Square high = transposed(Square{two(8), two(9), two(10), two(11)});
  const auto linear = [](Floats::Raw a, Floats::Raw b) {
    return Floats(Floats::Raw{_mm512_maskz_shuffle_f32x4(0xffff, a.raw, b.raw, 0x88)});
  };
  const auto angular = [](Floats::Raw a, Floats::Raw b) {
    return Floats(Floats::Raw{_mm512_maskz_shuffle_f32x4(0xffff, a.raw, b.raw, 0xdd)});
  };
  return {{linear(low.a, high.a), linear(low.b, high.b), linear(low.c, high.c)},
          linear(low.d, high.d),
          {angular(low.a, high.a), angular(low.b, high.b), angular(low.c, high.c)}};
}

#else

// Block k of the result is the four floats at half_at(lane + 4 k).
template <class Tag, class HalfAt>
RIPRAP_INLINE hn::Vec<Tag> load_blocks(Tag tag, int lane, const HalfAt& half_at) {
  constexpr int width = static_cast<int>(hn::MaxLanes(Tag()));
  if constexpr (width == 4) {
    return hn::Load(tag, half_at(lane));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, lane + width / 2, half_at), load_blocks(half, lane, half_at));
  }
}

template <class HalfAt>
RIPRAP_INLINE Square load_halves(const HalfAt& half_at) {
  const Floats::Tag tag;
  return transposed(Square{load_blocks(tag, 0, half_at), load_blocks(tag, 1, half_at), load_blocks(tag, 2, half_at),
                           load_blocks(tag, 3, half_at)});
}

template <class RowAt>
RIPRAP_INLINE Rows load_rows(const RowAt& row_at) {
  const Square linear = load_halves([&](int lane) { return &row_at(lane)->linear.x; });
  const Square angular = load_halves([&](int lane) { return &row_at(lane)->angular.x; });
  return {{Floats(linear.a), Floats(linear.b), Floats(linear.c)},
          Floats(linear.d),
          {Floats(angular.a), Floats(angular.b), Floats(angular.c)}};
}

#endif

template <class RowAt>
RIPRAP_INLINE void store_rows(const Rows& rows, const RowAt& row_at) {
  for_rows(transposed(rows.linear, rows.radius), transposed(rows.angular), row_at,
           [](auto tag, float* to, auto value) { hn::Store(value, tag, to); });
}

// One row after another, so lanes may name the same row.
template <class RowAt>
RIPRAP_INLINE void add_rows(const Vector& linear, const Vector& angular, const RowAt& row_at) {
  for_rows(transposed(linear), transposed(angular), row_at,
           [](auto tag, float* to, auto value) { hn::Store(hn::Load(tag, to) + value, tag, to); });
}

template <class FirstAt, class SecondAt>
RIPRAP_INLINE void add_opposed(const Opposed& loads, const FirstAt& first_at, const SecondAt& second_at) {
  const Square linear = transposed(loads.force);
  for_rows(linear, transposed(loads.first_torque), first_at,
           [](auto tag, float* to, auto value) { hn::Store(hn::Load(tag, to) + value, tag, to); });
  for_rows(linear, transposed(loads.second_torque), second_at,
           [](auto tag, float* to, auto value) { hn::Store(hn::Load(tag, to) - value, tag, to); });
}

#endif

}  // namespace riprap::RIPRAP_TARGET
