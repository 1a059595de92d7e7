#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.hpp"
#include "dynamics/patch.hpp"

// The properties that patch.hpp states, at unit stiffness.

namespace riprap {
namespace {

constexpr double span = 0.75;

struct Terrain {
  std::vector<double> overlaps;
  double ridges[most_points][most_points] = {};

  [[nodiscard]] std::vector<double> forces() const {
    Landscape<double> landscape{.count = static_cast<int>(overlaps.size())};
    std::ranges::copy(overlaps, landscape.overlap);
    std::vector<double> result(overlaps.size());
    landscape.share_out(
        true, [this](int i, int j) { return ridges[i][j]; }, [](int, int) { return fading_over(span, 0); },
        [&](int i, double share) { result[i] = share * std::pow(overlaps[i], 1.5); });
    return result;
  }

  [[nodiscard]] double claim(std::size_t i) const {
    double result = 1;
    for (std::size_t j = 0; j < overlaps.size(); ++j) {
      const double below = overlaps[j] - overlaps[i] - 2 * ridges[std::max(i, j)][std::min(i, j)];
      result = std::min(result, 1 - below / span * fading_length / overlaps[j]);
    }
    return std::max<double>(result, least_claim);
  }

  // Floods the terrain level by level, and shares each island's increment of force among its points by their claims.
  [[nodiscard]] std::vector<double> flooded() const {
    constexpr double rise = 1e-3;
    const std::size_t count = overlaps.size();
    std::vector<double> result(count);
    for (int step = 0; step < 1000; ++step) {
      const double level = (step + 0.5) * rise;
      std::vector<std::size_t> island(count);
      for (std::size_t i = 0; i < count; ++i) {
        island[i] = i;
        for (std::size_t j = 0; j < i; ++j) {
          if (std::min({overlaps[i], overlaps[j], (overlaps[i] + overlaps[j]) / 2 - ridges[i][j]}) < level) continue;
          std::ranges::replace(island, std::size_t{island[j]}, i);
        }
      }
      for (std::size_t i = 0; i < count; ++i) {
        if (overlaps[i] < level) continue;
        double claims = 0;
        for (std::size_t j = 0; j < count; ++j) claims += island[j] == island[i] ? claim(j) : 0;
        result[i] += 1.5 * std::sqrt(level) * rise * claim(i) / claims;
      }
    }
    return result;
  }
};

Terrain random_terrain(Random& random, double highest_ridge) {
  Terrain terrain{std::vector<double>(1 + random.below(most_points))};
  for (std::size_t i = 0; i < terrain.overlaps.size(); ++i) {
    terrain.overlaps[i] = random.uniform();
    for (std::size_t j = 0; j < i; ++j) terrain.ridges[i][j] = random.uniform(0, highest_ridge);
  }
  return terrain;
}

TEST(Patch, CarriesTheForceOfItsDeepestPoint) {
  Random random(1);
  for (int attempt = 0; attempt < 200; ++attempt) {
    const Terrain terrain = random_terrain(random, 0);
    double total = 0;
    for (const double force : terrain.forces()) total += force;
    EXPECT_NEAR(total, std::pow(std::ranges::max(terrain.overlaps), 1.5), 1e-12);
  }
}

TEST(Patch, SharesEquallyOnAFlatFaceAndNotAtAllAcrossADryRidge) {
  for (const double force : Terrain{{1, 1, 1, 1}}.forces()) EXPECT_NEAR(force, 0.25, 1e-12);
  EXPECT_EQ((Terrain{{1, 0.25}, {{}, {0.7}}}.forces()), (std::vector{1.0, 0.125}));
}

TEST(Patch, GivesEachPointWhatFloodingTheLandscapeDoes) {
  Random random(2);
  for (int attempt = 0; attempt < 100; ++attempt) {
    const Terrain terrain = random_terrain(random, 0.8);
    const std::vector<double> forces = terrain.forces();
    const std::vector<double> expected = terrain.flooded();
    for (std::size_t i = 0; i < forces.size(); ++i) EXPECT_NEAR(forces[i], expected[i], 2e-3);
  }
}

TEST(Patch, NeverPullsAndNeverJumpsAsAPointSinksIn) {
  constexpr double stride = 1e-3;
  Random random(3);
  for (int attempt = 0; attempt < 30; ++attempt) {
    Terrain terrain = random_terrain(random, 0.5);
    terrain.overlaps[0] = 0;
    std::vector<double> before = terrain.forces();
    for (int step = 1; step <= 1000; ++step) {
      terrain.overlaps[0] = step * stride;
      const std::vector<double> forces = terrain.forces();
      for (std::size_t i = 0; i < forces.size(); ++i) {
        ASSERT_GE(forces[i], 0);
        ASSERT_LE(std::abs(forces[i] - before[i]),
                  (1.5 + fading_length / span) * stride);  // the law's slope and the fading's
      }
      before = forces;
    }
  }
}

// The force turns as it passes between the two, which acts as a spring that the step does not know of.
TEST(Patch, IsNotFarStifferAcrossACreaseThanItsLaw) {
  const double lean = pi / 9;
  const ContactPoint left{.normal = {-std::sin(lean), 0, std::cos(lean)}};
  const ContactPoint right{.normal = {std::sin(lean), 0, std::cos(lean)}};
  const auto sideways_force = [&](double distance, double shift) {
    Landscape<double> landscape{.count = 2, .overlap = {1 + shift * left.normal.x, 1 + shift * right.normal.x}};
    double force = 0;
    landscape.share_out(
        true, [](int, int) { return 0.0; },
        [&](int, int) { return fading_over(span_between(distance, left, right), 0); },
        [&](int i, double share) {
          force += share * std::pow(landscape.overlap[i], 1.5) * (i == 0 ? left : right).normal.x;
        });
    return force;
  };
  constexpr double stride = 1e-4;
  for (const double distance : {0.3, 0.05, 0.005}) {
    for (int step = 0; step < 5000; ++step) {
      const double gain = sideways_force(distance, (step + 1) * stride) - sideways_force(distance, step * stride);
      ASSERT_LT(gain / stride, 2 * 1.5) << distance;  // twice Hertz's stiffness
    }
  }
}

}  // namespace
}  // namespace riprap
