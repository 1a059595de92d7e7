#include "lab/stage_keys.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <array>
#include <utility>

#include "core/error.hpp"
#include "core/forms.hpp"

namespace riprap {
namespace {

constexpr double usual_inertial_number = 1e-3;

struct StageKeys : Keys {
  std::string type = required("type", form::text(), "One of the types below.");
  std::optional<std::string> name =
      optional("name", form::name(), "By default the type, and then `triaxial-2` for a second one.");
  std::optional<double> inertial_number =
      optional("inertial_number", form::quantity(dimension::number, {.low = 0, .high = 1, .open_low = true}),
               "The rate as strain rate × d × √(density / p). 0.001 if no rate is given.");
  std::optional<double> strain_rate = optional("strain_rate", form::positive(dimension::rate),
                                               "A true (logarithmic) rate, in place of `inertial_number`.");
  std::optional<double> speed = optional("speed", form::positive(dimension::speed), "In place of `inertial_number`.");
  std::optional<Entry> until = optional("until", form::table(), "Ends the stage early.");
};

struct ConsolidateKeys : StageKeys {
  double stress = required("stress", form::positive(dimension::stress), "On all sides; in a shear box, on the plate.");

  [[nodiscard]] ConsolidateSpec spec() const { return {stress}; }
};

struct TriaxialKeys : StageKeys {
  double strain = required("strain", form::quantity(dimension::fraction, {0, 1, true, true}),
                           "The axial strain to reach, from the stage's start.");
  double b = with_default("b", 0, form::quantity(dimension::number, {0, 1}),
                          "(σ2 − σ3) / (σ1 − σ3). This version takes only 0.");

  [[nodiscard]] TriaxialSpec spec() const { return {strain}; }
};

struct ShearKeys : StageKeys {
  double displacement =
      required("displacement", form::positive(dimension::length), "Of the lower half, from the stage's start.");

  [[nodiscard]] ShearSpec spec() const { return {displacement}; }
};

struct UntilKeys : Keys {
  static Form<Entry> bound() { return form::anything("a quantity"); }
  std::string column = required("column", form::text(), "A column of `history.csv`.");
  std::optional<Entry> above =
      optional("above", bound(), "Ends the stage above this. A bare number is in the column's own unit.");
  std::optional<Entry> below = optional("below", bound(), "Ends the stage below this.");
};

// The first pattern that matches a history column gives its dimension.
constexpr auto column_dimensions = std::to_array<std::pair<const char*, Dimension>>({
    {"*.[xyz]", dimension::length},
    {"*.q[wxyz]", dimension::number},
    {"*.v[xyz]", dimension::speed},
    {"*.w[xyz]", dimension::angular_speed},
    {"*.f[xyz]", dimension::force},
    {"*.t[xyz]", dimension::torque},
    {"*_deg", dimension::angle},
    {"time", dimension::time},
    {"*_strain", dimension::fraction},
    {"void_ratio", dimension::number},
    {"coordination", dimension::number},
    {"stress_[xyz][xyz]", dimension::stress},
    {"*_stress", dimension::stress},
    {"stress_ratio", dimension::number},
    {"*_displacement", dimension::length},
    {"[pq]", dimension::stress},
    {"*_energy", dimension::energy},
});

double read_bound(const Entry& bound, const std::string& column) {
  if (bound.value().type != Value::Type::text) return form::quantity(dimension::number).read(bound);
  for (const auto& [pattern, measured] : column_dimensions) {
    if (fnmatch(pattern, column.c_str(), 0) != 0) continue;
    const double value = form::quantity(measured).read(bound);
    if (column.ends_with("_deg")) bound.resolve(value / (pi / 180));
    return bound.value().number;
  }
  try {
    bound.resolve(parse_quantity(bound.value().text).value);
  } catch (const InputError& error) {
    bound.fail(error.what());
  }
  return bound.value().number;
}

UntilSpec read_until(const Entry& table) {
  const auto keys = read<UntilKeys>(table);
  UntilSpec until{keys.column};
  if (keys.above) until.above = read_bound(*keys.above, keys.column);
  if (keys.below) until.below = read_bound(*keys.below, keys.column);
  if (!until.above && !until.below) table.fail("give above or below.");
  if (until.above && until.below && *until.above <= *until.below) {
    table.fail("every value is above the one bound or below the other, so the stage would end at once.");
  }
  return until;
}

StageSpec common_part(const StageKeys& keys, const Entry& table) {
  StageSpec stage{.name = keys.name.value_or(keys.type)};
  const std::string rate = table.one_of({"inertial_number", "strain_rate", "speed"});
  if (rate == "strain_rate") {
    stage.rate.strain_rate = keys.strain_rate;
  } else if (rate == "speed") {
    stage.rate.speed = keys.speed;
  } else {
    table.assume("inertial_number", usual_inertial_number);
    stage.rate.inertial_number = keys.inertial_number.value_or(usual_inertial_number);
  }
  if (keys.until) stage.until = read_until(*keys.until);
  return stage;
}

template <class Declared>
TableType<StageSpec> stage_type(const std::string& name, const std::string& introduction) {
  const auto read_one = [](const Entry& table) {
    const auto keys = read<Declared>(table);
    StageSpec stage = common_part(keys, table);
    stage.kind = keys.spec();
    return stage;
  };
  return {name, read_one, describe<Declared, StageKeys>(fmt::format(R"(a stage of type "{}")", name), introduction)};
}

const std::vector<TableType<StageSpec>>& stage_types() {
  static const std::vector<TableType<StageSpec>> types = {
      stage_type<ConsolidateKeys>(
          "consolidate",
          "Isotropic compression, or one-dimensional in a shear box. Preparation ends at the first one's stress."),
      stage_type<TriaxialKeys>("triaxial", "Drained compression along z, with the lateral stresses held."),
      stage_type<ShearKeys>("shear", "Direct shear along x, in a shear box. The strain rate is the speed over 10 d."),
  };
  return types;
}

}  // namespace

StageSpec read_stage(const Entry& table) { return read_typed(table, stage_types()); }

std::vector<Section> stage_sections() {
  std::vector<Section> sections = {
      describe<StageKeys>("[[stage]]", "The steps of a laboratory test, in order. The first one consolidates."),
      describe<UntilKeys>("a bound", R"(A stage's `until`, such as `{ column = "q", above = "200 kPa" }`.)")};
  for (const auto& type : stage_types()) sections.push_back(type.section);
  return sections;
}

}  // namespace riprap
