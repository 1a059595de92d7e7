#include "dynamics/law_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace riprap {
namespace {

// Integrates an impact at unit mass, stiffness and speed, with a force that never pulls.
double restitution_at(double damping, bool hertz) {
  const auto force = [&](double overlap, double speed) {
    // The linear dashpot pushes from the first instant.
    const double secant = hertz ? std::sqrt(std::max(overlap, 0.0)) : 1.0;
    return secant * overlap + damping * std::sqrt(secant) * speed;
  };
  const double step = 2e-3 / (1 + damping / 4);
  double overlap = 0;
  double speed = 1;
  do {
    const double middle_speed = speed - step / 2 * std::max(force(overlap, speed), 0.0);
    speed -= step * std::max(force(overlap + step / 2 * speed, middle_speed), 0.0);
    overlap += step * middle_speed;
  } while (speed > 0 || force(overlap, speed) > 0);
  return -speed;
}

// The usual closed form assumes that the dashpot may pull, and gives too much rebound when it may not.
double damping_for(double restitution, bool hertz) {
  if (restitution >= 1) return 0;
  double low = 0;
  double high = 8;
  for (int round = 0; round < 24; ++round) {
    const double middle = (low + high) / 2;
    (restitution_at(middle, hertz) > restitution ? low : high) = middle;
  }
  return (low + high) / 2;
}

// Hertz's and Mindlin's constants. The linear law takes Mindlin's ratio of tangential to normal stiffness.
LawCoefficients<double> elastic_constants(const Material& a, const Material& b, bool hertz) {
  double normal_compliance = 0;
  double shear_compliance = 0;
  for (const Material* material : {&a, &b}) {
    const double nu = material->poisson_ratio;
    const double modulus = hertz ? material->young_modulus : material->stiffness;
    normal_compliance += (1 - nu * nu) / modulus;
    shear_compliance += 2 * (2 - nu) * (1 + nu) / modulus;
  }
  const double ratio = 4 * normal_compliance / shear_compliance;
  if (hertz)
    return {.stiffness = std::max(a.stiffening, b.stiffening) * 4 / (3 * normal_compliance),
            .shear = std::sqrt(1.5 * ratio)};
  return {.stiffness = 2 / (1 / a.stiffness + 1 / b.stiffness), .shear = std::sqrt(ratio)};
}

}  // namespace

LawTable::LawTable(const std::vector<Material>& materials, const ContactSettings& settings)
    : count_(static_cast<int>(materials.size())),
      hertz_(settings.model == ContactModel::hertz),
      hard_(settings.model == ContactModel::hard) {
  std::map<double, double> dampings;
  for (int first = 0; first < count_; ++first) {
    for (int second = 0; second < count_; ++second) {
      const Material& a = materials[first];
      const Material& b = materials[second];
      PairLaw pair{hard_ ? LawCoefficients<double>{.stiffness = 1} : elastic_constants(a, b, hertz_),
                   std::min(a.rolling_friction, b.rolling_friction), 1, std::min(a.restitution, b.restitution),
                   std::min(a.tangential_restitution, b.tangential_restitution)};
      pair.contact.friction = std::min(a.friction, b.friction);
      double& restitution = pair.restitution;
      for (const PairOverride& given : settings.pairs) {
        if (std::minmax(given.first, given.second) != std::minmax(first, second)) continue;
        pair.contact.friction = given.friction.value_or(pair.contact.friction);
        pair.rolling_friction = given.rolling_friction.value_or(pair.rolling_friction);
        restitution = given.restitution.value_or(restitution);
      }
      if (!dampings.contains(restitution)) dampings[restitution] = hard_ ? 0 : damping_for(restitution, hertz_);
      pair.contact.damping = dampings[restitution];
      rolls_ = rolls_ || pair.rolling_friction > 0;
      unit_laws_.push_back(pair);
    }
  }
}

double LawTable::overlap_under(double force, const PairLaw& pair) const {
  return std::pow(force / pair.contact.stiffness, hertz_ ? 2.0 / 3 : 1.0);
}

double LawTable::overlap_after(double speed, double mass, const PairLaw& pair) const {
  const double energy = mass * speed * speed / 2;
  return std::pow(energy / normal_energy(hertz_, pair.contact.stiffness, 1.0), hertz_ ? 0.4 : 0.5);
}

double LawTable::impact_time(double overlap, double mass, const PairLaw& pair) const {
  return (hertz_ ? 3.29 : pi) * std::sqrt(mass / secant_stiffness(hertz_, pair.contact.stiffness, overlap));
}

}  // namespace riprap
