#include "dynamics/material_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/forms.hpp"

namespace riprap {
namespace {

constexpr double least_restitution = 0.05;

Form<double> restitution_form() { return form::quantity(dimension::fraction, {0, 1}); }

double restitution_under(ContactModel model, double given, const Entry& table) {
  if (model == ContactModel::hard || given >= least_restitution) return given;
  const Entry entry = table.at("restitution");
  entry.note(fmt::format("raised from {} to {}, the least that soft contact gives.", given, least_restitution));
  entry.resolve(least_restitution);
  return least_restitution;
}

// A specific gravity is lighter than any solid, if it is taken in SI. A density of 1 is the usual one of theory.
Form<double> density_form() {
  Form<double> density = form::positive(dimension::density);
  density.read = [read = density.read](const Entry& entry) {
    const bool bare = entry.value().type != Value::Type::text;
    const double given = read(entry);
    if (bare && given > 1 && given < 23)
      entry.note(fmt::format(R"({0} is taken in kg/m^3. For a specific gravity, write "{0} g/cm^3".)", given));
    return given;
  };
  return density;
}

struct MaterialKeys : Keys {
  double density = required("density", density_form(), "Of the solid, without voids.");
  std::optional<double> young_modulus =
      optional("young_modulus", form::positive(dimension::stress), "Needed by the Hertz law.");
  double poisson_ratio =
      with_default("poisson_ratio", Material{}.poisson_ratio,
                   form::quantity(dimension::number, {.low = -1, .high = 0.5, .open_low = true}), "Of the solid.");
  std::optional<double> stiffness =
      optional("stiffness", form::positive(dimension::stiffness), "Normal stiffness. Needed by the linear law.");
  double friction = with_default("friction", Material{}.friction, friction_form(), "Coulomb friction at a contact.");
  double restitution = with_default("restitution", Material{}.restitution, restitution_form(),
                                    "Rebound speed over impact speed. Soft contact raises less than 0.05 to that.");
  double tangential_restitution =
      with_default("tangential_restitution", Material{}.tangential_restitution, restitution_form(),
                   "Hard contact: the part of its slip that an impact reverses, if friction allows.");
  double rolling_friction =
      with_default("rolling_friction", Material{}.rolling_friction, form::not_negative(dimension::number),
                   "The rolling torque is limited to this × normal force × effective radius.");
  std::optional<double> yield_stress =
      optional("yield_stress", form::positive(dimension::stress), "Bonded solids flow at it.");
  std::optional<double> strength =
      optional("strength", form::positive(dimension::stress), "Bonded solids break at this tensile stress.");
  std::optional<double> breaking_strain =
      optional("breaking_strain", form::positive(dimension::fraction), "Or at this plastic strain.");
  std::optional<int> law = optional("law", form::choice({"neo-hookean", "levinson-burgess", "linear"}),
                                    "Of Eulerian solids: neo-Hookean by default. The linear one is for one dimension.");
  std::optional<double> viscosity =
      optional("viscosity", form::not_negative(dimension::viscosity), "Of Eulerian solids, in shear. None by default.");
};

struct ContactKeys : Keys {
  int model =
      with_default("model", "hertz", form::choice({"hertz", "linear", "hard"}),
                   "Hertz-Mindlin, linear springs, or rigid bodies. For a mechanism without grains, hard by default.");
  std::optional<int> detection =
      optional("detection", form::choice({"geometry", "mesh"}),
               "In a mechanism: round shapes touch by their true surfaces, the default, or by their facets.");
  double surface_tolerance = with_default(
      "surface_tolerance", ContactSettings{}.surface_tolerance, form::quantity(dimension::fraction, {0.001, 0.05}),
      "The deepest overlap of two meshes that may go unseen, over the larger one's size.");
  double refresh_tolerance = with_default(
      "refresh_tolerance", ContactSettings{}.refresh_tolerance, form::quantity(dimension::fraction, {1e-4, 0.05}),
      "The most that two meshes move between looks at their shapes, over their size.");
  std::optional<std::vector<Entry>> pairs = optional("pair", form::tables(), "See `[[contact.pair]]`.");
};

struct PairKeys : Keys {
  Entry materials = required("materials", form::anything("two names"), R"(Such as `["sand", "steel"]`.)");
  std::optional<double> friction = optional("friction", friction_form(), "For this pair.");
  std::optional<double> restitution = optional("restitution", restitution_form(), "For this pair.");
  std::optional<double> rolling_friction =
      optional("rolling_friction", form::not_negative(dimension::number), "For this pair.");
};

PairOverride read_pair(const Entry& table, ContactModel model, const std::vector<std::string>& material_names) {
  const auto keys = read<PairKeys>(table);
  const std::vector<Entry> names = keys.materials.items();
  if (keys.materials.value().type != Value::Type::list || names.size() != 2) {
    keys.materials.fail(R"(expected the names of two materials, such as ["sand", "steel"].)");
  }
  if (!keys.friction && !keys.restitution && !keys.rolling_friction) {
    table.fail("this overrides nothing. Give friction, restitution or rolling_friction.");
  }
  std::optional<double> restitution;
  if (keys.restitution) restitution = restitution_under(model, *keys.restitution, table);
  const Form<int> material = form::reference("material", material_names);
  return {material.read(names[0]), material.read(names[1]), keys.friction, restitution, keys.rolling_friction};
}

bool is_angle(const Entry& entry) {
  if (entry.value().type != Value::Type::text) return false;
  try {
    return parse_quantity(entry.value().text).exponents == dimension::angle.exponents;
  } catch (const InputError& error) {
    entry.fail(fmt::format(R"({} Expected a coefficient, or an angle such as "30 deg".)", error.what()));
  }
}

}  // namespace

Form<double> friction_form() {
  static constexpr Dimension coefficient{{}, "a coefficient or an angle", R"(0.5 or "30 deg")"};
  const Form<double> number = form::not_negative(coefficient);
  return {number.description, [=](const Entry& entry) {
            if (is_angle(entry)) {
              const double angle = parse_quantity(entry.value().text).value;
              if (angle < 0 || angle >= pi / 2) entry.fail("a friction angle is at least 0 deg and below 90 deg.");
              entry.resolve(std::tan(angle));
            } else if (const double given = number.read(entry); given > 3 && given < 90) {
              entry.note(fmt::format(R"({0} is taken as a coefficient. For an angle, write "{0} deg".)", given));
            }
            return entry.value().number;
          }};
}

ContactSettings read_contact(const Entry& table, const std::vector<std::string>& material_names) {
  const auto keys = read<ContactKeys>(table);
  ContactSettings settings{
      static_cast<ContactModel>(keys.model), {}, keys.surface_tolerance, keys.refresh_tolerance, keys.detection == 1};
  for (const Entry& entry : keys.pairs.value_or(std::vector<Entry>{})) {
    const PairOverride pair = read_pair(entry, settings.model, material_names);
    for (const PairOverride& earlier : settings.pairs) {
      if (std::minmax(earlier.first, earlier.second) == std::minmax(pair.first, pair.second)) {
        entry.at("materials").fail("this pair is given twice. Merge the two tables.");
      }
    }
    settings.pairs.push_back(pair);
  }
  return settings;
}

Material read_material(const Entry& table, ContactModel model) {
  if (table.value().type != Value::Type::table) table.fail("a material's keys go under a heading [material.NAME].");
  const bool friction_given = table.has("friction");
  const auto keys = read<MaterialKeys>(table);
  if (model == ContactModel::hertz && !keys.young_modulus) {
    table.fail(fmt::format(R"(the Hertz law needs young_modulus, such as "70 GPa".{})",
                           keys.stiffness ? R"( To use stiffness, set model = "linear" under [contact].)" : ""));
  }
  if (model == ContactModel::linear && !keys.stiffness) {
    table.fail(fmt::format("the linear law needs stiffness, such as {}.", dimension::stiffness.example));
  }
  if (model == ContactModel::hertz && keys.stiffness) table.at("stiffness").note("the Hertz law does not use it.");
  if (model != ContactModel::hard && keys.tangential_restitution > 0) {
    table.at("tangential_restitution").note("soft contact does not use it: there the tangential spring decides.");
  }
  if (keys.breaking_strain && !keys.yield_stress)
    table.at("breaking_strain").fail("is a plastic strain. Add yield_stress.");
  if (!friction_given) table.note("friction is not given, so this material has none.");
  return {.name = table.value().key,
          .density = keys.density,
          .young_modulus = keys.young_modulus.value_or(0),
          .poisson_ratio = keys.poisson_ratio,
          .friction = keys.friction,
          .restitution = restitution_under(model, keys.restitution, table),
          .rolling_friction = keys.rolling_friction,
          .stiffness = keys.stiffness.value_or(0),
          .tangential_restitution = keys.tangential_restitution,
          .yield_stress = keys.yield_stress,
          .strength = keys.strength,
          .breaking_strain = keys.breaking_strain,
          .law = static_cast<ElasticLaw>(keys.law.value_or(0)),
          .viscosity = keys.viscosity.value_or(0)};
}

std::vector<Section> material_sections() {
  return {
      describe<MaterialKeys>("[material.NAME]", "Two materials in contact take the lesser friction and restitution."),
      describe<ContactKeys>("[contact]", "The law at every contact."),
      describe<PairKeys>("[[contact.pair]]", "Replaces the lesser value for one pair of materials.")};
}

}  // namespace riprap
