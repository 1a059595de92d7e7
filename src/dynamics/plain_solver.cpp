#include "dynamics/hard_law.hpp"
#include "dynamics/plain_world.hpp"
#include "dynamics/rigid_motion.hpp"

namespace riprap {
namespace {

struct PlainContact {
  std::size_t first;
  std::size_t second;
  ContactFrame<double> frame;
  ContactMass<double> mass;
  Vec3 aim;
  PairLaw law;
  History<double>* force;
};

Vec3 inverse_inertia(const BodyDefinition& body) {
  if (body.motion != Motion::free || body.spin_locked) return {};
  return {1 / body.inertia.x, 1 / body.inertia.y, 1 / body.inertia.z};
}

Mobility<double> mobility_of(const BodyDefinition& body) {
  const auto turn = [&](const Vec3& torque) {
    return rotate(body.orientation, times(inverse_inertia(body), rotate(inverse(body.orientation), torque)));
  };
  const Mat3 m{turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
  return {body.motion == Motion::free ? 1 / body.mass : 0, {m.x.x, m.y.y, m.z.z}, {m.y.z, m.z.x, m.x.y}};
}

}  // namespace

void PlainWorld::solve(double duration, int sweeps) {
  const double kick = (last_step_ + duration) / 2;
  const double push = kick * duration;
  std::vector<Mobility<double>> mobilities;
  std::vector<Twist<double>> motions;
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const BodyDefinition& body = bodies_[index];
    mobilities.push_back(mobility_of(body));
    const bool turns = inverse_inertia(body) != Vec3{};
    motions.push_back(
        {duration * body.velocity,
         duration *
             (turns ? spin_over_step(body.orientation, inverse_inertia(body), momenta_[index], duration) : body.spin)});
  }

  std::vector<PlainContact> contacts;
  for (auto& [key, pair] : pairs_) {
    const auto [first, second] = key;
    const BodyDefinition& a = bodies_[first];
    const PairLaw law =
        laws_.law(a.material, bodies_[second].material, effective_radius(placed(first), placed(second)), 0);
    for (int i = 0; i < pair.manifold.count; ++i) {
      const Vec3 arm = a.size * rotate(a.orientation, pair.manifold.points[i].position);
      const ContactFrame<double> frame{pair.normals[i], arm, arm + a.position - bodies_[second].position};
      const Vec3 aim =
          aim_of(frame.normal, a.size * pair.manifold.points[i].gap, frame.relative(motions[first], motions[second]),
                 {law.restitution, law.tangential_restitution}, 0.0, 0.0);
      contacts.push_back({first, second, frame, contact_mass(frame, mobilities[first], mobilities[second]), aim, law,
                          &pair.histories[i]});
    }
  }

  const auto apply = [&](std::size_t body, const Vec3& force, const Vec3& arm, const Vec3& couple) {
    const Vec3 torque = cross(arm, force) + couple;
    forces_[body] += force;
    torques_[body] += torque;
    motions[body].linear += (push * mobilities[body].linear) * force;
    motions[body].angular += push * mobilities[body].turn(torque);
  };
  const auto apply_to_both = [&](const PlainContact& contact, const Vec3& force, const Vec3& couple) {
    apply(contact.first, -force, contact.frame.first_arm, -couple);
    apply(contact.second, force, contact.frame.second_arm, couple);
  };
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    if (bodies_[index].motion == Motion::free) motions[index].linear += push * gravity_;
  }
  for (const PlainContact& c : contacts)
    apply_to_both(c, c.force->pressing * c.frame.normal - c.force->sliding, -c.force->rolling);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const PlainContact& c : contacts) {
      const Vec3 miss = c.frame.relative(motions[c.first], motions[c.second]) - c.aim;
      apply_to_both(
          c, relax(c.frame.normal, c.mass, c.law.contact.friction, 1 / push, miss, c.force->pressing, c.force->sliding),
          {});
      const double limit = c.law.rolling_friction * c.law.radius * c.force->pressing;
      const Vec3 turn = motions[c.second].angular - motions[c.first].angular;
      apply_to_both(c, {}, relax_rolling(c.frame.normal, c.mass.rolling, limit, 1 / push, turn, c.force->rolling));
    }
  }
}

}  // namespace riprap
