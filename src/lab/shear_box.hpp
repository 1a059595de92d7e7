#pragma once

#include "lab/laboratory.hpp"

namespace riprap {

// A direct shear box. The lower half and the floor are driven along x. The upper half is held, and the plate rides in
// it under a dead load. The halves are parted once the specimen has been consolidated: until then it lies in the lower.
class ShearBox final : public Apparatus {
 public:
  ShearBox(const ShearBoxSpec& spec, int wall_material) : spec_(spec), wall_material_(wall_material) {}
  [[nodiscard]] std::unique_ptr<Apparatus> copy() const override { return std::make_unique<ShearBox>(*this); }

  [[nodiscard]] std::optional<double> wanted_volume() const override;
  void check(std::span<const BodyDefinition> grains) const override;
  void enclose(Laboratory& lab, std::span<const BodyDefinition> grains, const std::optional<Vec3>& size) override;
  void pack(Laboratory& lab, std::vector<BodyDefinition> grains, const Preparation& plan, Random& random,
            const PreparationWatcher& watch) override;
  [[nodiscard]] std::string outline() const override;
  [[nodiscard]] std::string remark(const World& world) const override;

  void hold(Laboratory& lab, const Holding& holding, const StepLimits& /*limits*/, double /*step*/) override {
    press(lab, holding.stress.z, holding.rate, holding.drag);
  }
  [[nodiscard]] Vec3 stress_error(const World& world, const Vec3& stress) const override {
    return {0, 0, normal_stress(world) / stress.z - 1};
  }
  bool make_ready(Laboratory& lab) override;

  void zero(const World& world) override;
  [[nodiscard]] Vec3 size(const World& world) const override;
  [[nodiscard]] double volume(const World& world) const override { return spec_.outline.area() * height(world); }
  [[nodiscard]] Readout read(const Laboratory& lab) const override;
  [[nodiscard]] Readout blank() const override;
  [[nodiscard]] TriangleMesh drawing(const Laboratory& lab) const override;
  void keep(State& state) override;

  // Loads the plate, and damps the box's freedoms at the rate `drag`.
  void load(World& world, double stress, double drag, double speed_limit) const;
  void drive(World& world, double speed) const { world.carriage(drive_).speed = speed; }

  // Both from the stage's start.
  [[nodiscard]] double displacement(const World& world) const { return world.carriage(drive_).travel - start_.x; }
  [[nodiscard]] double rise(const World& world) const { return height(world) - start_.z; }
  // What the grains exert on the upper half and the plate, over the nominal area.
  [[nodiscard]] double shear_stress(const World& world) const;
  [[nodiscard]] double normal_stress(const World& world) const;
  // The same across the shear plane, where the friction on the upper half adds to it.
  [[nodiscard]] double plane_stress(const World& world) const;

 private:
  struct Gauges;

  void build(Laboratory& lab, std::span<const BodyDefinition> grains, double top);
  void part_halves(Laboratory& lab, double split);
  void press(Laboratory& lab, double stress, double rate, double drag) const;
  [[nodiscard]] double height(const World& world) const;
  [[nodiscard]] double gap_for(double smallest_grain) const { return spec_.gap.value_or(smallest_grain / 2); }
  [[nodiscard]] std::string misplaced_split(double split, double gap, double height) const;
  [[nodiscard]] Readout readout_of(const Gauges& gauges) const;

  ShearBoxSpec spec_;
  int wall_material_;
  BodyId floor_ = 0;
  BodyId lower_ = 0;
  BodyId upper_ = 0;
  BodyId plate_ = 0;
  // The carriages.
  std::size_t drive_ = 0;
  std::size_t along_ = 0;   // the upper half along x,
  std::size_t across_ = 0;  // and along y
  std::size_t lift_ = 0;
  std::array<std::size_t, 2> tilts_{};

  std::optional<double> split_;  // once the halves are parted
  double upper_weight_ = 0;      // of the grains above the split
  Vec3 start_;                   // of the stage: the lower half's travel, the upper's sideways, and the height
};

// The thickness that a shear box's displacement is divided by to give a strain.
inline double shear_band(const Specimen& specimen) { return 10 * specimen.inertial_diameter; }

}  // namespace riprap
