#include "lab/specimen_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/forms.hpp"
#include "geometry/shape_keys.hpp"

namespace riprap {
namespace {

// A bare number is a percentage here, as the key's name says.
Form<double> percentage() {
  const Form<double> number = form::quantity(dimension::number, {0, 100});
  return {number.description, [=](const Entry& entry) {
            const std::string text = entry.value().text;
            if (text.ends_with('%')) entry.resolve(text.substr(0, text.size() - 1));
            return number.read(entry);
          }};
}

struct GradingKeys : Keys {
  std::optional<std::vector<double>> sizes = optional("sizes", form::list(form::positive(dimension::length)),
                                                      "Rising or falling. A single size gives equal grains.");
  std::optional<std::vector<double>> percent_passing =
      optional("percent_passing", form::list(percentage()), "By mass, for each size. It must reach 0 and 100.");
  std::optional<double> d50 =
      optional("d50", form::positive(dimension::length), "The median size, in place of `sizes`.");
  std::optional<double> uniformity = optional("uniformity", form::quantity(dimension::number, {.low = 1}),
                                              "d60 / d10. Sizes then run from d50 / uniformity to d50 × uniformity.");
  int measure = with_default("measure", "volume", form::choice({"volume", "sieve"}),
                             "A grain's size is the diameter of the sphere of equal volume, or its sieve size.");
};

struct PackingKeys : Keys {
  std::filesystem::path file = required("file", form::file(), "A CSV table with the columns x, y, z and r.");
  double unit = required("unit", form::length_unit(), "The unit of the file's numbers.");
};

struct LatticeKeys : Keys {
  int lattice =
      required("lattice", form::choice({"hexagonal", "cubic"}), "Close-packed layers, stacked ABAB or ABCABC.");
  double diameter = required("diameter", form::positive(dimension::length), "Of every sphere.");
  std::int64_t layers = required("layers", form::integer(1, 100'000), "From z = 0 upwards.");
  std::vector<double> size = required("size", form::list(form::positive(dimension::length)),
                                      "The plan to fill from the origin: along x, which is along the rows, and y.");
};

struct SpecimenKeys : Keys {
  Entry material = required("material", form::anything("a material's name"), "What the grains are made of.");
  std::optional<Entry> shape = optional("shape", form::anything("a shape"), "Spheres by default.");
  std::optional<Entry> grading = optional("grading", form::table(), "The grains' sizes.");
  std::optional<std::int64_t> count =
      optional("count", form::integer(1, 2'000'000'000),
               "How many grains. Give this, or a box's `size`, or a shear box's `height`.");
  std::optional<int> state = optional("state", form::choice({"dense", "loose"}),
                                      "Prepared without friction (dense, the default), or with all of it.");
  std::optional<int> method =
      optional("method", form::choice({"compress", "pour"}),
               "How it is packed. By default poured in a shear box under gravity, and else compressed.");
  std::optional<Entry> packing =
      optional("packing", form::table(), "Ready spheres, in place of `shape`, `grading`, `count` and `state`.");
  bool rotation = with_default("rotation", SpecimenSpec{}.rotation, form::flag(), "False locks the grains' spin.");
};

Grading log_linear(double smallest, double largest) { return {{smallest, largest}, {0, 1}}; }

Grading curve_through(const std::vector<double>& sizes, const std::vector<double>& percents, const Entry& entry) {
  if (sizes.size() != percents.size()) {
    entry.fail(fmt::format("there are {} sizes and {} percentages. Give one for each.", sizes.size(), percents.size()));
  }
  if (sizes.size() == 1 && percents.front() == 100) return log_linear(sizes.front(), sizes.front());
  std::vector<std::pair<double, double>> points;
  points.reserve(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) points.emplace_back(sizes[i], percents[i]);
  std::ranges::sort(points);
  if (!std::ranges::is_sorted(points, {}, &std::pair<double, double>::second)) {
    entry.fail("less passes a larger size than a smaller one. Give the percent passing, not the percent retained.");
  }
  if (points.back().second == 1) entry.fail("these look like fractions. Give percentages, from 0 to 100.");
  if (points.back().second != 100) entry.fail("the curve must reach 100. Add the size of the largest grain.");
  if (points.front().second != 0) entry.fail("the curve must reach 0. Add the size of the smallest grain.");

  // Empty sieves at either end would pass for the smallest and the largest grain.
  while (points[1].second == 0) points.erase(points.begin());
  while (points[points.size() - 2].second == 100) points.pop_back();
  Grading grading;
  for (const auto& [size, percent] : points) {
    grading.sizes.push_back(size);
    grading.passing.push_back(percent / 100);
  }
  return grading;
}

Grading read_grading(const Entry& table) {
  const auto keys = read<GradingKeys>(table);
  Grading grading;
  if (keys.d50 && keys.uniformity && !keys.sizes && !keys.percent_passing) {
    grading = log_linear(*keys.d50 / *keys.uniformity, *keys.d50 * *keys.uniformity);
  } else if (keys.sizes && !keys.d50 && !keys.uniformity) {
    if (keys.percent_passing) {
      grading = curve_through(*keys.sizes, *keys.percent_passing, table.at("percent_passing"));
    } else if (keys.sizes->size() == 1) {
      grading = log_linear(keys.sizes->front(), keys.sizes->front());
    } else {
      table.fail("percent_passing is missing. Give one percentage for each size.");
    }
  } else {
    table.fail("give either sizes and percent_passing, or d50 and uniformity.");
  }
  grading.by_sieve = keys.measure == 1;
  return grading;
}

PackingSpec read_packing_table(const Entry& table) {
  if (table.one_of({"file", "lattice"}) != "lattice") {
    const auto keys = read<PackingKeys>(table);
    return {keys.file, keys.unit};
  }
  const auto keys = read<LatticeKeys>(table);
  if (keys.size.size() != 2) table.at("size").fail("give two lengths, along x and y. `layers` sets the height.");
  const double length = keys.size[0] / keys.diameter;
  const double width = keys.size[1] / keys.diameter;
  if (std::min(length, width) < 2) table.at("size").fail("a lattice needs at least two diameters each way.");
  if (const double count = 2 / std::sqrt(3.0) * length * width * static_cast<double>(keys.layers); count > 1e8) {
    table.fail(fmt::format("this lattice has about {:.2g} spheres. Check the units of diameter and size.", count));
  }
  return {.lattice = LatticeSpec{static_cast<Stacking>(keys.lattice), keys.diameter, static_cast<int>(keys.layers),
                                 keys.size[0], keys.size[1]}};
}

}  // namespace

SpecimenSpec read_specimen(const Entry& table, const std::vector<std::string>& material_names) {
  const auto keys = read<SpecimenKeys>(table);
  SpecimenSpec spec{.material = form::reference("material", material_names).read(keys.material),
                    .count = keys.count,
                    .state = static_cast<SpecimenState>(keys.state.value_or(0)),
                    .method = static_cast<PackingMethod>(keys.method.value_or(0)),
                    .rotation = keys.rotation};
  if (keys.packing) {
    for (const char* name : {"shape", "grading", "count", "state", "method"}) {
      if (table.has(name)) table.at(name).fail("a packing already fixes this. Remove one of the two.");
    }
    spec.packing = read_packing_table(*keys.packing);
    return spec;
  }

  Value sphere;
  sphere.put("type", "sphere");
  table.assume("shape", sphere);
  table.assume("state", "dense");
  spec.shape = read_grain_shape(table.at("shape"));
  const double size = own_size(spec.shape);
  if (keys.grading) {
    spec.grading = read_grading(*keys.grading);
    if (size > 0) table.at("shape").note("its own size has no effect, because the grading sets the sizes.");
  } else if (size > 0) {
    spec.grading = log_linear(size, size);
  } else {
    table.fail(R"(grading is missing. Give one such as { d50 = "4 mm", uniformity = 1.5 }, or a packing.)");
  }
  return spec;
}

std::vector<Section> specimen_sections() {
  return {describe<SpecimenKeys>("[specimen]", "The grains."),
          describe<GradingKeys>("a grading", "A specimen's `grading`: by mass, and log-linear between its sizes."),
          describe<PackingKeys>("a packing", "A specimen's `packing`."),
          describe<LatticeKeys>("a lattice", "A `packing` that needs no file.")};
}

}  // namespace riprap
