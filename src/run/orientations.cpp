#include "run/orientations.hpp"

#include <algorithm>
#include <array>

namespace riprap {
namespace {

constexpr int bins = 18;

struct Pair {
  Vec3 normal;  // the sum of its points' normal forces
  Vec3 shear;
};

std::vector<Pair> touching_pairs(const World& world) {
  const Bodies& bodies = world.bodies();
  const bool hertz = world.laws().hertz();
  std::vector<Pair> pairs;
  world.for_each_contact([&](const Contact& contact) {
    if (!contact.touches() || !bodies.facts(contact.first).grain || !bodies.facts(contact.second).grain) return;
    if (contact.opens_pair) pairs.emplace_back();
    pairs.back().normal += contact.normal_force(hertz) * contact.normal;
    pairs.back().shear += contact.shear_force(hertz);
  });
  return pairs;
}

}  // namespace

OrientationFile::OrientationFile(const std::filesystem::path& path)
    : file_(path, {"angle_deg", "contacts", "normal_force", "shear_force"}) {}

void OrientationFile::write(const World& world, const std::string& stage) {
  if (last_ == std::pair(world.time(), stage)) return;
  last_ = {world.time(), stage};
  struct Sums {
    double count = 0;
    double normal = 0;
    double shear = 0;
  };
  std::array<Sums, bins> sums{};
  for (const Pair& pair : touching_pairs(world)) {
    const double turns = std::atan2(pair.normal.z, pair.normal.x) / pi + 1;
    Sums& bin = sums[static_cast<std::size_t>(turns * bins) % bins];
    bin.count += 1;
    bin.normal += norm(pair.normal);
    bin.shear += norm(pair.shear);
  }
  for (int bin = 0; bin < bins; ++bin) {
    const auto& [count, normal, shear] = sums[bin];
    const double share = 1 / std::max(count, 1.0);
    file_.append(world.time(), stage, std::array{(bin + 0.5) * 180 / bins, count, share * normal, share * shear});
  }
}

}  // namespace riprap
