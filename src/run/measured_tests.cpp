#include "run/measured_tests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "lab/smoothing.hpp"
#include "lab/stage.hpp"
#include "run/misfit.hpp"

namespace riprap {
namespace {

using Values = std::vector<double>;

constexpr std::string_view give_sign = R"(give positive = "compression" or positive = "dilation")";

double spread_of(Values values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? 0 : std::ranges::max(values) - std::ranges::min(values);
}

// With its sign.
double extreme_of(const Values& values) {
  return std::ranges::max(values, {}, [](double value) { return std::isnan(value) ? -1 : std::abs(value); });
}

class Reduction {
 public:
  Reduction(const CurveFile& file, std::optional<bool> dilation_positive, std::vector<std::string>& notes)
      : file_(file), dilation_positive_(dilation_positive), notes_(notes), curve_{.sample = file.sample} {
    for (const auto& [name, column] : file.columns) curve_.columns[name] = column.values;
  }

  MeasuredCurve triaxial(const TriaxialSpec& spec) {
    curve_.abscissa = "axial_strain";
    const double sense = spec.strain > 0 ? 1 : -1;
    if (sense * extreme_of(at("axial_strain")) <= 0) {
      throw InputError(
          fmt::format("its axial strain goes to {:.3g}%, and the stage's to {:.3g}%. Compression is positive in both.",
                      100 * extreme_of(at("axial_strain")), 100 * spec.strain));
    }
    take_volume(sense);
    take_deviator(sense);
    take_effective_stresses(spec.drained);
    take_friction_angle();
    if (!spec.drained && !has("pore_pressure") && has("stress_xx"))
      set("pore_pressure", [start = first_of(at("stress_xx"))](double now) { return start - now; }, "stress_xx");
    for (const char* name : {"cell_pressure", "back_pressure", "stress_ratio"}) curve_.columns.erase(name);
    check_drainage(spec.drained);
    if (spec.drained) curve_.columns.erase("pore_pressure");
    compare({has("q") ? "q" : "friction_angle_deg", spec.drained ? "volumetric_strain" : "pore_pressure"});
    if (has("friction_angle_deg")) take_triaxial_peak(sense);
    return curve_;
  }

  MeasuredCurve shear_box() {
    curve_.abscissa = "shear_displacement";
    // Either way along the box is the same test. A history's stresses have their signs already.
    const bool forward = extreme_of(at("shear_displacement")) >= 0;
    for (const char* name : {"shear_displacement", "shear_stress", "stress_ratio"}) {
      if (has(name) && !(forward && heading(name).is_own) && extreme_of(at(name)) < 0) set(name, std::negate(), name);
    }
    if (has("vertical_displacement")) {
      std::optional<bool> rises = stated_sign("vertical_displacement", true);
      if (!rises && has("void_ratio")) rises = grows_with_voids("vertical_displacement");
      if (!rises && spread_of(at("vertical_displacement")) > 0)
        throw InputError(fmt::format("it does not say which way its vertical displacement counts: {}.", give_sign));
      count_from_start("vertical_displacement", rises.value_or(true) ? 1 : -1);
    }
    if (has("normal_stress")) hold("normal_stress");
    derive(
        "stress_ratio", [](double shear, double normal) { return normal > 0 ? shear / normal : NAN; }, "shear_stress",
        "normal_stress");
    derive("stress_ratio", [](double angle) { return std::tan(angle * pi / 180); }, "friction_angle_deg");
    derive("shear_stress", std::multiplies(), "stress_ratio", "normal_stress");
    derive("friction_angle_deg", [](double ratio) { return degrees(std::atan(ratio)); }, "stress_ratio");
    compare({has("shear_stress") ? "shear_stress" : "stress_ratio", "vertical_displacement"});
    if (has("friction_angle_deg")) curve_.peak_friction_angle_deg = extreme_of(at("friction_angle_deg"));
    return curve_;
  }

  MeasuredCurve oedometer() {
    curve_.abscissa = "stress_zz";
    if (extreme_of(at("stress_zz")) <= 0)
      throw InputError("its vertical stress is not positive, as compression must be.");
    if (has("axial_strain") && extreme_of(at("axial_strain")) < 0) {
      set("axial_strain", std::negate(), "axial_strain");
      notes_.emplace_back("its strain is negative under load, so its sign is turned.");
    }
    strain_from_voids("axial_strain");
    compare({"axial_strain", "void_ratio", "stress_xx"});
    return curve_;
  }

 private:
  [[nodiscard]] bool has(const std::string& name) const { return curve_.columns.contains(name); }
  [[nodiscard]] const Values& at(const std::string& name) const { return curve_.columns.at(name); }
  [[nodiscard]] const CurveHeading& heading(const std::string& name) const { return file_.columns.at(name).heading; }

  template <class Formula, class... Names>
  [[nodiscard]] Values each(const Formula& formula, const Names&... names) const {
    Values values(at(curve_.abscissa).size());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = formula(at(names)[row]...);
    return values;
  }
  template <class Formula, class... Names>
  void set(const std::string& name, const Formula& formula, const Names&... names) {
    curve_.columns[name] = each(formula, names...);
  }
  // Unless it is known already, or what it follows from is not.
  template <class Formula, class... Names>
  void derive(const std::string& name, const Formula& formula, const Names&... names) {
    if (!has(name) && (has(names) && ...)) set(name, formula, names...);
  }

  // A constant is often written only once.
  void hold(const std::string& name) {
    double last = first_of(at(name));
    for (double& value : curve_.columns.at(name)) value = last = std::isnan(value) ? last : value;
  }

  // A gauge need not have been zeroed. A curve that begins later than the test has no such start to count from.
  void count_from_start(const std::string& name, double sign) {
    const Values& places = at(curve_.abscissa);
    const bool has_start =
        std::abs(places.front()) <= 1e-3 * std::abs(extreme_of(places)) && !std::isnan(at(name).front());
    set(name, [sign, start = has_start ? at(name).front() : 0](double value) { return sign * (value - start); }, name);
  }

  void compare(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (has(name)) curve_.compared.emplace_back(name);
    }
  }

  void strain_from_voids(const std::string& name) {
    if (!has("void_ratio")) return;
    derive(
        name, [start = first_of(at("void_ratio"))](double now) { return (start - now) / (1 + start); }, "void_ratio");
  }

  // Whether dilation is positive, by the case or by the heading. `own` is the history's way.
  [[nodiscard]] std::optional<bool> stated_sign(const std::string& name, bool own) const {
    if (dilation_positive_) return dilation_positive_;
    return heading(name).is_own ? own : heading(name).dilation_positive;
  }

  [[nodiscard]] bool grows_with_voids(const std::string& name) const {
    const auto product = [&](double value, double voids) {
      return (value - first_of(at(name))) * (voids - first_of(at("void_ratio")));
    };
    return extreme_of(each(product, name, "void_ratio")) > 0;
  }

  void take_volume(double sense) {
    const std::string name = "volumetric_strain";
    if (!has(name)) {
      strain_from_voids(name);
      return;
    }
    std::optional<bool> dilates = stated_sign(name, false);
    if (!dilates && has("void_ratio")) dilates = grows_with_voids(name);
    count_from_start(name, dilates.value_or(false) ? -1 : 1);
    if (dilates.value_or(false))
      notes_.emplace_back("its volumetric strain counts dilation as positive, so its sign is turned.");
    if (dilates || sense < 0) return;
    // Under a rising load any soil first contracts, if only elastically.
    const double slight = 0.1 * std::abs(extreme_of(at(name)));
    const auto begins = std::ranges::find_if(at(name), [&](double value) { return std::abs(value) > slight; });
    if (begins == at(name).end() || *begins > 0 || slight < 1e-4) return;
    if (std::any_of(at(name).begin(), begins, [](double value) { return value > 0; })) return;
    throw InputError(fmt::format(
        "its volumetric strain is negative from the start, so dilation may be what it counts as positive: {}.",
        give_sign));
  }

  [[nodiscard]] bool is_effective(const std::string& name) const {
    return name != "cell_pressure" && heading(name).effective;
  }

  // Water bears no shear, so it does not matter whether two stresses are both total or both effective.
  void take_deviator(double sense) {
    const auto alike = [&](const char* one, const char* other) {
      return has(one) && has(other) && (!has("pore_pressure") || is_effective(one) == is_effective(other));
    };
    if (has("q") && sense * extreme_of(at("q")) < 0 && sense > 0)
      throw InputError("its deviator stress is negative in compression. Compression must be positive.");
    if (has("q") && alike("stress_zz", "stress_xx")) {
      const double part = std::abs(extreme_of(at("q")) / extreme_of(each(std::minus(), "stress_zz", "stress_xx")));
      if (std::abs(part - 0.5) < 0.05) {
        notes_.emplace_back("its q is half of σ1 − σ3, so the whole difference is taken in its place.");
        curve_.columns.erase("q");
        curve_.columns.erase("p");
      }
    }
    if (has("q"))
      set("deviator_stress", [sign = sense * extreme_of(at("q")) < 0 ? -1 : 1](double q) { return sign * q; }, "q");
    for (const char* radial : {"stress_xx", "cell_pressure"}) {
      if (alike("stress_zz", radial)) derive("deviator_stress", std::minus(), "stress_zz", radial);
    }
    if (alike("p", "stress_xx"))
      derive("deviator_stress", [](double p, double side) { return 3 * (p - side); }, "p", "stress_xx");
    if (alike("p", "stress_zz"))
      derive("deviator_stress", [](double p, double top) { return 1.5 * (top - p); }, "p", "stress_zz");
  }

  // The radial stress, by each of the columns that tell it.
  [[nodiscard]] std::vector<std::pair<std::string, Values>> radial_stresses() const {
    std::vector<std::pair<std::string, Values>> all;
    for (const auto& [name, part] :
         {std::pair{"stress_xx", 0.0}, {"p", 1.0 / 3}, {"stress_zz", 1.0}, {"cell_pressure", 0.0}}) {
      if (!has(name) || (part > 0 && !has("deviator_stress"))) continue;
      const auto radial = [share = part](double stress, double deviator) { return stress - share * deviator; };
      all.emplace_back(name, part > 0 ? each(radial, name, "deviator_stress") : at(name));
    }
    std::ranges::stable_partition(all, [&](const auto& one) { return is_effective(one.first); });
    return all;
  }

  // Leaves the effective radial stress as stress_xx, or no stress but the deviator, and the excess pore pressure.
  void take_effective_stresses(bool drained) {
    for (const char* name : {"cell_pressure", "back_pressure"}) {
      if (has(name)) hold(name);
    }
    if (has("pore_pressure") && !(heading("pore_pressure").excess && has("back_pressure")))
      curve_.columns["water"] = at("pore_pressure");
    derive("water", std::plus(), "pore_pressure", "back_pressure");
    if (drained) derive("water", std::identity(), "back_pressure");
    const auto radials = radial_stresses();
    const bool own = !radials.empty() && heading(radials.front().first).is_own && is_effective(radials.front().first);
    if (!radials.empty()) {
      const std::string& source = radials.front().first;
      curve_.columns["stress_xx"] = radials.front().second;
      if (!is_effective(source)) take_out_water(source, drained);
    }
    curve_.columns.erase("water");
    // The history's own are exact where its sides differ.
    for (const char* name : {"p", "stress_zz"}) {
      if (!own) curve_.columns.erase(name);
    }
    derive("stress_zz", std::plus(), "stress_xx", "deviator_stress");
    derive("p", [](double side, double deviator) { return side + deviator / 3; }, "stress_xx", "deviator_stress");
    if (has("deviator_stress")) set("q", [](double deviator) { return std::abs(deviator); }, "deviator_stress");
    if (has("pore_pressure") && !heading("pore_pressure").excess && !own)
      set(
          "pore_pressure", [start = first_of(at("pore_pressure"))](double now) { return now - start; },
          "pore_pressure");
  }

  // The total radial stress is the one that is held, and it is above the water's.
  void take_out_water(const std::string& source, bool drained) {
    const bool may_be_effective = source != "cell_pressure";
    const double spread = spread_of(at("stress_xx"));
    const double start = first_of(at("stress_xx"));
    if (!has("water")) {
      if (drained || (may_be_effective && spread > 0.05 * start)) return;
      notes_.emplace_back("it has no pore pressure, so its effective stresses are not known.");
      curve_.columns.erase("stress_xx");
    } else if (may_be_effective &&
               (spread_of(each(std::plus(), "stress_xx", "water")) < spread / 2 || start <= first_of(at("water")))) {
      notes_.emplace_back("by the pore pressure beside them, its stresses are effective ones.");
    } else {
      notes_.push_back(fmt::format(
          "its stresses are taken as total ones, less the water's.{}",
          may_be_effective ? fmt::format(" If they are effective, name the column in `columns.{}`.", source) : ""));
      set("stress_xx", std::minus(), "stress_xx", "water");
    }
  }

  void take_friction_angle() {
    const auto angle = [](double axial, double side) {
      return std::min(axial, side) > 0 ? degrees(std::asin(std::abs(axial - side) / (axial + side))) : NAN;
    };
    derive("friction_angle_deg", angle, "stress_zz", "stress_xx");
    if (has("friction_angle_deg") || !has("stress_ratio")) return;
    // At rest σ1/σ3 is 1 or more, and q/p less.
    const bool of_principals = heading("stress_ratio").of_principals || first_of(at("stress_ratio")) > 0.9;
    notes_.push_back(fmt::format("its stress ratio is taken for {}.", of_principals ? "σ1/σ3" : "q/p"));
    set(
        "friction_angle_deg",
        [&](double ratio) { return of_principals ? angle(ratio, 1) : angle(1 + 2 * ratio / 3, 1 - ratio / 3); },
        "stress_ratio");
  }

  void check_drainage(bool drained) {
    const bool swells = has("volumetric_strain") && spread_of(at("volumetric_strain")) > 1e-3;
    const bool presses = has("pore_pressure") && has("q") && spread_of(at("pore_pressure")) > 0.1 * spread_of(at("q"));
    if (drained && presses && !swells)
      throw InputError(
          "its pore pressure changes and its volume does not, but the stage is drained. Give the stage drained = "
          "false.");
    if (!drained && swells && !presses)
      throw InputError("its volume changes, but the stage is undrained. Give the stage drained = true.");
  }

  // Smoothed as the stage's own is, and only while the soil bears a load.
  void take_triaxial_peak(double sense) {
    Values angles = at("friction_angle_deg");
    if (has("p")) {
      const double least = liquefied * first_of(at("p"));
      angles = each([&](double angle, double p) { return p > least ? angle : NAN; }, "friction_angle_deg", "p");
    }
    const Leg leg = advancing(at("axial_strain"), angles, sense);
    if (leg.places.empty()) return;
    curve_.peak_friction_angle_deg =
        std::ranges::max(smoothed(leg.places, leg.values, smoothing_for(leg.places.back())));
  }

  const CurveFile& file_;
  std::optional<bool> dilation_positive_;
  std::vector<std::string>& notes_;
  MeasuredCurve curve_;
};

}  // namespace

double first_of(const std::vector<double>& values) {
  const auto found = std::ranges::find_if(values, [](double value) { return !std::isnan(value); });
  return found == values.end() ? NAN : *found;
}

MeasuredCurve reduce_test(const CurveFile& file, const StageSpec& stage, std::optional<bool> dilation_positive,
                          std::vector<std::string>& notes) {
  Reduction reduction(file, dilation_positive, notes);
  const auto* triaxial = stage.as<TriaxialSpec>();
  MeasuredCurve curve = triaxial != nullptr                ? reduction.triaxial(*triaxial)
                        : stage.as<ShearSpec>() != nullptr ? reduction.shear_box()
                                                           : reduction.oedometer();
  curve.stage = stage.name;
  if (curve.compared.empty()) {
    throw InputError(fmt::format(
        "nothing in it can be compared with the stage. It {} Name the missing columns with `columns`.", file.reading));
  }
  if (spread_of(curve.columns.at(curve.abscissa)) == 0)
    throw InputError(fmt::format("its {} never changes.", curve.abscissa));
  return curve;
}

}  // namespace riprap
