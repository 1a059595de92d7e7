#pragma once

#include "core/vector.hpp"

namespace riprap {

// The components of a stress or a strain that a laboratory cell controls: the three normal ones, and xz.
template <class T>
struct Components {
  Vector3<T> normal;
  T shear{};

  // What a strain, with its shear along x, adds to a vector.
  [[nodiscard]] RIPRAP_INLINE Vector3<T> of(const Vector3<T>& v) const {
    return {normal.x * v.x + shear * v.z, normal.y * v.y, normal.z * v.z};
  }
  // Adds a contact's part of the stress times the volume. `force` acts on the body that `branch` starts from.
  RIPRAP_INLINE void add_contact(const Vector3<T>& force, const Vector3<T>& branch) {
    normal -= times(force, branch);
    shear = shear - force.x * branch.z;
  }
  void keep(auto& state) {
    state("normal", normal);
    state("shear", shear);
  }
};

using Tensor = Components<double>;

RIPRAP_INLINE Tensor operator+(const Tensor& a, const Tensor& b) { return {a.normal + b.normal, a.shear + b.shear}; }
RIPRAP_INLINE Tensor operator*(double s, const Tensor& a) { return {s * a.normal, s * a.shear}; }
RIPRAP_INLINE Tensor operator-(const Tensor& a, const Tensor& b) { return a + -1 * b; }
RIPRAP_INLINE Tensor times(const Tensor& a, const Tensor& b) { return {times(a.normal, b.normal), a.shear * b.shear}; }
RIPRAP_INLINE double dot(const Tensor& a, const Tensor& b) { return dot(a.normal, b.normal) + a.shear * b.shear; }
// The most that a strain changes a vector of unit length.
RIPRAP_INLINE double magnitude(const Tensor& a) {
  const Vec3 sizes = greater(a.normal, -a.normal);
  return sizes[largest_axis(sizes)] + std::abs(a.shear);
}

// Space that repeats along the three axes. Each layer of cells lies `tilt` along x from the one below.
struct Period {
  Vec3 size;
  double tilt = 0;

  [[nodiscard]] double volume() const { return size.x * size.y * size.z; }

  // The image of an offset that is less than half a cell long on each axis.
  [[nodiscard]] RIPRAP_PORTABLE Vec3 nearest(Vec3 offset) const {
    offset -= std::rint(offset.z / size.z) * Vec3{tilt, 0, size.z};
    offset.x -= size.x * std::rint(offset.x / size.x);
    offset.y -= size.y * std::rint(offset.y / size.y);
    return offset;
  }
  // The image of a point that lies between the origin and `size`.
  [[nodiscard]] RIPRAP_PORTABLE Vec3 wrapped(const Vec3& point) const {
    return nearest(point - 0.5 * size) + 0.5 * size;
  }

  // Calls visit(image) for the images of a wrapped point that are within `reach` of the cell, itself included.
  template <class Visit>
  RIPRAP_PORTABLE void for_images(const Vec3& point, double reach, const Visit& visit) const {
    const auto near = [&](double place, double length) { return place > -reach && place < length + reach; };
    const double sides[] = {0, -1, 1};
    for (const double k : sides) {
      Vec3 image = point + k * Vec3{tilt, 0, size.z};
      if (!near(image.z, size.z)) continue;
      if (k != 0) image.x -= size.x * std::floor(image.x / size.x);
      for (const double j : sides) {
        for (const double i : sides) {
          const Vec3 other = image + Vec3{i * size.x, j * size.y, 0};
          if (near(other.x, size.x) && near(other.y, size.y)) visit(other);
        }
      }
    }
  }

  // Strains count extension as positive here.
  [[nodiscard]] RIPRAP_PORTABLE Period strained(const Tensor& strain) const {
    return {size + times(strain.normal, size), tilt + strain.of({tilt, 0, size.z}).x};
  }
  [[nodiscard]] RIPRAP_PORTABLE Tensor strain_since(const Period& earlier) const {
    const Vec3 stretch{size.x / earlier.size.x, size.y / earlier.size.y, size.z / earlier.size.z};
    return {stretch - Vec3{1, 1, 1}, (tilt - stretch.x * earlier.tilt) / earlier.size.z};
  }

  void keep(auto& state) {
    state("size", size);
    state("tilt", tilt);
  }
};

}  // namespace riprap
