#pragma once

#include "lab/box.hpp"
#include "lab/laboratory.hpp"

namespace riprap {

// The apparatus "box": six walls, each pair under its own control.
class TriaxialCell final : public Apparatus {
 public:
  TriaxialCell(const BoxSpec& spec, int wall_material) : spec_(spec), wall_material_(wall_material) {}
  [[nodiscard]] std::unique_ptr<Apparatus> copy() const override { return std::make_unique<TriaxialCell>(*this); }

  [[nodiscard]] std::optional<double> wanted_volume() const override;
  void check(std::span<const BodyDefinition> grains) const override;
  void enclose(Laboratory& lab, std::span<const BodyDefinition> grains) override;
  // Compresses a random cloud evenly until it bears the stress. The box's lowest corner ends at the origin.
  void pack(Laboratory& lab, std::vector<BodyDefinition> grains, const Preparation& plan, Random& random,
            const PreparationWatcher& watch) override;
  [[nodiscard]] std::string remark(const World& world) const override;

  void consolidate(Laboratory& lab, double stress, double rate, const StepLimits& limits, double step) override;
  [[nodiscard]] Vec3 stress_error(const World& world, double stress) const override {
    return box_.stress(world) / stress - Vec3{1, 1, 1};
  }

  void zero(const World& world) override { reference_size_ = box_.size(world); }
  [[nodiscard]] Vec3 size(const World& world) const override { return box_.size(world); }
  [[nodiscard]] double volume(const World& world) const override;
  [[nodiscard]] Readout read(const Laboratory& lab) const override;
  [[nodiscard]] Readout blank() const override;

  [[nodiscard]] Box& box() { return box_; }

 private:
  void build(Laboratory& lab, std::span<const BodyDefinition> grains, const Vec3& low, const Vec3& size);
  // Damps the grains' motion about the box's own straining, at a rate in units of the inertial time.
  void calm(Laboratory& lab, double stress, double rate) const;
  // Squeezes until the box strains more slowly than `enough`.
  void squeeze(Laboratory& lab, const Preparation& plan, bool evenly, double enough,
               const std::function<void()>& watch);

  BoxSpec spec_;
  int wall_material_;
  Box box_;
  Vec3 reference_size_;  // at the stage's start
};

}  // namespace riprap
