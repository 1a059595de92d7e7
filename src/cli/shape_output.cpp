#include "cli/shape_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include "io/csv_field.hpp"

namespace riprap {
namespace {

using Json = nlohmann::ordered_json;
using Solid = ShapeDescription::Solid;

std::array<double, 3> listed(const Vec3& a) { return {a.x, a.y, a.z}; }

Json to_json(const ShapeDescription& shape) {
  Json json{{"file", shape.file}};
  if (shape.label) json.update({{"label", *shape.label}, {"voxels", shape.voxels}});
  if (!shape.error.empty()) return {{"file", shape.file}, {"error", shape.error}};
  const MeshDefects& defects = shape.defects;
  const Solid solid = shape.solid.value_or(Solid{});
  const auto if_solid = [&](const auto& value) { return shape.solid ? Json(value) : Json(); };
  json.update({{"triangles", shape.triangles},
               {"vertices", shape.vertices},
               {"closed", defects.closed},
               {"pieces", defects.pieces},
               {"cavities", defects.cavities},
               {"size", listed(shape.size)},
               {"area", shape.area},
               {"volume", if_solid(solid.mass.volume)},
               {"centroid", if_solid(listed(solid.mass.centroid))},
               {"principal_inertia", if_solid(solid.inertia)},
               {"equal_volume_diameter", if_solid(solid.size())},
               {"sieve_size", if_solid(solid.sieve_size)},
               {"inscribed_diameter", if_solid(2 * solid.roundness.inscribed_radius)},
               {"axis_lengths", if_solid(std::array{solid.axes.longest, solid.axes.middle, solid.axes.shortest})},
               {"sphericity", if_solid(solid.sphericity())},
               {"roundness", if_solid(solid.roundness.value)},
               {"elongation", if_solid(solid.axes.elongation())},
               {"flatness", if_solid(solid.axes.flatness())},
               {"convexity", if_solid(solid.convexity)},
               {"defects",
                {{"open_edges", defects.open_edges},
                 {"non_manifold_edges", defects.non_manifold_edges},
                 {"overlapping_pieces", defects.overlapping_pieces},
                 {"degenerate_triangles", defects.degenerate_triangles},
                 {"duplicate_triangles", defects.duplicate_triangles},
                 {"flipped_triangles", defects.flipped_triangles}}}});
  return json;
}

// Why a row has no figures, or why they may not be those of one grain.
std::string remark_on(const ShapeDescription& shape) {
  const std::string name = shape.file + ": ";
  if (!shape.error.empty()) return shape.error.substr(shape.error.starts_with(name) ? name.size() : 0);
  if (!shape.solid) return "not a solid: it " + why_not_closed(shape.defects);
  const int parts = shape.defects.pieces - shape.defects.cavities;
  if (parts > 1) return fmt::format("{} pieces{}", parts, shape.defects.overlapping_pieces > 0 ? " that overlap" : "");
  return shape.defects.cavities > 0 ? "hollow" : "";
}

// For people: millimetres, unless a thing is over a metre across.
struct Unit {
  explicit Unit(double length) : scale(length < 1 ? 1000 : 1), name(length < 1 ? "mm" : "m") {}
  double scale;
  const char* name;
};

constexpr std::array ratio_names{"sphericity", "roundness", "convexity", "elongation", "flatness"};

// The size, and then the ratios.
using Figures = std::array<double, 1 + ratio_names.size()>;

Figures figures_of(const Solid& solid) {
  return {solid.size(),    solid.sphericity(),      solid.roundness.value,
          solid.convexity, solid.axes.elongation(), solid.axes.flatness()};
}

// Of each column on its own, between the two nearest ranks.
Figures quantile(std::vector<Figures> rows, double part) {
  const double rank = part * static_cast<double>(rows.size() - 1);
  Figures result{};
  for (std::size_t column = 0; column < result.size(); ++column) {
    std::ranges::sort(rows, {}, [&](const Figures& row) { return row[column]; });
    result[column] = std::lerp(rows[static_cast<std::size_t>(rank)][column],
                               rows[static_cast<std::size_t>(std::ceil(rank))][column], rank - std::floor(rank));
  }
  return result;
}

// Without what all the rows have in common.
std::vector<std::string> row_names(std::span<const ShapeDescription> shapes) {
  const auto folder = [](const ShapeDescription& shape) { return std::filesystem::path(shape.file).parent_path(); };
  const bool one_file = std::ranges::all_of(shapes, [&](const auto& shape) { return shape.file == shapes[0].file; });
  const bool one_folder =
      std::ranges::all_of(shapes, [&](const auto& shape) { return folder(shape) == folder(shapes[0]); });
  std::vector<std::string> names;
  for (const ShapeDescription& shape : shapes) {
    std::string name = one_folder ? std::filesystem::path(shape.file).filename().string() : shape.file;
    if (shape.label) name = fmt::format("{}label {}", one_file ? "" : shape.file + " ", *shape.label);
    names.push_back(std::move(name));
  }
  return names;
}

std::string row(std::string_view label, std::string_view value) { return fmt::format("  {:<23}{}\n", label, value); }

std::string counts_row(std::string_view label, std::initializer_list<std::pair<const char*, int>> counts) {
  std::vector<std::string> parts;
  for (const auto& [what, count] : counts) {
    if (count > 0) parts.push_back(fmt::format("{}: {}", what, count));
  }
  return row(label, parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, "; ")));
}

std::string in_full(const ShapeDescription& shape) {
  const MeshDefects& defects = shape.defects;
  const Unit unit(norm(shape.size));
  const auto lengths = [&](std::vector<double> metres, const char* between = "") {
    for (double& length : metres) length *= unit.scale;
    return fmt::format("{:.6g} {}", fmt::join(metres, between), unit.name);
  };

  std::string text = fmt::format("{}: {}\n", shape.file, shape.solid ? "a closed solid" : remark_on(shape));
  text += row("triangles", std::to_string(shape.triangles));
  text += row("pieces", std::to_string(defects.pieces) +
                            (defects.cavities > 0 ? fmt::format(" (cavities: {})", defects.cavities) : ""));
  text += row("size", lengths({shape.size.x, shape.size.y, shape.size.z}, " x "));
  text += row("area", fmt::format("{:.6g} {}^2", std::pow(unit.scale, 2) * shape.area, unit.name));
  if (const auto& solid = shape.solid) {
    const Vec3& centroid = solid->mass.centroid;
    text += row("volume", fmt::format("{:.6g} {}^3", std::pow(unit.scale, 3) * solid->mass.volume, unit.name));
    text += row("centroid", lengths({centroid.x, centroid.y, centroid.z}, ", "));
    text += row("principal inertia", fmt::format("{:.6g} kg m^2 at 1 kg/m^3", fmt::join(solid->inertia, ", ")));
    text += row("equal-volume diameter", lengths({solid->size()}));
    text += row("sieve size", fmt::format("{:.3g} {}", unit.scale * solid->sieve_size, unit.name));
    text += row("inscribed diameter",
                fmt::format("{:.3g} {}", 2 * unit.scale * solid->roundness.inscribed_radius, unit.name));
    text += row("axis lengths", lengths({solid->axes.longest, solid->axes.middle, solid->axes.shortest}, ", "));
    for (std::size_t i = 0; i < ratio_names.size(); ++i) {
      text += row(ratio_names[i], fmt::format("{:.3f}", figures_of(*solid)[i + 1]));
    }
  }
  text += counts_row("defects", {{"open edges", defects.open_edges},
                                 {"edges of more than two triangles", defects.non_manifold_edges},
                                 {"overlapping pieces", defects.overlapping_pieces}});
  return text + counts_row("repairs", {{"degenerate triangles removed", defects.degenerate_triangles},
                                       {"duplicate triangles removed", defects.duplicate_triangles},
                                       {"triangles flipped", defects.flipped_triangles}});
}

}  // namespace

std::string shapes_json(std::span<const ShapeDescription> shapes) {
  Json list = Json::array();
  for (const ShapeDescription& shape : shapes) list.push_back(to_json(shape));
  return list.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string shapes_csv(std::span<const ShapeDescription> shapes) {
  constexpr std::array others{"volume",    "area",        "sieve_size", "inscribed_diameter",
                              "long_axis", "middle_axis", "short_axis"};
  std::string text = fmt::format("file,label,voxels,equal_volume_diameter,{},{},remark\n", fmt::join(ratio_names, ","),
                                 fmt::join(others, ","));
  for (const ShapeDescription& shape : shapes) {
    text += csv_field(shape.file) + (shape.label ? fmt::format(",{},{},", *shape.label, shape.voxels) : ",,,");
    if (const auto& solid = shape.solid) {
      const std::array<double, others.size()> values{
          solid->mass.volume,  shape.area,         solid->sieve_size,   2 * solid->roundness.inscribed_radius,
          solid->axes.longest, solid->axes.middle, solid->axes.shortest};
      text += fmt::format("{:.7g},{:.7g},", fmt::join(figures_of(*solid), ","), fmt::join(values, ","));
    } else {
      text.append(Figures{}.size() + others.size(), ',');
    }
    text += csv_field(remark_on(shape)) + "\n";
  }
  return text;
}

std::string shapes_table(std::span<const ShapeDescription> shapes) {
  std::vector<Figures> all;
  for (const ShapeDescription& shape : shapes) {
    if (shape.solid) all.push_back(figures_of(*shape.solid));
  }
  if (std::ranges::none_of(shapes, &std::string::empty, &ShapeDescription::error)) return "";
  const std::vector<std::string> names = row_names(shapes);
  const std::size_t width = std::max<std::size_t>(std::ranges::max(names, {}, &std::string::size).size(), 16);
  const Unit unit(all.empty() ? 0 : quantile(all, 0.5).front());
  const auto line = [&](std::string_view name, const Figures& figures) {
    return fmt::format("{:<{}}{:>#12.4g}{:>12.3f}", name, width, unit.scale * figures.front(),
                       fmt::join(figures.begin() + 1, figures.end(), ""));
  };

  std::string text = fmt::format("{:<{}}{:>12}{:>12}\n", "grain", width, fmt::format("size ({})", unit.name),
                                 fmt::join(ratio_names, ""));
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const std::string remark = remark_on(shapes[i]);
    text += shapes[i].solid ? line(names[i], figures_of(*shapes[i].solid)) : fmt::format("{:<{}}", names[i], width);
    text += (remark.empty() ? "" : "  " + remark) + "\n";
  }
  if (all.size() > 1) {
    text += fmt::format("\n{}\n{}\n{}\n", line("lower quartile", quantile(all, 0.25)),
                        line(fmt::format("median of {}", all.size()), quantile(all, 0.5)),
                        line("upper quartile", quantile(all, 0.75)));
  }
  return text +
         fmt::format(
             "\nSize is the diameter of equal volume. Roundness ignores relief below {:g}% of the inscribed radius.\n",
             100 * corner_tolerance);
}

std::string shapes_in_full(std::span<const ShapeDescription> shapes) {
  std::string text;
  for (const ShapeDescription& shape : shapes) {
    if (shape.error.empty()) text += in_full(shape);
  }
  return text;
}

}  // namespace riprap
