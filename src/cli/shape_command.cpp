#include "cli/shape_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/error.hpp"
#include "geometry/descriptors.hpp"
#include "geometry/mesh_extent.hpp"
#include "io/mesh_file.hpp"

namespace riprap {
namespace {

using Json = nlohmann::ordered_json;

// What only a closed mesh has.
struct Solid {
  MassProperties mass;
  std::array<double, 3> inertia{};  // ascending
  AxisLengths axes;
  double convexity = 0;
  double sieve_size = 0;
};

struct Description {
  MeshFile file;
  double area = 0;
  MeshExtent extent;
  std::optional<Solid> solid;
};

std::array<double, 3> listed(const Vec3& a) { return {a.x, a.y, a.z}; }

Description describe(const std::string& name, double metres_per_unit) {
  Description shape{.file = read_mesh(name, metres_per_unit)};
  const TriangleMesh& mesh = shape.file.mesh;
  const MassProperties mass = mass_properties(mesh);
  shape.area = mass.area;
  shape.extent = extent_of(mesh);
  if (shape.file.defects.closed) {
    shape.solid = {mass, listed(mass.principal_inertia), axis_lengths(mass), convexity(mesh), sieve_size(mesh)};
    std::ranges::sort(shape.solid->inertia);
  }
  return shape;
}

Json to_json(const std::string& name, const Description& shape) {
  const MeshDefects& defects = shape.file.defects;
  const Solid solid = shape.solid.value_or(Solid{});
  const auto if_solid = [&](const auto& value) { return shape.solid ? Json(value) : Json(); };
  return {{"file", name},
          {"triangles", shape.file.mesh.triangles.size()},
          {"vertices", shape.file.mesh.vertices.size()},
          {"closed", defects.closed},
          {"pieces", defects.pieces},
          {"cavities", defects.cavities},
          {"size", listed(shape.extent.high - shape.extent.low)},
          {"area", shape.area},
          {"volume", if_solid(solid.mass.volume)},
          {"centroid", if_solid(listed(solid.mass.centroid))},
          {"principal_inertia", if_solid(solid.inertia)},
          {"equal_volume_diameter", if_solid(equal_volume_diameter(solid.mass.volume))},
          {"sieve_size", if_solid(solid.sieve_size)},
          {"axis_lengths", if_solid(std::array{solid.axes.longest, solid.axes.middle, solid.axes.shortest})},
          {"elongation", if_solid(solid.axes.elongation())},
          {"flatness", if_solid(solid.axes.flatness())},
          {"convexity", if_solid(solid.convexity)},
          {"defects",
           {{"open_edges", defects.open_edges},
            {"non_manifold_edges", defects.non_manifold_edges},
            {"overlapping_pieces", defects.overlapping_pieces},
            {"degenerate_triangles", defects.degenerate_triangles},
            {"duplicate_triangles", defects.duplicate_triangles},
            {"flipped_triangles", defects.flipped_triangles}}}};
}

void print_row(std::string_view label, std::string_view value) { fmt::print("  {:<23}{}\n", label, value); }

void print_counts(std::string_view label, std::initializer_list<std::pair<const char*, int>> counts) {
  std::vector<std::string> parts;
  for (const auto& [what, count] : counts) {
    if (count > 0) {
      parts.push_back(fmt::format("{}: {}", what, count));
    }
  }
  print_row(label, parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, "; ")));
}

void print_text(const std::string& name, const Description& shape) {
  const MeshDefects& defects = shape.file.defects;
  const Vec3 size = shape.extent.high - shape.extent.low;
  const double scale = norm(size) < 1 ? 1000 : 1;
  const char* unit = norm(size) < 1 ? "mm" : "m";
  const auto lengths = [&](const std::vector<double>& metres, const char* between = "") {
    std::vector<double> shown(metres.size());
    std::ranges::transform(metres, shown.begin(), [&](double length) { return scale * length; });
    return fmt::format("{:.6g} {}", fmt::join(shown, between), unit);
  };

  fmt::print("{}: {}\n", name, shape.solid ? "a closed solid" : "not a solid: it " + why_not_closed(defects));
  print_row("triangles", std::to_string(shape.file.mesh.triangles.size()));
  print_row("pieces", std::to_string(defects.pieces) +
                          (defects.cavities > 0 ? fmt::format(" (cavities: {})", defects.cavities) : ""));
  print_row("size", lengths({size.x, size.y, size.z}, " x "));
  print_row("area", fmt::format("{:.6g} {}^2", scale * scale * shape.area, unit));
  if (const auto& solid = shape.solid) {
    const Vec3& centroid = solid->mass.centroid;
    print_row("volume", fmt::format("{:.6g} {}^3", scale * scale * scale * solid->mass.volume, unit));
    print_row("centroid", lengths({centroid.x, centroid.y, centroid.z}, ", "));
    print_row("principal inertia", fmt::format("{:.6g} kg m^2 at 1 kg/m^3", fmt::join(solid->inertia, ", ")));
    print_row("equal-volume diameter", lengths({equal_volume_diameter(solid->mass.volume)}));
    print_row("sieve size", fmt::format("{:.3g} {}", scale * solid->sieve_size, unit));
    print_row("axis lengths", lengths({solid->axes.longest, solid->axes.middle, solid->axes.shortest}, ", "));
    print_row("elongation", fmt::format("{:.3f}", solid->axes.elongation()));
    print_row("flatness", fmt::format("{:.3f}", solid->axes.flatness()));
    print_row("convexity", fmt::format("{:.3f}", solid->convexity));
  }
  print_counts("defects", {{"open edges", defects.open_edges},
                           {"edges of more than two triangles", defects.non_manifold_edges},
                           {"overlapping pieces", defects.overlapping_pieces}});
  print_counts("repairs", {{"degenerate triangles removed", defects.degenerate_triangles},
                           {"duplicate triangles removed", defects.duplicate_triangles},
                           {"triangles flipped", defects.flipped_triangles}});
}

}  // namespace

int shape_command(const std::vector<std::string>& files, double metres_per_unit, bool json) {
  Json list = Json::array();
  int status = 0;
  for (const std::string& name : files) {
    try {
      const Description shape = describe(name, metres_per_unit);
      if (json) {
        list.push_back(to_json(name, shape));
      } else {
        print_text(name, shape);
      }
      if (!shape.file.warning.empty()) {
        fmt::print(stderr, "warning: {}\n", shape.file.warning);
      }
    } catch (const InputError& error) {
      fmt::print(stderr, "error: {}\n", error.what());
      list.push_back({{"file", name}, {"error", error.what()}});
      status = 2;
    }
  }
  if (json) {
    fmt::print("{}\n", list.dump(2, ' ', false, Json::error_handler_t::replace));
  }
  return status;
}

}  // namespace riprap
