#pragma once

#include "collision/candidates.hpp"
#include "collision/shape_pair.hpp"

namespace riprap {

// Gathers the points between one shape's pieces and the whole of the other, in the pair's frame.
class Gatherer {
 public:
  RIPRAP_PORTABLE Gatherer(const Placed& whole, const Placed& other, bool other_is_first, const Effort& effort)
      : whole_(whole), other_(other), sign_(other_is_first ? -1 : 1), effort_(effort) {}
  Gatherer(const Gatherer&) = delete;
  Gatherer& operator=(const Gatherer&) = delete;
  RIPRAP_PORTABLE ~Gatherer() { points_.resize(base_); }

  // Takes a piece in the whole's frame. `keeps` is given each point on its surface, and the direction out of it.
  template <class Keeps>
  RIPRAP_PORTABLE void add(const Placed& own, const Keeps& keeps) {
    const Placed piece{whole_.position + whole_.size * rotate(whole_.orientation, own.position),
                       whole_.orientation * own.orientation, whole_.size * own.size, own.shape};
    const bool leads = !goes_first(other_, piece);
    const Placed& lead = leads ? piece : other_;
    const ShapePair pair(lead, leads ? other_ : piece);
    const Effort effort{effort_.reach / lead.size, effort_.precision / lead.size, effort_.workspace};
#ifdef RIPRAP_DEVICE
    // Without compounds no piece has pieces, and so a GPU's stack has a bound.
    const Manifold manifold = pair.search_whole({}, effort);
#else
    const Manifold manifold = pair.search({}, effort);
#endif
    clearance_ = lesser(clearance_, lead.size * manifold.clearance);
    for (const ContactPoint& point : Span<ContactPoint>(manifold.points, manifold.count)) {
      const Vec3 position = lead.position + lead.size * rotate(lead.orientation, point.position);
      const Vec3 outward = (leads ? 1 : -1) * rotate(lead.orientation, point.normal);
      const double gap = lead.size * point.gap;
      if (keeps(position - (gap / 2) * outward, outward))
        points_.push_back({position, sign_ * outward, gap, point.support});
    }
  }

  [[nodiscard]] RIPRAP_PORTABLE Manifold manifold() const {
    Points& found = cleared_candidates(effort_);
    for (int index = base_; index < points_.size(); ++index) found.push_back(points_[index]);
    return choose_among(found, clearance_, effort_, [&](int index) { return !found[index].support; });
  }

 private:
  const Placed& whole_;
  const Placed& other_;
  double sign_;
  const Effort& effort_;
  // Pieces may have pieces, so each gatherer takes the top of one stack.
  Points& points_ = workspace_of(effort_).gathered;
  int base_ = points_.size();
  double clearance_ = HUGE_VAL;
};

}  // namespace riprap
