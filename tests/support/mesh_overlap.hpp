#pragma once

#include <algorithm>
#include <vector>

#include "collision/shape_pair.hpp"
#include "core/random.hpp"

// A brute-force test of whether two meshes overlap. It shares no code with the narrow phase.

namespace riprap::testing {

class Triangles {
 public:
  explicit Triangles(const Placed& body) {
    const TriangleMesh& mesh = body.shape->mesh();
    for (const auto& corners : mesh.triangles) {
      Face face;
      for (int i = 0; i < 3; ++i) {
        face.corners[i] = body.position + body.size * rotate(body.orientation, mesh.vertices[corners[i]]);
        face.box.take(face.corners[i]);
        box_.take(face.corners[i]);
      }
      faces_.push_back(face);
    }
  }

  // Whether some triangle of this mesh, once shifted, cuts one of the other's.
  [[nodiscard]] bool cuts(const Triangles& other, const Vec3& shift = {}) const {
    std::vector<const Face*> near;
    for (const Face& face : other.faces_) {
      if (box_.meets(face.box, shift)) near.push_back(&face);
    }
    return std::ranges::any_of(faces_, [&](const Face& one) {
      return one.box.meets(other.box_, shift) && std::ranges::any_of(near, [&](const Face* two) {
               return one.box.meets(two->box, shift) && (one.pierces(*two, shift) || two->pierces(one, -shift));
             });
    });
  }

  // Whether a shift by `distance` frees this mesh of the other. The hint is only the direction that is tried first.
  [[nodiscard]] bool parts_within(const Triangles& other, double distance, const Vec3& hint) const {
    if (!cuts(other) || !cuts(other, distance * hint)) return true;
    Random random(1);
    for (int attempt = 0; attempt < 600; ++attempt) {
      const Vec3 direction = normalized(hint + (0.2 + attempt / 100.0) * random.direction());
      if (!cuts(other, distance * direction)) return true;
    }
    return false;
  }

 private:
  struct Box {
    Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    Vec3 high = -low;

    void take(const Vec3& p) {
      low = lesser(low, p);
      high = greater(high, p);
    }
    [[nodiscard]] bool meets(const Box& other, const Vec3& shift) const {
      return low.x + shift.x <= other.high.x && high.x + shift.x >= other.low.x && low.y + shift.y <= other.high.y &&
             high.y + shift.y >= other.low.y && low.z + shift.z <= other.high.z && high.z + shift.z >= other.low.z;
    }
  };

  struct Face {
    std::array<Vec3, 3> corners;
    Box box;

    // Whether an edge passes through the other face, by the signs of five tetrahedra.
    [[nodiscard]] bool pierces(const Face& other, const Vec3& shift) const {
      const auto above = [](const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& p) {
        return dot(cross(b - a, c - a), p - a) > 0;
      };
      const auto& [a, b, c] = other.corners;
      for (int i = 0; i < 3; ++i) {
        const Vec3 p = corners[i] + shift;
        const Vec3 q = corners[(i + 1) % 3] + shift;
        if (above(a, b, c, p) == above(a, b, c, q)) continue;
        const bool sense = above(p, q, a, b);
        if (sense == above(p, q, b, c) && sense == above(p, q, c, a)) return true;
      }
      return false;
    }
  };

  std::vector<Face> faces_;
  Box box_;
};

}  // namespace riprap::testing
