#include "geometry/shape_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/forms.hpp"
#include "geometry/hull.hpp"

namespace riprap {
namespace {

struct ShapeKeys : Keys {
  std::string type = required("type", form::text(), "One of the types below.");
};

struct SphereKeys : ShapeKeys {
  std::optional<double> radius = optional("radius", form::positive(dimension::length), "Needed for a body.");

  [[nodiscard]] ShapeSpec spec(const Entry& /*table*/) const { return SphereSpec{radius.value_or(0)}; }
};

struct PlaneKeys : ShapeKeys {
  Vec3 normal = with_default("normal", PlaneSpec{}.normal, form::direction(), "Points out of the solid side.");

  [[nodiscard]] ShapeSpec spec(const Entry& /*table*/) const { return PlaneSpec{normal}; }
};

struct MeshKeys : ShapeKeys {
  using Paths = std::optional<std::vector<std::filesystem::path>>;
  Paths file = optional("file", form::files(), "An STL, OBJ, PLY or OFF file.");
  Paths files = optional("files", form::files(), R"(In place of `file`, for a specimen: such as `"scans/*.stl"`.)");
  double unit = required("unit", form::length_unit(), "Mesh files do not record the unit of their coordinates.");
  double scale = with_default("scale", 1, form::positive(dimension::number), "Enlarges a body about the origin.");
  int up = with_default("up", "z", form::choice({"x", "y", "z"}), "The file's axis that becomes z.");

  [[nodiscard]] ShapeSpec spec(const Entry& table) const {
    const Paths& chosen = table.one_of({"file", "files"}) == "file" ? file : files;
    if (!chosen) table.fail("a mesh needs file or files.");
    return MeshSpec{*chosen, unit, scale, up};
  }
};

struct IrregularKeys : ShapeKeys {
  static Form<double> ratio(double low, double high) { return form::quantity(dimension::fraction, {low, high}); }
  double elongation =
      with_default("elongation", IrregularSpec{}.elongation, ratio(0.4, 1), "Middle axis over long axis.");
  double flatness = with_default("flatness", IrregularSpec{}.flatness, ratio(0.4, 1), "Short axis over middle axis.");
  double convexity =
      with_default("convexity", IrregularSpec{}.convexity, ratio(0.7, 0.99), "Volume over the hull's volume.");
  std::int64_t variants = with_default("variants", IrregularSpec{}.variants, form::integer(1, 10000),
                                       "How many different shapes a specimen draws from.");
  std::optional<double> size =
      optional("size", form::positive(dimension::length), "Diameter of the sphere of equal volume. Needed for a body.");

  [[nodiscard]] ShapeSpec spec(const Entry& /*table*/) const {
    return IrregularSpec{elongation, flatness, convexity, static_cast<int>(variants), size.value_or(0)};
  }
};

struct BoxKeys : ShapeKeys {
  Vec3 size = required("size", form::triple(form::positive(dimension::length)), "The full edges.");

  [[nodiscard]] ShapeSpec spec(const Entry& table) const {
    if (std::max({size.x, size.y, size.z}) > 1e6 * std::min({size.x, size.y, size.z})) {
      table.at("size").fail("one edge is over a million times another. Check the units, or use a plane.");
    }
    return CuboidSpec{size};
  }
};

struct CylinderKeys : ShapeKeys {
  double radius = required("radius", form::positive(dimension::length), "About the z axis.");
  double height = required("height", form::positive(dimension::length), "The full length, along z.");

  [[nodiscard]] ShapeSpec spec(const Entry& table) const {
    if (std::max(radius, height) > 1e6 * std::min(radius, height)) {
      table.fail("radius and height differ over a million times. Check the units.");
    }
    return CylinderSpec{radius, height};
  }
};

struct HullKeys : ShapeKeys {
  static Form<std::vector<Vec3>> point_list() {
    return {"a list of points, each three lengths", [](const Entry& list) {
              if (list.value().type != Value::Type::list)
                list.fail("expected a list such as [[0, 0, 0], [1, 0, 0], ...].");
              std::vector<Vec3> result;
              for (const Entry& item : list.items())
                result.push_back(form::triple(form::quantity(dimension::length)).read(item));
              return result;
            }};
  }
  std::vector<Vec3> points = required("points", point_list(), "Four or more. Those inside the hull are ignored.");

  [[nodiscard]] ShapeSpec spec(const Entry& table) const {
    try {
      convex_hull(points, 1e-7);
    } catch (const InputError&) {
      table.at("points").fail("these points enclose no volume. Give at least four that are not in one plane.");
    }
    return HullSpec{points};
  }
};

struct VoronoiKeys : ShapeKeys {
  static Form<double> share() { return form::quantity(dimension::fraction, {0, 1}); }
  double uniformity = with_default(
      "uniformity", VoronoiSpec{}.uniformity, share(),
      "At 0 the cells' sites are random. Towards 1 they keep apart, and cells are more alike and rounder.");
  Vec3 stretch =
      with_default("stretch", VoronoiSpec{}.stretch, form::triple(form::quantity(dimension::number, {0.1, 10})),
                   "Scales a cell along three axes. Only the ratios count.");
  double stretched_share = with_default("stretched_share", VoronoiSpec{}.stretched_share, share(), "Of the grains.");
  std::int64_t variants = with_default("variants", VoronoiSpec{}.variants, form::integer(1, 10000),
                                       "How many different shapes a specimen draws from.");
  std::optional<double> size =
      optional("size", form::positive(dimension::length), "Diameter of the sphere of equal volume. Needed for a body.");

  [[nodiscard]] ShapeSpec spec(const Entry& /*table*/) const {
    return VoronoiSpec{uniformity, stretch, stretched_share, static_cast<int>(variants), size.value_or(0)};
  }
};

template <class Declared>
TableType<ShapeSpec> shape_type(const std::string& name, const std::string& introduction) {
  return {name, [](const Entry& table) { return read<Declared>(table).spec(table); },
          describe<Declared, ShapeKeys>(fmt::format(R"(a shape of type "{}")", name), introduction)};
}

const std::vector<TableType<ShapeSpec>>& shape_types() {
  static const std::vector<TableType<ShapeSpec>> types = {
      shape_type<SphereKeys>("sphere", "Centred on its origin."),
      shape_type<PlaneKeys>("plane", "A half-space through its origin, for a body that is not free."),
      shape_type<BoxKeys>("box", "Centred on its origin."),
      shape_type<CylinderKeys>("cylinder", "Centred on its origin, and truly round."),
      shape_type<HullKeys>("hull", "The convex hull of some points."),
      shape_type<MeshKeys>("mesh", "Triangles, used as they are. Only a body that is not free may be an open surface."),
      shape_type<IrregularKeys>("irregular", "Generated, sand-like grains."),
      shape_type<VoronoiKeys>("voronoi", "Generated, angular grains: the cells of a Voronoi tessellation."),
  };
  return types;
}

// A list of one shape is that shape.
ShapeSpec read_shape(const Entry& shape) {
  const Value& value = shape.value();
  if (value.type == Value::Type::list && value.items.size() == 1) shape.resolve(value.items.front());
  if (value.type == Value::Type::text) {
    shape.fail(fmt::format("expected a table, such as {{ type = {} }}.", to_text(value)));
  }
  return read_typed(shape, shape_types());
}

}  // namespace

ShapeSpec read_grain_shape(const Entry& shape) {
  ShapeSpec spec = read_shape(shape);
  if (std::holds_alternative<PlaneSpec>(spec)) shape.fail("a plane cannot be a grain. Make it a [[body]].");
  if (const auto* mesh = std::get_if<MeshSpec>(&spec); mesh != nullptr && mesh->scale != 1) {
    shape.at("scale").note("has no effect in a specimen, where the grading sets the sizes.");
  }
  return spec;
}

ShapeSpec read_body_shape(const Entry& shape) {
  ShapeSpec spec = read_shape(shape);
  if (std::holds_alternative<SphereSpec>(spec) && !shape.has("radius")) shape.fail("a body's sphere needs its radius.");
  if (std::holds_alternative<IrregularSpec>(spec) && !shape.has("size"))
    shape.fail("an irregular body needs its size.");
  if (std::holds_alternative<VoronoiSpec>(spec) && !shape.has("size")) shape.fail("a Voronoi body needs its size.");
  if (const auto* mesh = std::get_if<MeshSpec>(&spec); mesh != nullptr && mesh->files.size() > 1) {
    shape.fail(fmt::format("a body takes one mesh file, and these are {}.", mesh->files.size()));
  }
  return spec;
}

std::vector<Section> shape_sections() {
  std::vector<Section> sections = {describe<ShapeKeys>("a shape", "The `shape` of a specimen or of a body.")};
  for (const auto& type : shape_types()) sections.push_back(type.section);
  return sections;
}

}  // namespace riprap
