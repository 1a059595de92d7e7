#pragma once

#include <algorithm>
#include <span>

#include "core/vector.hpp"

namespace riprap {

// A polyhedron inside a convex body, which grows by that body's points.
class InnerHull {
 public:
  struct Face {
    int corners[3];
    Vec3 normal;      // outward
    double distance;  // from the origin; negative if that is outside
  };

  InnerHull(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& inside) : middle_(0.25 * (a + b + c + inside)) {
    for (const Vec3& corner : {a, b, c, inside}) corners_[corner_count_++] = corner;
    for (int side = 0; side < 3; ++side) add_face(side, (side + 1) % 3, 3);
    add_face(0, 1, 2);
  }

  [[nodiscard]] const Face& nearest() const {
    return *std::ranges::min_element(std::span(faces_, face_count_), {}, &Face::distance);
  }

  // False if it is full, or round-off has spoilt it.
  bool grow(const Vec3& point, double precision) {
    if (corner_count_ == most_corners) return false;
    std::pair<int, int> horizon[3 * most_faces];
    int edges = 0;
    for (int index = face_count_ - 1; index >= 0; --index) {
      const Face& face = faces_[index];
      if (dot(face.normal, point) <= face.distance + precision) continue;
      for (int side = 0; side < 3; ++side) {
        const std::pair<int, int> edge = std::minmax(face.corners[side], face.corners[(side + 1) % 3]);
        auto* twin = std::find(horizon, horizon + edges, edge);
        if (twin == horizon + edges) {
          horizon[edges++] = edge;
        } else {
          *twin = horizon[--edges];
        }
      }
      faces_[index] = faces_[--face_count_];
    }
    if (edges == 0 || face_count_ + edges > most_faces) return false;
    corners_[corner_count_++] = point;
    for (int edge = 0; edge < edges; ++edge) add_face(horizon[edge].first, horizon[edge].second, corner_count_ - 1);
    return true;
  }

 private:
  static constexpr int most_corners = 32;
  static constexpr int most_faces = 2 * most_corners;

  void add_face(int i, int j, int k) {
    const Vec3 across = cross(corners_[j] - corners_[i], corners_[k] - corners_[i]);
    const double area = norm(across);
    const Vec3 normal = across / std::copysign(greater(area, 1e-100), dot(across, corners_[i] - middle_));
    faces_[face_count_++] = {{i, j, k}, normal, area > 1e-100 ? dot(normal, corners_[i]) : HUGE_VAL};
  }

  Vec3 middle_;
  Vec3 corners_[most_corners];
  Face faces_[most_faces];
  int corner_count_ = 0;
  int face_count_ = 0;
};

}  // namespace riprap
