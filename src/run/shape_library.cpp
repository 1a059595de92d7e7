#include "run/shape_library.hpp"

#include <fmt/core.h>

#include "geometry/irregular.hpp"
#include "geometry/voronoi.hpp"
#include "io/mesh_file.hpp"

namespace riprap {
namespace {

using Entries = std::vector<ShapeLibrary::Entry>;

Entries read_files(const MeshSpec& spec, double tolerance) {
  Entries entries;
  for (const std::filesystem::path& path : spec.files) {
    MeshFile file = read_mesh(path, spec.unit * spec.scale, spec.up);
    if (file.defects.closed && file.defects.overlapping_pieces > 0) {
      // As a solid it would weigh too much, and its buried faces would bend its field. Its triangles are sound.
      entries.push_back({Shape::surface(std::move(file.mesh)),
                         fmt::format("{} has pieces that overlap and are not united", path.string()), ""});
    } else if (file.defects.closed) {
      entries.push_back({Shape::solid(std::move(file.mesh), tolerance, path.string()), "", file.warning});
    } else {
      entries.push_back({Shape::surface(std::move(file.mesh)),
                         fmt::format("{} {}", path.string(), why_not_closed(file.defects)), file.warning});
    }
  }
  return entries;
}

Entries generate(const IrregularSpec& spec, std::uint64_t seed, double tolerance) {
  Random random(seed, 1);
  Entries entries;
  for (TriangleMesh& mesh : irregular_grains(spec, random)) {
    entries.push_back({Shape::solid(std::move(mesh), tolerance, "an irregular grain")});
  }
  return entries;
}

Entries generate(const VoronoiSpec& spec, std::uint64_t seed, double tolerance) {
  Random random(seed, 1);
  Entries entries;
  for (const std::vector<Vec3>& corners : voronoi_cells(spec, random))
    entries.push_back({Shape::hull(corners, tolerance)});
  return entries;
}

std::string text_of(const Vec3& v) { return fmt::format(" {} {} {}", v.x, v.y, v.z); }

}  // namespace

const Entries& ShapeLibrary::shapes(const ShapeSpec& spec, std::uint64_t seed, double tolerance) {
  const auto kept = [&](const std::string& key, const auto& make) -> const Entries& {
    const auto found = known_.find(key);
    return found != known_.end() ? found->second : known_.emplace(key, make()).first->second;
  };
  if (const auto* mesh = std::get_if<MeshSpec>(&spec)) {
    std::string key = fmt::format("mesh {} {} {}", mesh->unit * mesh->scale, mesh->up, tolerance);
    for (const std::filesystem::path& path : mesh->files) key += "\n" + path.string();
    return kept(key, [&] { return read_files(*mesh, tolerance); });
  }
  if (const auto* grains = std::get_if<IrregularSpec>(&spec)) {
    return kept(fmt::format("irregular {} {} {} {} {} {}", grains->elongation, grains->flatness, grains->convexity,
                            grains->variants, seed, tolerance),
                [&] { return generate(*grains, seed, tolerance); });
  }
  if (const auto* cells = std::get_if<VoronoiSpec>(&spec)) {
    return kept(fmt::format("voronoi {}{} {} {} {} {}", cells->uniformity, text_of(cells->stretch),
                            cells->stretched_share, cells->variants, seed, tolerance),
                [&] { return generate(*cells, seed, tolerance); });
  }
  if (const auto* box = std::get_if<CuboidSpec>(&spec)) {
    return kept(fmt::format("box {}{}", tolerance, text_of(box->size)),
                [&] { return Entries{{Shape::box(box->size, tolerance)}}; });
  }
  if (const auto* cylinder = std::get_if<CylinderSpec>(&spec)) {
    return kept(fmt::format("cylinder {} {} {}", cylinder->radius, cylinder->height, tolerance),
                [&] { return Entries{{Shape::cylinder(cylinder->radius, cylinder->height, tolerance)}}; });
  }
  if (const auto* hull = std::get_if<HullSpec>(&spec)) {
    std::string key = fmt::format("hull {}", tolerance);
    for (const Vec3& point : hull->points) key += text_of(point);
    return kept(key, [&] { return Entries{{Shape::hull(hull->points, tolerance)}}; });
  }
  const bool sphere = std::holds_alternative<SphereSpec>(spec);
  return kept(sphere ? "sphere" : "plane", [&] { return Entries{{sphere ? Shape::sphere() : Shape::plane()}}; });
}

}  // namespace riprap
