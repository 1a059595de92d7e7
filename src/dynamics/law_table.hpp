#pragma once

#include <vector>

#include "dynamics/law_view.hpp"
#include "dynamics/material.hpp"

namespace riprap {

// The law between any two materials. Walls and grains combine by the same rules.
class LawTable {
 public:
  LawTable(const std::vector<Material>& materials, const ContactSettings& settings);

  [[nodiscard]] PairLaw law(int first, int second, double radius, double mass) const {
    return view().law(first, second, radius, mass);
  }
  [[nodiscard]] LawView view() const { return {unit_laws_, count_, hertz_, hard_, rolls_, grip_}; }

  // The part of their friction that materials have. Preparing a specimen takes some or all of it away.
  void set_grip(double grip) { grip_ = grip; }

  [[nodiscard]] bool hertz() const { return hertz_; }
  [[nodiscard]] bool hard() const { return hard_; }
  [[nodiscard]] bool rolls() const { return rolls_; }
  [[nodiscard]] int materials() const { return count_; }

  // The overlap under a force, and after an impact.
  [[nodiscard]] double overlap_under(double force, const PairLaw& pair) const;
  [[nodiscard]] double overlap_after(double speed, double mass, const PairLaw& pair) const;
  // How long an undamped impact lasts that goes this deep.
  [[nodiscard]] double impact_time(double overlap, double mass, const PairLaw& pair) const;
  // The rate of change of the normal force with overlap.
  [[nodiscard]] double tangent_stiffness(double overlap, double stiffness) const {
    return (hertz_ ? 1.5 : 1.0) * secant_stiffness(hertz_, stiffness, overlap);
  }

 private:
  std::vector<PairLaw> unit_laws_;
  int count_;
  bool hertz_;
  bool hard_;
  bool rolls_ = false;
  double grip_ = 1;
};

}  // namespace riprap
