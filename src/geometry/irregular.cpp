#include "geometry/irregular.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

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
          .convexity = std::clamp(shifted(spec.convexity, 0.45 * scatter.convexity), 0.68, 0.99)};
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

// The least stretch that gives a mesh's principal axes the target's lengths, and so unit diameter.
Vec3 stretch_to(const IrregularSpec& target, const MassProperties& mass) {
  const Vec3 present = principal_lengths(mass);
  const double middle = std::cbrt(target.elongation / target.flatness);
  const std::array wanted{middle * target.flatness, middle, middle / target.elongation};
  std::array order{0, 1, 2};
  std::ranges::sort(order, {}, [&](int axis) { return present[axis]; });
  Vec3 stretch;
  for (int rank = 0; rank < 3; ++rank) {
    stretch[order[rank]] = wanted[rank] / present[order[rank]];
  }
  return stretch;
}

// A smooth random depth for each point, between 0 and 1: waves that weaken as they shorten, with their crests
// flattened so that deep hollows leave lobes between them.
std::vector<double> hollows(const std::vector<Vec3>& points, Random& random) {
  constexpr int waves = 32;
  std::vector<double> depths(points.size());
  double variance = 0;
  for (int wave = 0; wave < waves; ++wave) {
    const double wavenumber = 5.5 * std::pow(4.5, (wave + 0.5) / waves);
    const double height = std::pow(wavenumber, -1.1);
    const Vec3 heading = wavenumber * random.direction();
    const double phase = random.uniform(0, 2 * pi);
    variance += height * height / 2;
    for (std::size_t index = 0; index < depths.size(); ++index) {
      depths[index] += height * std::cos(dot(heading, points[index]) + phase);
    }
  }
  for (double& depth : depths) {
    depth = 1 / (1 + std::exp(0.5 - 0.8 * depth / std::sqrt(variance)));
  }
  return depths;
}

// Wears down spikes and fills slits: no radius may stand far from the mean of its neighbours'.
void blunt(const TriangleMesh& mesh, std::vector<double>& radii) {
  constexpr double most = 0.03;  // of the mean; a fifth of an edge
  for (int pass = 0; pass < 8; ++pass) {
    std::vector<double> sums(radii.size());
    std::vector<int> counts(radii.size());
    for (const auto& triangle : mesh.triangles) {
      for (int corner = 0; corner < 3; ++corner) {
        sums[triangle[corner]] += radii[triangle[(corner + 1) % 3]];
        ++counts[triangle[corner]];
      }
    }
    for (std::size_t index = 0; index < radii.size(); ++index) {
      const double mean = sums[index] / counts[index];
      radii[index] = std::clamp(radii[index], (1 - most) * mean, (1 + most) * mean);
    }
  }
}

// Each vertex moves along its ray from the origin, by its own factor.
TriangleMesh with_radii(TriangleMesh mesh, const std::vector<double>& radii) {
  for (std::size_t index = 0; index < radii.size(); ++index) {
    mesh.vertices[index] = radii[index] * mesh.vertices[index];
  }
  return mesh;
}

// Centred, with exactly the target's proportions, and its principal axes along x, y and z.
TriangleMesh proportioned(TriangleMesh mesh, const IrregularSpec& target) {
  const MassProperties mass = mass_properties(mesh);
  const Vec3 stretch = stretch_to(target, mass);
  for (Vec3& vertex : mesh.vertices) {
    vertex = times(stretch, rotate(inverse(mass.axes), vertex - mass.centroid));
  }
  return mesh;
}

// Presses the hollows in until the convexity is met. Some patterns never get there.
std::optional<TriangleMesh> hollowed(const TriangleMesh& blank, const std::vector<double>& pattern, double target,
                                     double tolerance) {
  // The hull's excess volume is close to a power of the depth, so the secant method works on the logarithms.
  const auto excess = [](double ratio) { return std::log(std::max(1 / ratio - 1, 1e-9)); };
  constexpr double deepest = 2.2;
  double power = 1.6;
  double depth = std::min(deepest, 2.5 * std::exp(excess(target) / power));
  double last_depth = 0;
  double last_excess = 0;
  for (int round = 0; round < 8 && depth != last_depth; ++round) {
    std::vector<double> radii(pattern.size());
    std::ranges::transform(pattern, radii.begin(), [&](double share) { return std::exp(-depth * share); });
    blunt(blank, radii);
    TriangleMesh mesh = with_radii(blank, radii);
    const double reached = convexity(mesh);
    if (std::abs(reached - target) < tolerance) {
      return mesh;
    }
    if (round > 0) {
      power = std::clamp((excess(reached) - last_excess) / std::log(depth / last_depth), 0.7, 3.0);
    }
    last_depth = depth;
    last_excess = excess(reached);
    depth = std::min(deepest, depth * std::exp((excess(target) - last_excess) / power));
  }
  return std::nullopt;
}

TriangleMesh grain(const IrregularSpec& target, Random& random) {
  static const TriangleMesh sphere = icosphere(3);
  // The tolerance widens so that the search is sure to end.
  for (int attempt = 0;; ++attempt) {
    // The hollows are laid out on the stretched shape, or they would be drawn into streaks.
    const TriangleMesh blank = proportioned(with_radii(sphere, worn_polyhedron(sphere.vertices, random)), target);
    const double tolerance = 0.002 * std::max(1, attempt - 200);
    if (const auto mesh = hollowed(blank, hollows(blank.vertices, random), target.convexity, tolerance)) {
      return proportioned(*mesh, target);
    }
  }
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
