#include "collision/separation.hpp"

#include "collision/inner_hull.hpp"
#include "collision/simplex.hpp"

// Gilbert, Johnson and Keerthi's walk finds the distance between bodies that are apart. Bodies that overlap are first
// drawn apart along the best normal so far, and the walk then gives a better one. So there is no margin, and a contact
// that persists costs one look at each body. Only within its depth of an edge can there be a shorter way out, which an
// expanding polytope then finds.

namespace riprap {
namespace {

constexpr unsigned corner_bits = 10;
static_assert(PolyhedronView::most_corners == 1U << corner_bits);

constexpr double touching = 1e-7;  // a shorter offset has no sure direction

RIPRAP_PORTABLE EdgeEnds two_among(int a, int b, int c) {
  if (a == b ? a == c : a != c && b != c) return {};
  return {{a, a == b ? c : b}};
}

class Walk {
 public:
  RIPRAP_PORTABLE Walk(const ConvexBody& first, const ConvexBody& second, std::uint64_t features)
      : first_(first), second_(second), precision_(1e-11 * greater(1.0, second.pose.size)) {
    for (std::uint64_t left = features & 3U, rest = features >> 2U; left > 0; --left, rest >>= 2 * corner_bits) {
      const int a = static_cast<int>(rest % PolyhedronView::most_corners);
      const int b = static_cast<int>((rest >> corner_bits) % PolyhedronView::most_corners);
      const Vec3 on_first = first.corner(a);
      simplex_.push({second.corner(b) - on_first, on_first, a, b});
    }
    if (simplex_.count() == 0) simplex_.push(nearest_along(inward()));
    latest_ = simplex_[0];
  }

  RIPRAP_PORTABLE Separation run(double reach) {
    if (!still_holds() && !approach({}, reach)) leave_overlap();
    if (best_.gap < -touching && simplex_.count() == 3 && has_shorter_way()) settle();
    best_.on_first = simplex_.on_first();
    if (first_.round != nullptr || second_.round != nullptr) return best_;
    for (int i = 0; i < simplex_.count(); ++i) {
      best_.features = (best_.features << corner_bits | simplex_[i].second) << corner_bits | simplex_[i].first;
    }
    best_.features = best_.features << 2U | simplex_.count();
    if (simplex_.count() == 3) {
      best_.first_edge = two_among(simplex_[0].first, simplex_[1].first, simplex_[2].first);
      best_.second_edge = two_among(simplex_[0].second, simplex_[1].second, simplex_[2].second);
    }
    return best_;
  }

 private:
  // A point inside the bodies' difference.
  [[nodiscard]] RIPRAP_PORTABLE Vec3 inward() const {
    const Vec3 between = second_.pose.centre - first_.pose.centre;
    return norm2(between) > 1e-18 ? between : Vec3{0, 0, 1e-9};
  }

  [[nodiscard]] RIPRAP_PORTABLE Simplex::Vertex nearest_along(const Vec3& normal) const {
    const auto a = first_.support(normal, latest_.first);
    const auto b = second_.support(-normal, latest_.second);
    return {b.point - a.point, a.point, a.corner, b.corner};
  }

  // The gap along any normal is a lower bound, so the widest one is kept.
  RIPRAP_PORTABLE double try_normal(const Vec3& normal) {
    latest_ = nearest_along(normal);
    const double gap = dot(normal, latest_.point);
    if (gap > best_.gap) best_ = {normal, gap, {}, latest_.first, latest_.second};
    return gap;
  }

  // Whether the earlier corner and face, or two edges, are still the nearest.
  RIPRAP_PORTABLE bool still_holds() {
    if (simplex_.count() < 3) return false;
    simplex_.reduce({});
    if (simplex_.count() < 3) return false;
    const Vec3& origin = simplex_[0].point;
    const Vec3 across = normalized(cross(simplex_[1].point - origin, simplex_[2].point - origin));
    const Vec3 normal = dot(across, inward() - origin) > 0 ? across : -across;
    return try_normal(normal) > dot(normal, origin) - precision_;
  }

  // Walks to the nearest point to `query`. False if that is inside the difference, or too near to tell.
  RIPRAP_PORTABLE bool approach(const Vec3& query, double reach) {
    simplex_.reduce(query);
    double before = HUGE_VAL;
    for (int round = 0; round < 200; ++round) {
      const double distance = norm(simplex_.offset());
      if (distance < touching) return false;
      const Vec3 normal = simplex_.offset() / distance;
      const double bound = try_normal(normal) - dot(normal, query);
      if (bound > distance - precision_ || (bound > reach && bound > 0.9 * distance)) return true;
      // Round-off has the last word. A step along a flat that is nearly level may gain less than it, so allow a few.
      if (distance >= before && ++stalls_ > 4) break;
      before = distance;
      simplex_.push(latest_);
      if (!simplex_.reduce(query)) return false;
    }
    return best_.gap > dot(best_.normal, query);
  }

  RIPRAP_PORTABLE void leave_overlap() {
    // Shrinking both bodies about their centres finds the side on which they came in.
    const Vec3 out = -normalized(inward());
    const double known = best_.gap;
    for (double shift = 1e-3; known < -shift && shift < 1e9; shift *= 3) {
      stalls_ = 0;
      if (approach(shift * out, HUGE_VAL)) break;
    }
    settle();
  }

  // Turns the best normal until no small turn widens the gap.
  RIPRAP_PORTABLE void settle() {
    for (int round = 0; round < 40; ++round) {
      const double before = best_.gap;
      stalls_ = 0;
      approach(lesser(1.25 * before - 1e-5, 0.0) * best_.normal, HUGE_VAL);
      if (best_.gap <= before + precision_) break;
    }
  }

  RIPRAP_PORTABLE bool has_shorter_way() {
    const double known = best_.gap;
    const Vec3 inside = inward();
    // No way is shorter if a ball as wide as the overlap fits in the cone from the nearest face to a point inside.
    bool fits = true;
    for (int side = 0; side < 3; ++side) {
      const Vec3 across = cross(simplex_[side].point - inside, simplex_[(side + 1) % 3].point - inside);
      const double distance = dot(across, inside);
      fits = fits && distance * dot(across, simplex_[(side + 2) % 3].point - inside) < 0 &&
             distance * distance > known * known * norm2(across);
    }
    if (fits) return false;
    InnerHull hull(simplex_[0].point, simplex_[1].point, simplex_[2].point, inside);
    while (-hull.nearest().distance > best_.gap + 100 * precision_) {
      try_normal(-hull.nearest().normal);
      if (!hull.grow(latest_.point, precision_)) break;
    }
    return best_.gap > known;
  }

  const ConvexBody& first_;
  const ConvexBody& second_;
  double precision_;
  int stalls_ = 0;
  Simplex simplex_;
  Simplex::Vertex latest_;
  Separation best_{{0, 0, 1}};
};

}  // namespace

RIPRAP_OUTLINE Separation separation(const ConvexBody& first, const ConvexBody& second, std::uint64_t features,
                                     double reach) {
  return Walk(first, second, features).run(reach);
}

}  // namespace riprap
