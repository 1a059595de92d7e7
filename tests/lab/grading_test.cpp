#include "lab/grading.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace riprap {
namespace {

// A grain of twice the size has eight times the mass.
TEST(Grading, EqualMassesOfTwoSizesAreEightToOneByCount) {
  const std::vector<double> sizes = sizes_for({{1e-3, 1e-3, 2e-3, 2e-3}, {0, 0.5, 0.5, 1}}, 9000);
  EXPECT_EQ(std::ranges::count(sizes, 1e-3), 8000);
  EXPECT_EQ(std::ranges::count(sizes, 2e-3), 1000);
}

TEST(Grading, EverySieveIsWithinOnePointByMass) {
  const Grading grading{{0.5e-3, 1e-3, 2e-3, 4e-3}, {0, 0.1, 0.7, 1}};
  const std::vector<double> sizes = sizes_for(grading, 9000);
  const auto mass_below = [&](double sieve) {
    double mass = 0;
    for (const double size : sizes) mass += size <= sieve ? std::pow(size, 3) : 0;
    return mass;
  };
  // The curve is log-linear, so it is halfway at the geometric mean of two sizes.
  const double passing[] = {0, 0.05, 0.1, 0.4, 0.7, 0.85, 1};
  for (int i = 0; i < 7; ++i) EXPECT_NEAR(mass_below(0.5e-3 * std::pow(2, i / 2.0)) / mass_below(1), passing[i], 0.01);
}

}  // namespace
}  // namespace riprap
