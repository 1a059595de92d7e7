#pragma once

#include <cstdint>

#include "core/span.hpp"
#include "core/vector.hpp"

namespace riprap {

// A convex polyhedron, laid out for walks from corner to corner. It owns nothing.
class PolyhedronView {
 public:
  static constexpr std::size_t most_corners = 1024;
  static constexpr std::size_t most_faces = 2 * most_corners;

  // An edge that leaves a corner, and the face on its left.
  struct Link {
    std::uint16_t to = 0;
    std::uint16_t face = 0;
  };
  struct Plane {
    Vec3 normal;
    double offset = 0;
  };

  PolyhedronView() = default;
  RIPRAP_INLINE PolyhedronView(Span<Vec3> corners, Span<std::uint16_t> first_links, Span<Link> links,
                               Span<Plane> planes = {}, double warp = 0)
      : corners_(corners), first_links_(first_links), links_(links), planes_(planes), warp_(warp) {}

  [[nodiscard]] RIPRAP_INLINE Span<Vec3> corners() const { return corners_; }
  [[nodiscard]] RIPRAP_INLINE Span<Plane> planes() const { return planes_; }
  [[nodiscard]] RIPRAP_INLINE Span<Link> links(int corner) const {
    return {links_.data() + first_links_[corner],
            static_cast<std::size_t>(first_links_[corner + 1] - first_links_[corner])};
  }
  // How far a corner may lie off its face's plane.
  [[nodiscard]] RIPRAP_INLINE double warp() const { return warp_; }

  [[nodiscard]] RIPRAP_PORTABLE bool contains(const Vec3& p) const {
    return !any_of(planes_, [&](const Plane& plane) { return !(dot(plane.normal, p) < plane.offset); });
  }

  // Climbs along edges, so it is quick from a corner that is nearly right.
  [[nodiscard]] RIPRAP_PORTABLE int farthest(const Vec3& direction, int corner) const {
    double best = dot(direction, corners_[corner]);
    for (int from = -1; from != corner;) {
      from = corner;
      for (const Link& link : links(from)) {
        const double height = dot(direction, corners_[link.to]);
        corner = height > best ? link.to : corner;
        best = greater(height, best);
      }
    }
    return corner;
  }

  // The same, with each array where `copy` puts it.
  template <class Copy>
  [[nodiscard]] PolyhedronView moved(const Copy& copy) const {
    return {copy(corners_), copy(first_links_), copy(links_), copy(planes_), warp_};
  }

 private:
  Span<Vec3> corners_;
  Span<std::uint16_t> first_links_;
  Span<Link> links_;
  Span<Plane> planes_;
  double warp_ = 0;
};

// Along z. A cone is one with a point under its lower end.
struct Cylinder {
  double radius = 0;
  double half_height = 0;  // of the shaft
  double middle = 0;       // the shaft's, in z
  double tip = 0;          // the point's length

  [[nodiscard]] RIPRAP_INLINE Vec3 apex() const { return {0, 0, middle - half_height - tip}; }
};

}  // namespace riprap
