#include "lab/preparation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "lab/densifying.hpp"

namespace riprap {
namespace {

// How far from its target a void ratio may end.
constexpr double near_enough = 0.005;

Laboratory packed(const LawTable& laws, const OwnedApparatus& empty, Preparation plan, SpecimenState state,
                  std::int64_t count, const PreparationWatcher& watch) {
  plan.state = state;
  Random random(plan.seed, own_rank());
  std::vector<BodyDefinition> grains = plan.stock.make(count, random);
  Laboratory lab{World(laws, plan.device), Specimen(grains), empty};
  for (const GrainStock::Component& component : plan.stock.components) {
    for (const GrainStock::Kind& kind : component.kinds) lab.world.admit({&kind.shape, 1});
  }
  lab.world.set_grip(state == SpecimenState::dense ? 0 : 1);
  lab.apparatus->pack(lab, std::move(grains), plan, random, watch);
  return lab;
}

// A loose specimen is made denser until it is there. The dense one is packed only where its void ratio is needed.
Laboratory packed_to_target(const LawTable& laws, const OwnedApparatus& empty, const Preparation& plan,
                            std::int64_t count, const PreparationWatcher& watch) {
  const auto part = [&](double from, double to) {
    return [&watch, from, to](const Laboratory& lab, double done) { watch(lab, std::lerp(from, to, done)); };
  };
  std::optional<Laboratory> dense;
  const auto densest = [&] {
    if (!dense) dense.emplace(packed(laws, empty, plan, SpecimenState::dense, count, part(0.3, 0.6)));
    return dense->void_ratio();
  };
  Laboratory lab = packed(laws, empty, plan, SpecimenState::loose, count, part(0, 0.3));
  const double loosest = lab.void_ratio();
  const double target =
      plan.relative_density ? std::lerp(loosest, densest(), *plan.relative_density) : plan.void_ratio.value_or(0);
  if (plan.relative_density != 1.0) densify(lab, plan, target, part(0.6, 1));
  const double reached = lab.void_ratio();
  double least = reached;
  if (std::abs(reached - target) > near_enough && std::abs(densest() - target) < std::abs(reached - target)) {
    std::swap(lab, *dense);
    least = lab.void_ratio();
  } else if (dense) {
    least = densest();
  }
  if (std::abs(lab.void_ratio() - target) > near_enough) {
    const bool within = target < loosest && target > std::min(least, reached);
    throw RunError(
        within ? fmt::format("A void ratio of {:.3f} was missed: the specimen slumped to {:.3f}. Use more grains.",
                             target, reached)
               : fmt::format("A void ratio of {:.3f} cannot be reached: these grains pack to between {:.3f} and {:.3f} "
                             "in this apparatus. Choose one in that range, or give relative_density.",
                             target, std::min(least, reached), loosest));
  }
  lab.specimen.greatest_void_ratio = loosest;
  if (dense) lab.specimen.least_void_ratio = least;
  return lab;
}

Laboratory prepare_count(const LawTable& laws, const OwnedApparatus& empty, const Preparation& plan, std::int64_t count,
                         const PreparationWatcher& watch) {
  Laboratory lab = plan.void_ratio || plan.relative_density ? packed_to_target(laws, empty, plan, count, watch)
                                                            : packed(laws, empty, plan, plan.state, count, watch);
  lab.apparatus->shift_home(lab.world);
  lab.world.set_grip(1);
  lab.world.set_drag({});
  lab.world.assemble();
  lab.world.open_books();
  return lab;
}

}  // namespace

std::int64_t Preparation::expected_count() const {
  if (count) return *count;
  const double grains =
      volume.value_or(0) * (void_ratio ? 1 / (1 + *void_ratio) : usual_solid_fraction()) / stock.mean_volume();
  return static_cast<std::int64_t>(std::clamp(grains, 1.0, 1e15));
}

Laboratory prepare(const LawTable& laws, const OwnedApparatus& empty, const Preparation& preparation,
                   const PreparationWatcher& watch) {
  std::int64_t count = preparation.expected_count();
  // How many grains fill a volume is known only once they have been packed.
  std::set<std::int64_t> tried;
  for (int attempt = 0;; ++attempt) {
    Laboratory lab = prepare_count(laws, empty, preparation, count, watch);
    if (!preparation.volume) return lab;
    const double filled = lab.apparatus->volume(lab.world) / *preparation.volume;
    // A few grains pack differently each time, and cost little.
    if (std::abs(filled - 1) < 0.01 || attempt >= (count < 2000 ? 11 : 3)) return lab;
    tried.insert(count);
    count = std::max<std::int64_t>(1, std::llround(static_cast<double>(count) / filled));
    // The same count would pack the same way, and the tries would go round in a circle.
    while (tried.contains(count)) ++count;
  }
}

Laboratory enclose(const LawTable& laws, const OwnedApparatus& empty, std::span<const BodyDefinition> grains,
                   const std::optional<Vec3>& size, std::span<const SharedShape> shapes, const Device* device) {
  Laboratory lab{World(laws, device), Specimen(grains), empty};
  lab.world.admit(shapes);
  lab.apparatus->enclose(lab, grains, size);
  return lab;
}

}  // namespace riprap
