#pragma once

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

  RIPRAP_PORTABLE InnerHull(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& inside)
      : middle_(0.25 * (a + b + c + inside)), corners_{a, b, c, inside} {
    for (int side = 0; side < 3; ++side) add_face(side, (side + 1) % 3, 3);
    add_face(0, 1, 2);
  }

  [[nodiscard]] RIPRAP_PORTABLE const Face& nearest() const {
    int best = 0;
    for (int index = 1; index < face_count_; ++index)
      best = faces_[index].distance < faces_[best].distance ? index : best;
    return faces_[best];
  }

  // False if it is full, or round-off has spoilt it.
  RIPRAP_PORTABLE bool grow(const Vec3& point, double precision) {
    if (corner_count_ == most_corners) return false;
    struct Edge {
      int first, second;
    };
    Edge horizon[3 * most_faces];
    int edges = 0;
    for (int index = face_count_ - 1; index >= 0; --index) {
      const Face& face = faces_[index];
      if (dot(face.normal, point) <= face.distance + precision) continue;
      for (int side = 0; side < 3; ++side) {
        const int from = face.corners[side];
        const int to = face.corners[(side + 1) % 3];
        const Edge edge = from < to ? Edge{from, to} : Edge{to, from};
        Edge* twin = horizon;
        while (twin != horizon + edges && (twin->first != edge.first || twin->second != edge.second)) ++twin;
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

  RIPRAP_PORTABLE void add_face(int i, int j, int k) {
    const Vec3 across = cross(corners_[j] - corners_[i], corners_[k] - corners_[i]);
    const double area = norm(across);
    const Vec3 normal = across / std::copysign(greater(area, 1e-100), dot(across, corners_[i] - middle_));
    faces_[face_count_++] = {{i, j, k}, normal, area > 1e-100 ? dot(normal, corners_[i]) : HUGE_VAL};
  }

  Vec3 middle_;
  Vec3 corners_[most_corners];
  Face faces_[most_faces];
  int corner_count_ = 4;
  int face_count_ = 0;
};

}  // namespace riprap
