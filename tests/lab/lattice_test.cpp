#include "lab/lattice.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "io/packing_file.hpp"
#include "support/shared_data.hpp"

namespace riprap {
namespace {

// The beads of Izadi and Bezuijen (2018): 5 × 247 + 4 × 232.
constexpr LatticeSpec beads{Stacking::hexagonal, 4e-3, 9, 60e-3, 59.42563e-3};

TEST(Lattice, GivesTheBeadsOfThePaper) {
  const std::vector<Vec3> centres = lattice_centres(beads);
  ASSERT_EQ(centres.size(), 2163);
  const std::filesystem::path file = testing::shared_folder() / "data/packings/beads.csv";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << "no reference data";
  const std::vector<PackedSphere> spheres = read_packing(file, 1e-3);
  for (std::size_t i = 0; i < centres.size(); ++i) EXPECT_LT(norm(centres[i] - spheres[i].position), 1e-8) << i;
}

// Both have twelve neighbours. Only in the cubic packing does each have one opposite it.
TEST(Lattice, IsClosePackedInTheOrderAskedFor) {
  for (const auto& [stacking, opposed] : {std::pair(Stacking::hexagonal, 6), std::pair(Stacking::cubic, 12)}) {
    const std::vector<Vec3> centres = lattice_centres({stacking, 1, 6, 6, 6.2});
    for (const Vec3& centre : centres) {
      EXPECT_TRUE(centre.x >= 0.5 && centre.x <= 5.5 && centre.y >= 0.5 && centre.y <= 5.7 && centre.z >= 0.5);
      std::vector<Vec3> touching;
      for (const Vec3& other : centres) {
        if (other != centre && norm(other - centre) < 1.01) touching.push_back(other - centre);
      }
      for (const Vec3& offset : touching) EXPECT_NEAR(norm(offset), 1, 1e-12);
      if (std::min({centre.x, centre.y, centre.z + 0.5}) < 1.5 || std::max({centre.x, centre.y, centre.z}) > 4.5)
        continue;
      EXPECT_EQ(touching.size(), 12);
      const auto is_opposed = [&](const Vec3& one) {
        return std::ranges::any_of(touching, [&](const Vec3& other) { return norm(one + other) < 1e-9; });
      };
      EXPECT_EQ(std::ranges::count_if(touching, is_opposed), opposed);
    }
  }
}

}  // namespace
}  // namespace riprap
