#pragma once

#include "lab/laboratory.hpp"

namespace riprap {

// The apparatus "open-cylinder": a tube without ends, which stands on a floor of the grains' own material.
class OpenCylinder final : public Apparatus {
 public:
  OpenCylinder(const OpenCylinderSpec& spec, int wall_material)
      : diameter_(spec.diameter.value_or(0)), wall_material_(wall_material) {}
  [[nodiscard]] std::unique_ptr<Apparatus> copy() const override { return std::make_unique<OpenCylinder>(*this); }

  [[nodiscard]] std::optional<double> wanted_volume() const override { return std::nullopt; }
  void check(std::span<const BodyDefinition> /*grains*/) const override {}
  void enclose(Laboratory& lab, std::span<const BodyDefinition> grains, const std::optional<Vec3>& size) override;
  void pack(Laboratory& lab, std::vector<BodyDefinition> grains, const Preparation& plan, Random& random,
            const PreparationWatcher& watch) override;
  [[nodiscard]] std::string outline() const override { return "an open cylinder"; }
  [[nodiscard]] std::string remark(const World& /*world*/) const override { return {}; }

  // It holds no stress.
  void hold(Laboratory& /*lab*/, const Holding& /*holding*/, const StepLimits& /*limits*/, double /*step*/) override {}
  [[nodiscard]] Vec3 stress_error(const World& /*world*/, const Vec3& /*stress*/) const override { return {}; }

  void zero(const World& /*world*/) override {}
  // Both are those of the bed as it was poured.
  [[nodiscard]] Vec3 size(const World& /*world*/) const override { return {diameter_, diameter_, height_}; }
  [[nodiscard]] double volume(const World& /*world*/) const override { return plan().area() * height_; }
  [[nodiscard]] Readout read(const Laboratory& lab) const override;
  [[nodiscard]] Readout blank() const override;
  [[nodiscard]] TriangleMesh drawing(const Laboratory& lab) const override;
  void keep(State& state) override;

  void raise(World& world, double speed) const { world.drive(tube_, {0, 0, speed}); }
  [[nodiscard]] double lift(const World& world) const {
    return world.roster().position(world.roster().index_of(tube_)).z;
  }
  // The stress at the bottom of the bed.
  [[nodiscard]] double burden(const Specimen& specimen, double gravity) const {
    return gravity * specimen.density * std::max(specimen.solid_volume / plan().area(), specimen.mean_diameter);
  }

 private:
  [[nodiscard]] Outline plan() const { return {diameter_, diameter_, true}; }

  double diameter_;
  int wall_material_;
  double height_ = 0;
  BodyId tube_ = 0;
};

}  // namespace riprap
