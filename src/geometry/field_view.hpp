#pragma once

#include <cstring>

#include "core/quad.hpp"
#include "core/rotation.hpp"

namespace riprap {

RIPRAP_INLINE void ask_for([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

// A field's value with its first and second derivatives.
struct Jet {
  float value = 0;
  Vec3f gradient;
  Matrix3<float> hessian;
};

// A signed distance, read as a tricubic B-spline through coefficients on a grid. It owns nothing.
struct FieldView {
  const float* coefficients = nullptr;
  int row = 0;    // coefficients along x
  int layer = 0;  // in a plane of constant z
  Vec3f origin;
  Vec3f last;  // the largest grid coordinates at which the spline has all its coefficients
  float cell = 0;
  float per_cell = 0;
  bool sharp = false;  // its corners may reach deep between another solid's samples

  // Trilinear, so good to a fraction of a cell. Outside the grid it is a lower bound.
  [[nodiscard]] RIPRAP_INLINE float estimate(const Vec3f& p) const {
    const Place at = locate(p);
    const float* c = at.corner + 1 + row + layer;
    const Quad low{c[0], c[1], c[row], c[row + 1]};
    const Quad high{c[layer], c[layer + 1], c[layer + row], c[layer + row + 1]};
    const Quad face = (1 - at.part.z) * low + at.part.z * high;
    const float front = face[0] + at.part.x * (face[1] - face[0]);
    const float back = face[2] + at.part.x * (face[3] - face[2]);
    return extended(front + at.part.y * (back - front), at);
  }

  // Asks the cache for what `value` or `jet` will read. Many such requests overlap, where the reads themselves wait.
  RIPRAP_INLINE void prefetch(const Vec3f& p) const {
    const float* corner = locate(p).corner;
    for (int k = 0; k < 4; ++k) {
      for (int j = 0; j < 4; ++j) ask_for(corner + offset(k, layer) + offset(j, row) + 1);
    }
  }

  [[nodiscard]] RIPRAP_PORTABLE float value(const Vec3f& p) const {
    const Place at = locate(p);
    const Quad wy = weights(at.part.y);
    const Quad wz = weights(at.part.z);
    Quad total{};
    for (int k = 0; k < 4; ++k) total = total + wz[k] * blend(at.corner + offset(k, layer), wy);
    return extended(sum(total * weights(at.part.x)), at);
  }

  [[nodiscard]] RIPRAP_PORTABLE Jet jet(const Vec3f& p) const {
    const Place at = locate(p);
    const Quad wy[3] = {weights(at.part.y), slopes(at.part.y), bends(at.part.y)};
    const Quad wz[3] = {weights(at.part.z), slopes(at.part.z), bends(at.part.z)};
    // Rows along x, differentiated along y and z as their names say.
    Quad v{};
    Quad y{};
    Quad z{};
    Quad yy{};
    Quad yz{};
    Quad zz{};
    for (int k = 0; k < 4; ++k) {
      const float* plane = at.corner + offset(k, layer);
      const Quad flat = blend(plane, wy[0]);
      const Quad sloped = blend(plane, wy[1]);
      v = v + wz[0][k] * flat;
      z = z + wz[1][k] * flat;
      zz = zz + wz[2][k] * flat;
      y = y + wz[0][k] * sloped;
      yz = yz + wz[1][k] * sloped;
      yy = yy + wz[0][k] * blend(plane, wy[2]);
    }
    const Quad w = weights(at.part.x);
    const Quad w1 = per_cell * w;
    const Quad w2 = per_cell * w1;
    const Quad s1 = per_cell * slopes(at.part.x);
    const Quad s2 = per_cell * s1;
    const float xy = sum(y * s2);
    const float xz = sum(z * s2);
    const float mixed = sum(yz * w2);
    return {extended(sum(v * w), at),
            {sum(v * s1), sum(y * w1), sum(z * w1)},
            {{per_cell * per_cell * sum(v * bends(at.part.x)), xy, xz},
             {xy, sum(yy * w2), mixed},
             {xz, mixed, sum(zz * w2)}}};
  }

 private:
  struct Place {
    const float* corner;  // of the 4 by 4 by 4 coefficients around the point
    Vec3f part;           // of the cell
    float beyond2;        // the squared distance past the grid, in cells
  };

  static RIPRAP_INLINE std::ptrdiff_t offset(int count, int stride) {
    return static_cast<std::ptrdiff_t>(count) * stride;
  }

  [[nodiscard]] RIPRAP_INLINE Place locate(const Vec3f& p) const {
    const Vec3f wanted = per_cell * (p - origin);
    const Vec3f at = lesser(greater(wanted, Vec3f{1, 1, 1}), last);
    const Vector3<int> index = cast<int>(at);
    return {coefficients + (index.x - 1) + offset(index.y - 1, row) + offset(index.z - 1, layer),
            at - cast<float>(index), norm2(wanted - at)};
  }
  [[nodiscard]] RIPRAP_INLINE float extended(float inside, const Place& at) const {
    return at.beyond2 > 0 ? root(inside * inside + cell * cell * at.beyond2) : inside;
  }
  [[nodiscard]] RIPRAP_INLINE Quad blend(const float* plane, const Quad& w) const {
    return w[0] * load(plane) + w[1] * load(plane + row) +
           (w[2] * load(plane + offset(2, row)) + w[3] * load(plane + offset(3, row)));
  }
  static RIPRAP_INLINE Quad load(const float* from) {
    Quad result;
    memcpy(&result, from, sizeof result);
    return result;
  }

  // The four uniform cubic B-splines on a cell, and their derivatives.
  static RIPRAP_INLINE Quad weights(float t) {
    return Quad{1.F / 6, 4.F / 6, 1.F / 6, 0} +
           t * (Quad{-.5F, 0, .5F, 0} + t * (Quad{.5F, -1, .5F, 0} + t * Quad{-1.F / 6, .5F, -.5F, 1.F / 6}));
  }
  static RIPRAP_INLINE Quad slopes(float t) {
    return Quad{-.5F, 0, .5F, 0} + t * (Quad{1, -2, 1, 0} + t * Quad{-.5F, 1.5F, -1.5F, .5F});
  }
  static RIPRAP_INLINE Quad bends(float t) { return Quad{1, -2, 1, 0} + t * Quad{-1, 3, -3, 1}; }
};

}  // namespace riprap
