#pragma once

#include "dynamics/contact.hpp"
#include "dynamics/pair_rules.hpp"

namespace riprap {

// Turns laws and histories from SI into internal units and back.
class Conversion {
 public:
  Conversion() = default;
  Conversion(const LawView& laws, const Units& units)
      : laws_(laws),
        units_(units),
        stiffness_(laws.hard ? 1 : units.force / units.length / (laws.hertz ? root(units.length) : 1.0)),
        damping_(root(units.force / units.length)),
        sliding_(laws.hard ? units.force : root(units.energy())),
        rolling_(laws.hard ? units.energy() : sliding_) {}

  [[nodiscard]] RIPRAP_INLINE const LawView& laws() const { return laws_; }
  [[nodiscard]] RIPRAP_INLINE const Units& units() const { return units_; }

  // In internal units.
  [[nodiscard]] RIPRAP_PORTABLE PairLaw law_between(const BodyFacts& first, const Placed& a, const BodyFacts& second,
                                                    const Placed& b) const {
    PairLaw law = laws_.law(first.material, second.material, effective_radius(a, b),
                            effective_mass(first.inverse_mass, second.inverse_mass));
    law.contact.stiffness /= stiffness_;
    law.contact.damping /= damping_;
    law.radius /= units_.length;
    return law;
  }
  [[nodiscard]] RIPRAP_INLINE LawCoefficients<double> in_si(const LawCoefficients<float>& law) const {
    return {stiffness_ * law.stiffness, damping_ * law.damping, law.shear, law.friction};
  }
  [[nodiscard]] RIPRAP_INLINE History<double> in_si(const History<float>& history) const {
    return {sliding_ * cast<double>(history.sliding), rolling_ * cast<double>(history.rolling),
            units_.force * history.pressing};
  }
  [[nodiscard]] RIPRAP_INLINE History<float> inside(const History<double>& history) const {
    return {cast<float>(history.sliding / sliding_), cast<float>(history.rolling / rolling_),
            static_cast<float>(history.pressing / units_.force)};
  }

 private:
  LawView laws_;
  Units units_;
  double stiffness_ = 1;
  double damping_ = 1;
  double sliding_ = 1;
  double rolling_ = 1;
};

}  // namespace riprap
