#include "geometry/irregular.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "geometry/descriptors.hpp"
#include "geometry/mesh_repair.hpp"
#include "io/delimited_table.hpp"
#include "support/shared_data.hpp"

namespace riprap {
namespace {

// The medians of three sands of The Sand Atlas.
constexpr IrregularSpec hostun{.elongation = 0.77, .flatness = 0.72, .convexity = 0.80};
constexpr IrregularSpec ottawa{.elongation = 0.75, .flatness = 0.74, .convexity = 0.88};
constexpr IrregularSpec caicos{.elongation = 0.77, .flatness = 0.84, .convexity = 0.94};

// Elongation, flatness and convexity.
Vec3 measure(const TriangleMesh& grain) {
  const AxisLengths axes = axis_lengths(mass_properties(grain));
  return {axes.elongation(), axes.flatness(), convexity(grain)};
}

std::vector<Vec3> measure_drawn(const IrregularSpec& spec, int count) {
  Random random(1);
  std::vector<Vec3> measures(count);
  std::ranges::generate(measures, [&] { return measure(irregular_grain(spec, random)); });
  return measures;
}

Vec3 quantile(std::vector<Vec3> measures, double share) {
  Vec3 result;
  for (int kind = 0; kind < 3; ++kind) {
    std::ranges::sort(measures, {}, [&](const Vec3& each) { return each[kind]; });
    result[kind] = measures[static_cast<std::size_t>(share * static_cast<double>(measures.size()))][kind];
  }
  return result;
}

// The opening of the round cone that has the same sum of angles at its tip as the sharpest vertex.
double sharpest_tip_deg(const TriangleMesh& mesh) {
  std::vector<double> sums(mesh.vertices.size());
  for (const auto& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const auto edge = [&](int step) {
        return normalized(mesh.vertices[triangle[(corner + step) % 3]] - mesh.vertices[triangle[corner]]);
      };
      sums[triangle[corner]] += std::acos(dot(edge(1), edge(2)));
    }
  }
  return 360 / pi * std::asin(std::ranges::min(sums) / (2 * pi));
}

TEST(Irregular, GrainsAreClosedBluntAndOfUnitDiameter) {
  Random random(2);
  for (TriangleMesh& grain : irregular_grains(hostun, random)) {
    const MassProperties mass = mass_properties(grain);
    EXPECT_NEAR(equal_volume_diameter(mass.volume), 1, 1e-9);
    EXPECT_LT(norm(mass.centroid), 1e-9);
    EXPECT_GT(sharpest_tip_deg(grain), 60);
    const MeshDefects defects = repair(grain);
    EXPECT_TRUE(defects.closed);
    EXPECT_EQ(defects.flipped_triangles, 0);
    EXPECT_EQ(grain.triangles.size(), 1280);
  }
}

TEST(Irregular, ASmallBatchHasTheMediansAskedFor) {
  Random random(3);
  for (IrregularSpec spec : {hostun, ottawa, caicos, IrregularSpec{0.4, 0.4, 0.7}, IrregularSpec{1, 1, 0.99},
                             IrregularSpec{0.4, 1, 0.99}, IrregularSpec{1, 0.4, 0.7}}) {
    for (const int variants : {1, 9}) {
      spec.variants = variants;
      std::vector<Vec3> measures;
      for (const TriangleMesh& grain : irregular_grains(spec, random)) {
        measures.push_back(measure(grain));
      }
      EXPECT_LT(norm(quantile(measures, 0.5) - Vec3{spec.elongation, spec.flatness, spec.convexity}), 0.003);
    }
  }
}

// The median of 150 ratios that scatter by 0.12 has a standard error of 0.012. Three are allowed.
TEST(Irregular, SingleGrainsScatterAboutTheMedians) {
  for (const IrregularSpec& spec : {hostun, caicos}) {
    const Vec3 median = quantile(measure_drawn(spec, 150), 0.5);
    EXPECT_NEAR(median.x, spec.elongation, 0.036);
    EXPECT_NEAR(median.y, spec.flatness, 0.036);
    EXPECT_NEAR(median.z, spec.convexity, 0.02);
  }
}

TEST(Irregular, TheQuartilesAreThoseOfOttawaSand) {
  const auto path = testing::shared_folder() / "data" / "sand-descriptors" / "ottawa-0000008.csv";
  if (!std::filesystem::exists(path)) {
    GTEST_SKIP() << "no reference data";
  }
  DelimitedTable table(path);
  std::vector<Vec3> real;
  for (table.next_row(); table.next_row();) {
    real.push_back({table.number(9, "elongation"), table.number(8, "flatness"), table.number(7, "convexity")});
  }
  const std::vector<Vec3> generated = measure_drawn(ottawa, 250);
  for (const double share : {0.25, 0.5, 0.75}) {
    const Vec3 error = quantile(generated, share) - quantile(real, share);
    EXPECT_NEAR(error.x, 0, 0.035);
    EXPECT_NEAR(error.y, 0, 0.035);
    EXPECT_NEAR(error.z, 0, 0.02);
  }
}

TEST(Irregular, TheSeedDecidesTheGrain) {
  const auto first = [](int seed) {
    Random random(seed);
    return irregular_grain({}, random).vertices;
  };
  EXPECT_TRUE(first(1) == first(1));
  EXPECT_FALSE(first(1) == first(2));
}

TEST(Irregular, ValuesOutOfReachAreRefusedWithTheRange) {
  using ::testing::HasSubstr;
  using ::testing::ThrowsMessage;
  Random random(1);
  EXPECT_THAT([&] { irregular_grain({.convexity = 0.5}, random); },
              ThrowsMessage<InputError>(HasSubstr("convexity = 0.5: give a value from 0.7 to 0.99")));
  EXPECT_THAT([&] { irregular_grains({.elongation = 1.3}, random); },
              ThrowsMessage<InputError>(HasSubstr("elongation")));
}

}  // namespace
}  // namespace riprap
