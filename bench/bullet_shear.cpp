// Shears a bed of convex grains in Bullet, for `make bench`. bullet.py writes the input, in millimetres, grams and
// seconds, since Bullet's tolerances suit bodies of about unit size.

#include <LinearMath/btConvexHullComputer.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <memory>
#include <vector>

namespace {

constexpr int sweeps = 70;

struct Test {
  btVector3 size;  // the floor's middle is the origin
  btScalar split = 0, gap = 0, friction = 0, wall_friction = 0, gravity = 0;
  btScalar load = 0, plate_mass = 0, speed = 0, margin = 0, step = 0;
  int settling_steps = 0, shearing_steps = 0, grains = 0;
};

std::istream& operator>>(std::istream& in, btVector3& vector) {
  btScalar x = 0, y = 0, z = 0;
  in >> x >> y >> z;
  vector = {x, y, z};
  return in;
}

std::istream& operator>>(std::istream& in, Test& test) {
  return in >> test.size >> test.split >> test.gap >> test.friction >> test.wall_friction >> test.gravity >>
         test.load >> test.plate_mass >> test.speed >> test.margin >> test.step >> test.settling_steps >>
         test.shearing_steps >> test.grains;
}

class ShearBox {
 public:
  explicit ShearBox(const Test& test) : test_(test) {
    world_.setGravity({0, 0, -test.gravity});
    btContactSolverInfo& solver = world_.getSolverInfo();
    solver.m_numIterations = sweeps;
    // This halves the penetration. A second friction direction would be truer, but is slower and deeper.
    solver.m_warmstartingFactor = 1;

    const btVector3 half = test.size / 2;
    const btScalar thick = half.z();
    lower_ = add_walls(-thick, test.split - test.gap / 2);
    lower_.push_back(add_block({0, 0, -thick / 2}, {half.x(), half.y(), thick / 2}, 0));
    for (btRigidBody* part : lower_) part->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    upper_ = add_walls(test.split + test.gap / 2, test.size.z() + thick);
    plate_ = add_block({0, 0, test.size.z() + thick / 2}, {half.x(), half.y(), thick / 2}, test.plate_mass);
    plate_->setLinearFactor({0, 0, 1});
    plate_->setAngularFactor({0, 0, 0});
    plate_->setGravity({0, 0, -test.load / test.plate_mass});
  }

  // Reads the mass, the principal inertia, the centre, the principal axes and the corners along those axes.
  void add_grain(std::istream& in) {
    btScalar mass = 0;
    btVector3 inertia, centre;
    btMatrix3x3 axes;
    int count = 0;
    in >> mass >> inertia >> centre >> axes[0] >> axes[1] >> axes[2] >> count;
    std::vector<btVector3> corners(count);
    for (btVector3& corner : corners) in >> corner;
    // Bullet adds its margin outside a hull, so the faces are first moved in by as much.
    btConvexHullComputer core;
    const btScalar margin = core.compute(corners.front(), sizeof(btVector3), count, test_.margin, 0.25);
    auto hull = std::make_unique<btConvexHullShape>(core.vertices[0], core.vertices.size());
    hull->setMargin(margin);
    hull->recalcLocalAabb();
    // Bullet multiplies the coefficients of the two bodies.
    add(std::move(hull), btTransform(axes, centre), mass, inertia, std::sqrt(test_.friction), false);
  }

  void step(btScalar speed) {
    for (btRigidBody* part : lower_) part->translate({speed * test_.step, 0, 0});
    world_.stepSimulation(test_.step, 0);
  }

  // The mean and largest penetration of the loaded points, the stress ratio, and the plate's rise.
  void print_sample() const {
    double sum = 0, largest = 0, shear = 0;
    int loaded = 0;
    for (int index = 0; index < dispatcher_.getNumManifolds(); ++index) {
      const btPersistentManifold& pair = *dispatcher_.getManifoldByIndexInternal(index);
      const int side = on_upper_half(pair.getBody0()) - on_upper_half(pair.getBody1());
      for (int number = 0; number < pair.getNumContacts(); ++number) {
        const btManifoldPoint& point = pair.getContactPoint(number);
        if (point.m_appliedImpulse <= 0) continue;
        const double depth = std::max<double>(0, -point.getDistance());
        sum += depth;
        largest = std::max(largest, depth);
        ++loaded;
        shear += side * (point.m_appliedImpulse * point.m_normalWorldOnB.x() +
                         point.m_appliedImpulseLateral1 * point.m_lateralFrictionDir1.x() +
                         point.m_appliedImpulseLateral2 * point.m_lateralFrictionDir2.x());
      }
    }
    std::cout << sum / std::max(loaded, 1) << ' ' << largest << ' ' << shear / (test_.load * test_.step) << ' '
              << plate_->getCenterOfMassPosition().z() - 1.25 * test_.size.z() << '\n';
  }

 private:
  btRigidBody* add(std::unique_ptr<btCollisionShape> shape, const btTransform& pose, btScalar mass,
                   const btVector3& inertia, btScalar friction, bool apparatus) {
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape.get(), inertia);
    info.m_startWorldTransform = pose;
    info.m_friction = friction;
    shapes_.push_back(std::move(shape));
    btRigidBody* body = bodies_.emplace_back(std::make_unique<btRigidBody>(info)).get();
    // The apparatus meets only grains.
    world_.addRigidBody(body, apparatus ? 2 : 1, apparatus ? 1 : 3);
    body->forceActivationState(DISABLE_DEACTIVATION);
    return body;
  }

  btRigidBody* add_block(const btVector3& centre, const btVector3& half, btScalar mass) {
    auto block = std::make_unique<btBoxShape>(half);
    btVector3 inertia;
    block->calculateLocalInertia(mass, inertia);
    const btTransform pose(btQuaternion::getIdentity(), centre);
    return add(std::move(block), pose, mass, inertia, test_.wall_friction / std::sqrt(test_.friction), true);
  }

  // Thick, so that their ends are the rims.
  std::vector<btRigidBody*> add_walls(btScalar bottom, btScalar top) {
    const btScalar x = test_.size.x() / 2, y = test_.size.y() / 2, middle = (bottom + top) / 2, z = (top - bottom) / 2;
    std::vector<btRigidBody*> walls;
    for (const btScalar side : {-1.25F, 1.25F}) {
      walls.push_back(add_block({side * x, 0, middle}, {x / 4, 1.5F * y, z}, 0));
      walls.push_back(add_block({0, side * y, middle}, {x, y / 4, z}, 0));
    }
    return walls;
  }

  int on_upper_half(const btCollisionObject* body) const {
    return body == plate_ || std::ranges::count(upper_, body) > 0 ? 1 : 0;
  }

  Test test_;
  // The world refers to all of these until it is destroyed.
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
  std::vector<btRigidBody*> lower_, upper_;
  btRigidBody* plate_ = nullptr;
};

}  // namespace

// Prints Bullet's version, a sample for each step of shear, and the seconds that those steps took.
int main() {
  Test test;
  std::cin >> test;
  ShearBox box(test);
  for (int grain = 0; grain < test.grains && std::cin; ++grain) box.add_grain(std::cin);
  if (!std::cin) {
    std::cerr << "The bed on the standard input is cut short.\n";
    return 2;
  }
  std::cout << btGetVersion() << '\n';
  for (int step = 0; step < test.settling_steps; ++step) box.step(0);
  std::chrono::duration<double> spent{};
  for (int step = 0; step < test.shearing_steps; ++step) {
    const auto start = std::chrono::steady_clock::now();
    box.step(test.speed);
    spent += std::chrono::steady_clock::now() - start;
    box.print_sample();
  }
  std::cout << spent.count() << '\n';
}
