#pragma once

#include "core/span.hpp"
#include "dynamics/contact_law.hpp"

namespace riprap {

struct PairLaw {
  LawCoefficients<double> contact;
  double rolling_friction = 0;
  double radius = 0;       // effective
  double restitution = 0;  // these two for hard contact
  double tangential_restitution = 0;
};

// A table of laws, as a GPU can read it. It owns nothing.
struct LawView {
  Span<PairLaw> unit_laws;  // at unit radius and mass
  int materials = 0;
  bool hertz = false;
  bool hard = false;
  bool rolls = false;
  double grip = 1;

  // `radius` and `mass` are the pair's effective ones. With no mass there is no damping.
  [[nodiscard]] RIPRAP_PORTABLE PairLaw law(int first, int second, double radius, double mass) const {
    PairLaw pair = unit_laws[static_cast<std::size_t>(first) * materials + second];
    pair.radius = radius;
    if (hertz) pair.contact.stiffness *= root(radius);
    pair.contact.damping *= root(mass);
    pair.contact.friction *= grip;
    pair.rolling_friction *= grip;
    return pair;
  }
};

}  // namespace riprap
