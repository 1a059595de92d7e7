#include "geometry/irregular.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "geometry/descriptors.hpp"
#include "geometry/primitives.hpp"

// A grain is a worn polyhedron with hollows pressed into it. It is given as a radius for each direction, so its surface
// cannot cross itself. The hollows' depth sets the convexity, and a stretch, which changes no ratio of volumes, then
// sets the axes.

namespace riprap {
namespace {

// How far a grain lies from the medians, in standard deviations.
struct Scatter {
  double elongation = 0;
  double flatness = 0;
  double convexity = 0;
};

// In Hostun, Ottawa and Caicos sands (The Sand Atlas) the rounder grains are also the more convex.
Scatter draw_scatter(Random& random) {
  constexpr double correlation = 0.33;
  const double elongation = random.normal();
  const double flatness = random.normal();
  const double own = std::sqrt(1 - 2 * correlation * correlation) * random.normal();
  return {elongation, flatness, correlation * (elongation + flatness) + own};
}

// A ratio x between 0 and 1 scatters normally in ln(x / (1 - x)), by about the same amount in all three sands.
IrregularSpec scattered(const IrregularSpec& spec, const Scatter& scatter) {
  const auto shifted = [](double median, double shift) { return median / (median + (1 - median) * std::exp(-shift)); };
  return {.elongation = std::max(0.3, shifted(spec.elongation, 0.68 * scatter.elongation)),
          .flatness = std::max(0.3, shifted(spec.flatness, 0.66 * scatter.flatness)),
          .convexity = std::clamp(shifted(spec.convexity, 0.45 * scatter.convexity), 0.62, 0.99)};
}

// The radii of a convex polyhedron, its edges rounded by taking a high norm over its faces in place of the maximum.
std::vector<double> worn_polyhedron(const std::vector<Vec3>& directions, Random& random) {
  // Faces are scattered about an icosahedron's corners, so that none of the sides is left open.
  const Quat turn = random.rotation();
  std::vector<Vec3> faces = icosphere(0).vertices;
  for (Vec3& face : faces) {
    face = normalized(rotate(turn, face) + 0.45 * random.direction());
    face = face / random.uniform(0.8, 1.2);
  }
  std::vector<double> radii;
  radii.reserve(directions.size());
  for (const Vec3& direction : directions) {
    double sum = 1e-3;  // a sphere of radius 1.5 blunts the sharpest corners
    for (const Vec3& face : faces) {
      const double reach = std::max(0.0, dot(face, direction));
      const double fourth = reach * reach * reach * reach;
      sum += fourth * fourth * fourth * fourth;
    }
    radii.push_back(std::pow(sum, -1.0 / 16));
  }
  return radii;
}

// A smooth random depth for each direction, between 0 and 1: waves that weaken as they shorten, with their crests
// flattened so that deep hollows leave lobes and not spikes between them.
std::vector<double> hollows(const std::vector<Vec3>& directions, Random& random) {
  constexpr int waves = 32;
  std::vector<double> depths(directions.size());
  double variance = 0;
  for (int wave = 0; wave < waves; ++wave) {
    const double wavenumber = 3 * std::pow(4.5, (wave + 0.5) / waves);
    const double height = std::pow(wavenumber, -1.2);
    const Vec3 heading = wavenumber * random.direction();
    const double phase = random.uniform(0, 2 * pi);
    variance += height * height / 2;
    for (std::size_t index = 0; index < depths.size(); ++index) {
      depths[index] += height * std::cos(dot(heading, directions[index]) + phase);
    }
  }
  for (double& depth : depths) {
    depth = 1 / (1 + std::exp(0.8 - depth / std::sqrt(variance)));
  }
  return depths;
}

TriangleMesh lump(double target_convexity, Random& random) {
  static const TriangleMesh sphere = icosphere(3);
  const std::vector<double> radii = worn_polyhedron(sphere.vertices, random);
  const std::vector<double> depths = hollows(sphere.vertices, random);
  TriangleMesh mesh = sphere;

  // The hull's excess volume is close to a power of the depth, so the secant method works on the logarithms.
  const auto excess = [](double ratio) { return std::log(std::max(1 / ratio - 1, 1e-9)); };
  double power = 1.6;
  double depth = 2.3 * std::exp(excess(target_convexity) / power);
  double last_depth = 0;
  double last_excess = 0;
  for (int round = 0; round < 12; ++round) {
    for (std::size_t index = 0; index < radii.size(); ++index) {
      mesh.vertices[index] = radii[index] * std::exp(-depth * depths[index]) * sphere.vertices[index];
    }
    const double reached = convexity(mesh);
    if (std::abs(reached - target_convexity) < 0.002) {
      break;
    }
    if (round > 0) {
      power = std::clamp((excess(reached) - last_excess) / std::log(depth / last_depth), 0.7, 3.0);
    }
    last_depth = depth;
    last_excess = excess(reached);
    depth *= std::exp((excess(target_convexity) - last_excess) / power);
  }
  return mesh;
}

// A grain with exactly these proportions, its long axis along x and its short one along z.
TriangleMesh grain(const IrregularSpec& target, Random& random) {
  TriangleMesh mesh = lump(target.convexity, random);
  const MassProperties mass = mass_properties(mesh);
  const Vec3 present = principal_lengths(mass);
  const double middle = std::cbrt(target.elongation / target.flatness);
  const Vec3 stretch{middle / target.elongation / present.x, middle / present.y, middle * target.flatness / present.z};
  for (Vec3& vertex : mesh.vertices) {
    vertex = times(stretch, rotate(inverse(mass.axes), vertex - mass.centroid));
  }
  return mesh;
}

void check_range(const char* name, double value, double least, double most) {
  if (std::isnan(value) || value < least || value > most) {
    throw InputError(
        fmt::format("irregular grains cannot have {} = {}: give a value from {} to {}", name, value, least, most));
  }
}

}  // namespace

void check_reachable(const IrregularSpec& spec) {
  check_range("elongation", spec.elongation, 0.4, 1);
  check_range("flatness", spec.flatness, 0.4, 1);
  check_range("convexity", spec.convexity, 0.7, 0.99);
  if (spec.variants < 1) {
    throw InputError(fmt::format("irregular grains cannot have variants = {}: give 1 or more", spec.variants));
  }
}

TriangleMesh irregular_grain(const IrregularSpec& spec, Random& random) {
  check_reachable(spec);
  return grain(scattered(spec, draw_scatter(random)), random);
}

std::vector<TriangleMesh> irregular_grains(const IrregularSpec& spec, Random& random) {
  check_reachable(spec);
  std::vector<Scatter> scatters(spec.variants);
  std::ranges::generate(scatters, [&] { return draw_scatter(random); });
  for (const auto measure : {&Scatter::elongation, &Scatter::flatness, &Scatter::convexity}) {
    std::vector<Scatter> sorted = scatters;
    std::ranges::sort(sorted, {}, measure);
    const double median = (sorted[sorted.size() / 2].*measure + sorted[(sorted.size() - 1) / 2].*measure) / 2;
    for (Scatter& scatter : scatters) {
      scatter.*measure -= median;
    }
  }
  std::vector<TriangleMesh> grains;
  grains.reserve(scatters.size());
  for (const Scatter& scatter : scatters) {
    grains.push_back(grain(scattered(spec, scatter), random));
  }
  return grains;
}

}  // namespace riprap
