#include "lab/membrane.hpp"

#include <algorithm>

namespace riprap {
namespace {

// Of the spheres, over their diameter. No hole opens between three until they are 8% farther apart.
constexpr double spacing = 0.8;
// The force that takes a node one spacing from the mean of its neighbours, over the pressure's on it.
constexpr double smoothness = 5;
constexpr double end_grip = 10;  // the same for a node of an end ring, from its platen

}  // namespace

Membrane::Membrane(Laboratory& lab, const Vec3& centre, double diameter, double height, int material)
    : first_(lab.world.roster().count()), centre_(centre), height_(height) {
  const Specimen& specimen = lab.specimen;
  const double size = std::min(0.8 * specimen.mean_diameter, 2 * specimen.smallest_diameter);
  radius_ = 1.005 * diameter / 2 + size / 2;
  around_ = static_cast<int>(std::ceil(2 * pi * radius_ / (spacing * size)));
  rings_ = 1 + static_cast<int>(std::ceil(height / (std::sqrt(0.75) * spacing * size)));
  link();
  for (const Node& node : nodes_) {
    BodyDefinition sphere{.size = size,
                          .material = material,
                          .position = node.rest,
                          .spin_locked = true,
                          .confines = true,
                          .name = "the membrane"};
    // As heavy as a mean grain, it does not shorten the step.
    lab.world.add(sphere.fill(specimen.density * std::pow(specimen.mean_diameter / size, 3)));
    places_.push_back(node.rest);
  }
  volume_ = measure(places_, areas_);
}

void Membrane::link() {
  nodes_.clear();
  triangles_.clear();
  const auto at = [&](int ring, int place) { return ring * around_ + (place + around_) % around_; };
  for (int ring = 0; ring < rings_; ++ring) {
    const int ahead = ring % 2;  // odd rings are turned by half a spacing
    for (int i = 0; i < around_; ++i) {
      const double angle = 2 * pi * (i + 0.5 * ahead) / around_;
      const Vec3 offset{radius_ * std::cos(angle), radius_ * std::sin(angle), height_ * (ring / (rings_ - 1.0) - 0.5)};
      const int end = ring == 0 || ring == rings_ - 1 ? 0 : 1;
      const int back = end == 0 ? i - 1 : i + ahead - 1;
      const int on = end == 0 ? i + 1 : i + ahead;
      nodes_.push_back({centre_ + offset,
                        {at(ring, i - 1), at(ring, i + 1), at(ring - end, back), at(ring - end, on),
                         at(ring + end, back), at(ring + end, on)}});
      if (ring == rings_ - 1) continue;
      triangles_.push_back({at(ring, i), at(ring, i + 1), at(ring + 1, i + ahead)});
      triangles_.push_back({at(ring, i), at(ring + 1, i + ahead), at(ring + 1, i + ahead - 1)});
    }
  }
}

double Membrane::measure(const std::vector<Vec3>& places, std::vector<Vec3>& areas) const {
  areas.assign(places.size(), {});
  for (const auto& [a, b, c] : triangles_) {
    const Vec3 third = cross(places[b] - places[a], places[c] - places[a]) / 6;
    for (const std::int32_t corner : {a, b, c}) areas[corner] += third;
  }
  // By the divergence of a field that is level, so that nothing passes through the platens.
  double volume = 0;
  for (std::size_t node = 0; node < places.size(); ++node) {
    volume += dot(times(places[node] - centre_, {0.5, 0.5, 0}), areas[node]);
  }
  return volume;
}

void Membrane::inflate(World& world, double pressure, double height, double strain_rate) {
  const Bodies& bodies = world.roster();
  const std::uint32_t first = bodies.index_of(first_);
  const double mass = 1 / bodies.facts(first).inverse_mass;
  const double stiffness = smoothness * pressure * 2 * pi * radius_ / around_;
  const double lag =
      stiffness > 0 ? std::sqrt(mass / stiffness) : 0;  // of its dashpots, which about damp a wrinkle critically
  places_.resize(count());
  strays_.resize(count());
  for (int node = 0; node < count(); ++node) {
    places_[node] = bodies.position(first + node);
    strays_[node] = places_[node] - nodes_[node].rest + lag * bodies.velocity(first + node);
  }
  volume_ = measure(places_, areas_);

  // The energy is the square of how far each node has strayed from the mean of its neighbours.
  forces_.assign(count(), {});
  for (int node = 0; node < count(); ++node) {
    Vec3 wrinkle = 6 * strays_[node];
    for (const int other : nodes_[node].neighbours) wrinkle -= strays_[other];
    const Vec3 pull = (stiffness / 36) * wrinkle;
    forces_[node] -= 6 * pull;
    for (const int other : nodes_[node].neighbours) forces_[other] += pull;
  }
  // Its wrinkles draw it in a little, and the pressure is lowered by as much.
  for (int node = 0; node < count(); ++node) {
    pressure += dot(forces_[node], times(places_[node] - centre_, {1, 1, 0})) / (2 * volume_);
  }
  for (int node = 0; node < count(); ++node) {
    Vec3 force = forces_[node] - pressure * areas_[node] - mass * world.gravity();
    if (node < around_ || node >= count() - around_) {
      const double platen = (node < around_ ? -0.5 : 0.5) * (height * (1 - lag * strain_rate) - height_);
      force.z += end_grip * stiffness * (platen - strays_[node].z);
    }
    world.push(first_ + node, force);
  }
}

Vec3 Membrane::virial(const World& world) const {
  const std::uint32_t first = world.roster().index_of(first_);
  Vec3 sum;
  for (int node = 0; node < count(); ++node) {
    sum += times(world.force_on_named(first_ + node), world.roster().position(first + node) - centre_);
  }
  return sum;
}

TriangleMesh Membrane::mesh(const World& world) const {
  TriangleMesh result{{}, triangles_};
  const std::uint32_t first = world.roster().index_of(first_);
  for (int node = 0; node < count(); ++node) result.vertices.push_back(world.roster().position(first + node));
  return result;
}

std::int64_t Membrane::leaks(const World& world) const {
  const std::vector<Vec3> places = mesh(world).vertices;
  std::vector<Vec3> areas;
  measure(places, areas);
  const auto from_axis = [&](const Vec3& place) { return norm2(times(place - centre_, {1, 1, 0})); };
  const double narrowest = from_axis(std::ranges::min(places, {}, from_axis));
  const Bodies& bodies = world.bodies();
  std::int64_t leaked = 0;
  bodies.for_own_grains([&](std::uint32_t body) {
    const Vec3 at = bodies.position(body);
    if (from_axis(at) < narrowest) return;
    const auto nearest = std::ranges::min_element(places, {}, [&](const Vec3& place) { return norm2(place - at); });
    leaked += dot(at - *nearest, areas[nearest - places.begin()]) > 0 ? 1 : 0;
  });
  return total_over_ranks(leaked);
}

void Membrane::keep(State& state) {
  state("first", first_);
  state("around", around_);
  state("rings", rings_);
  state("centre", centre_);
  state("radius", radius_);
  state("height", height_);
  state("volume", volume_);
  if (state.loading()) link();
}

}  // namespace riprap
