#include "dynamics/plain_world.hpp"

#include "dynamics/patch.hpp"
#include "dynamics/rigid_motion.hpp"

namespace riprap {
namespace {

double inverse_mass(const BodyDefinition& body) { return body.motion == Motion::free ? 1 / body.mass : 0; }

}  // namespace

PlainWorld::PlainWorld(LawTable laws, std::vector<BodyDefinition> bodies, const Vec3& gravity)
    : laws_(std::move(laws)), bodies_(std::move(bodies)), gravity_(gravity) {
  for (const BodyDefinition& body : bodies_) {
    momenta_.push_back(rotate(body.orientation, times(body.inertia, rotate(inverse(body.orientation), body.spin))));
  }
  load(0);
}

void PlainWorld::step(double duration, int sweeps) {
  if (laws_.hard()) solve(duration, sweeps);
  move(duration);
  load(duration);
}

void PlainWorld::move(double duration) {
  const double kick = (last_step_ + duration) / 2;
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    BodyDefinition& body = bodies_[index];
    if (body.motion == Motion::free) body.velocity += kick * (gravity_ + forces_[index] / body.mass);
    if (body.motion == Motion::free && !body.spin_locked) {
      momenta_[index] += kick * torques_[index];
      const Vec3 inverse_inertia{1 / body.inertia.x, 1 / body.inertia.y, 1 / body.inertia.z};
      body.spin = spin_over_step(body.orientation, inverse_inertia, momenta_[index], duration);
    }
    body.position += duration * body.velocity;
    body.orientation = turned(body.orientation, duration * body.spin);
  }
  last_step_ = duration;
}

Placed PlainWorld::placed(std::size_t index) const {
  const BodyDefinition& body = bodies_[index];
  return {body.position, body.orientation, body.size, body.shape.get()};
}

void PlainWorld::load(double duration) {
  forces_.assign(bodies_.size(), {});
  torques_.assign(bodies_.size(), {});
  decltype(pairs_) pairs;
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    for (std::size_t j = i + 1; j < bodies_.size(); ++j) {
      if (bodies_[i].motion == Motion::fixed && bodies_[j].motion == Motion::fixed) continue;
      const auto key = goes_first(placed(j), placed(i)) ? std::pair(j, i) : std::pair(i, j);
      const Placed a = placed(key.first);
      const Placed b = placed(key.second);
      const double reach = a.size * (a.shape->bounding_radius() + 0.02) + b.size * b.shape->bounding_radius();
      if (!can_touch(a, b) || (b.shape->kind() != ShapeKind::plane && norm(b.position - a.position) > reach)) continue;
      pairs[key] = touch(key.first, key.second, pairs_[key], duration);
    }
  }
  pairs_ = std::move(pairs);
}

PlainWorld::Pair PlainWorld::touch(std::size_t first, std::size_t second, const Pair& earlier, double duration) {
  const BodyDefinition& a = bodies_[first];
  const BodyDefinition& b = bodies_[second];
  const ShapePair shapes(placed(first), placed(second));
  Pair pair{shapes.search(earlier.manifold, {.reach = 0.01, .precision = 1e-7})};
  const Manifold& manifold = pair.manifold;

  std::vector<NewPoint> sites;
  Landscape<double> landscape;
  landscape.count = manifold.count;
  for (int i = 0; i < manifold.count; ++i) {
    pair.normals[i] = rotate(a.orientation, manifold.points[i].normal);
    sites.push_back({&manifold.points[i], pair.normals[i]});
    landscape.overlap[i] = greater(-manifold.points[i].gap, 0.0);
  }
  double shares[most_points];
  landscape.share_out(
      laws_.hertz(), [&](int i, int j) { return shapes.ridge(manifold.points[i], manifold.points[j]); },
      [&](int i, int j) {
        const ContactPoint& one = manifold.points[i];
        const ContactPoint& other = manifold.points[j];
        return fading_over(span_between(norm(one.position - other.position), one, other),
                           -manifold.points[manifold.deepest()].gap);
      },
      [&](int i, double share) { shares[i] = share; });
  const auto heirs = [&](int i) -> History<double>& { return pair.histories[i]; };
  for (int i = 0; i < earlier.manifold.count; ++i) {
    const Vec3& position = earlier.manifold.points[i].position;
    laws_.hard() ? bequeath_force(position, earlier.normals[i], earlier.histories[i], sites, heirs)
                 : bequeath(position, earlier.normals[i], earlier.histories[i], sites, heirs);
  }

  if (laws_.hard()) return pair;

  const PairLaw law = laws_.law(a.material, b.material, effective_radius(placed(first), placed(second)),
                                effective_mass(inverse_mass(a), inverse_mass(b)));
  for (int i = 0; i < manifold.count; ++i) {
    const Vec3& normal = pair.normals[i];
    const Vec3 first_arm = a.size * rotate(a.orientation, manifold.points[i].position);
    const Vec3 second_arm = first_arm + a.position - b.position;
    const Vec3 shift = duration * (b.velocity + cross(b.spin, second_arm) - a.velocity - cross(a.spin, first_arm));
    const double gap = a.size * manifold.points[i].gap;
    const double twist = duration * dot(a.spin + b.spin, normal) / 2;
    History<double>& history = pair.histories[i];
    history = {twisted(history.sliding, normal, twist), twisted(history.rolling, normal, twist)};

    Losses<double> losses;
    const ContactMotion<double> motion{gap, gap - dot(shift, normal), shift - dot(shift, normal) * normal,
                                       duration > 0 ? 1 / duration : 0};
    const ContactForce<double> force =
        contact_force(laws_.hertz(), law.contact, root(shares[i]), motion, history.sliding, losses);
    const Vec3 couple = rolling_torque(force, law.rolling_friction, law.radius, normal, duration * (b.spin - a.spin),
                                       history.rolling, losses);
    const Vec3 push = force.shear - force.normal * normal;
    forces_[first] += push;
    forces_[second] -= push;
    torques_[first] += cross(first_arm, push) + couple;
    torques_[second] -= cross(second_arm, push) + couple;
  }
  return pair;
}

}  // namespace riprap
