#pragma once

#include <cstdint>
#include <random>

#include "core/rotation.hpp"

namespace riprap {

// Random numbers that are the same with every standard library, which std's distributions are not.
class Random {
 public:
  // Different streams of one seed are independent.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : engine_(seed + 0x9e3779b97f4a7c15ULL * stream) {}

  // In [0, 1).
  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  std::size_t below(std::size_t count) { return engine_() % count; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * pi * uniform());
  }
  Vec3 direction() { return normalized(Vec3{normal(), normal(), normal()}); }
  Quat rotation() { return normalized(Quat{normal(), {normal(), normal(), normal()}}); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace riprap
