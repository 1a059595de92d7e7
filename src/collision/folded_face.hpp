#pragma once

#include "collision/manifold.hpp"
#include "geometry/triangle_view.hpp"

namespace riprap {

// An edge of a face, as seen from the body's centre. At a hidden crease, the face is behind its neighbour.
enum class Fold : std::uint8_t { flat, crease, ridge, hidden };

// A face of the mesh in the body's frame.
struct FoldedFace {
  Vec3 corners[3];
  Vec3 up;         // towards the body's centre
  Vec3 inward[3];  // from each edge into this face
  Vec3 onward[3];  // and into its neighbour; on a rim, the same
  Fold folds[3]{};

  RIPRAP_PORTABLE void find_folds(const TriangleView::Face& face, const Relative& relative) {
    for (int side = 0; side < 3; ++side) {
      const Vec3 edge = normalized(corners[(side + 1) % 3] - corners[side]);
      const auto away = [&](const Vec3& p) { return normalized(cross(cross(edge, p - corners[side]), edge)); };
      inward[side] = away(corners[(side + 2) % 3]);
      onward[side] = away(relative.out_of(face.across[side]));
      const double rise = dot(onward[side], up);
      const double cosine = dot(onward[side], inward[side]);
      if (cosine < 0 && std::abs(rise) < 1e-6) {
        folds[side] = Fold::flat;
      } else if (rise < 1e-6) {
        folds[side] = Fold::ridge;
      } else {
        const bool sees_neighbour_from_within = dot(inward[side] - cosine * onward[side], corners[side]) < 0;
        folds[side] = sees_neighbour_from_within ? Fold::crease : Fold::hidden;
      }
    }
  }
};

}  // namespace riprap
