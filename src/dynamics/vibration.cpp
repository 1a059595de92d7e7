#include "dynamics/vibration.hpp"

#include <algorithm>

namespace riprap {
namespace {

using Mat3f = Matrix3<float>;
// Rows are padded to whole registers.
struct Six {
  float rows[6][8];
};

RIPRAP_PORTABLE void add_outer(Mat3f& sum, const Vec3f& left, const Vec3f& right, float diagonal) {
  sum.x += left.x * right + Vec3f{diagonal, 0, 0};
  sum.y += left.y * right + Vec3f{0, diagonal, 0};
  sum.z += left.z * right + Vec3f{0, 0, diagonal};
}

float trace(const Mat3f& m) { return m.x.x + m.y.y + m.z.z; }
float squares(const Mat3f& m, float scale) { return norm2(scale * m.x) + norm2(scale * m.y) + norm2(scale * m.z); }

RIPRAP_PORTABLE Six squared(const Six& a) {
  Six result{};
  for (int i = 0; i < 6; ++i) {
    for (int k = 0; k < 6; ++k) {
      for (int j = 0; j < 8; ++j) result.rows[i][j] += a.rows[i][k] * a.rows[k][j];
    }
  }
  return result;
}

// The sixteenth root of the sum of the eigenvalues' sixteenth powers. The trace must be one.
RIPRAP_PORTABLE float largest_eigenvalue(const Six& a) {
  float sum = 0;
  const Six power = squared(squared(squared(a)));
  for (const auto& row : power.rows) {
    for (const float entry : row) sum += entry * entry;
  }
  return root(root(root(root(sum))));
}

}  // namespace

RIPRAP_OUTLINE void Suspension::add(const Vec3f& arm, const Vec3f& normal, const Springs& springs) {
  // A shear spring in every direction, and the rest of the normal one.
  const float rest = springs.normal - springs.shear;
  const Vec3f lever = cross(arm, normal);
  const Vec3f s = springs.shear * arm;
  add_outer(translation_, rest * normal, normal, springs.shear);
  add_outer(coupling_, rest * lever, normal, 0);
  coupling_.x += Vec3f{0, -s.z, s.y};
  coupling_.y += Vec3f{s.z, 0, -s.x};
  coupling_.z += Vec3f{-s.y, s.x, 0};
  add_outer(rotation_, rest * lever, lever, dot(s, arm));
  add_outer(rotation_, -s, arm, 0);
  if (springs.rolling > 0) add_outer(rotation_, -springs.rolling * normal, normal, springs.rolling);
  stiffness_ += springs.normal + 7 * springs.shear;
  viscosity_ += springs.normal_viscosity + 7 * springs.shear_viscosity;
}

void Suspension::operator+=(const Suspension& other) {
  for (const auto member : {&Suspension::translation_, &Suspension::coupling_, &Suspension::rotation_}) {
    (this->*member).x += (other.*member).x;
    (this->*member).y += (other.*member).y;
    (this->*member).z += (other.*member).z;
  }
  stiffness_ += other.stiffness_;
  viscosity_ += other.viscosity_;
}

RIPRAP_OUTLINE Vibration Suspension::fastest(const Quat& orientation, const Vec3f& agility) const {
  const Mat3f back = to_matrix(cast<float>(inverse(orientation)));
  const Vec3f turns[3] = {agility.x * back.x, agility.y * back.y, agility.z * back.z};
  const Vec3f pushes[3] = {translation_.x, translation_.y, translation_.z};
  Six a{};
  float sum = 0;
  for (int i = 0; i < 3; ++i) {
    const Vec3f coupled = transposed_times(coupling_, turns[i]);
    const Vec3f torque = rotation_ * turns[i];
    for (int j = 0; j < 3; ++j) {
      a.rows[i][j] = pushes[i][j];
      a.rows[i + 3][j] = a.rows[j][i + 3] = coupled[j];
      a.rows[i + 3][j + 3] = dot(torque, turns[j]);
    }
    sum += a.rows[i][i] + a.rows[i + 3][i + 3];
  }
  for (auto& row : a.rows) {
    for (float& entry : row) entry *= 1 / sum;
  }
  return {sum * largest_eigenvalue(a), viscosity_ / stiffness_};
}

Vibration Suspension::at_most(const Vec3f& agility) const {
  const float most = std::max({agility.x, agility.y, agility.z});
  const float scale = 1 / trace(translation_);
  const float sum =
      squares(translation_, scale) + 2 * squares(coupling_, scale * most) + squares(rotation_, scale * most * most);
  return {root(sum) / scale, viscosity_ / stiffness_};
}

}  // namespace riprap
