#pragma once

#include "collision/manifold.hpp"
#include "dynamics/contact_law.hpp"

// One patch of touching surface is one contact, however many points stand in it.
//
// Think of the overlap as a landscape that rises out of the sea. At each level, every island bears the law's increment
// of force once, and shares it among its points. So a patch carries the force of its deepest point, no point pulls, and
// nothing jumps when two patches join over the saddle between them.
//
// Only summits that share equally derive from an energy. A point on the slope of a deeper one must share too, or a flat
// face would flicker, but that feeds vibrations. So its claim fades out over the smallest tilt that the step can
// afford.

namespace riprap {

// A claim is gone when the slope between two points, over this many sizes, would use up the deeper one's overlap.
inline constexpr float fading_length = 1.5F;
inline constexpr float least_claim = 1e-4F;

// The points of one pair of bodies.
template <class T>
struct Landscape {
  int count = 0;
  T overlap[most_points];
  T saddle[most_points][most_points];  // the overlap on the best way from one point to another
  T claim[most_points];                // from one for a summit down to nearly nothing

  // `ridge(i, j)` is how far the surfaces part between two points, for j < i, and `span(i, j)` their distance over the
  // size.
  template <class Ridge, class Span>
  RIPRAP_PORTABLE void connect(const Ridge& ridge, const Span& span) {
    for (int i = 0; i < count; ++i) {
      saddle[i][i] = 0;
      claim[i] = 1;
      for (int j = 0; j < i; ++j) {
        const T height = ridge(i, j);
        const int low = overlap[i] < overlap[j] ? i : j;
        const T deeper = overlap[i + j - low];
        saddle[i][j] = saddle[j][i] = greater(T(0), lesser(T(0.5) * (overlap[low] + deeper) - height, overlap[low]));
        const T below = deeper - overlap[low] - 2 * greater(height, T(0));
        if (below > 0)
          claim[low] = lesser(claim[low], greater(1 - fading_length * below / (deeper * span(i, j)), T{least_claim}));
      }
    }
    for (int via = 0; count > 2 && via < count; ++via) {
      for (int i = 0; i < count; ++i) {
        for (int j = 0; j < i; ++j) {
          saddle[i][j] = saddle[j][i] = greater(saddle[i][j], lesser(saddle[i][via], saddle[via][j]));
        }
      }
    }
  }

  // The part of its own force that point i carries.
  [[nodiscard]] RIPRAP_PORTABLE T share(bool hertz, int i) const {
    T result = 1;
    for (int j = 0; j < count; ++j) {
      if (saddle[i][j] <= 0) continue;
      // Below this saddle, j's claim joins those of the points that were reached above it.
      T above = claim[i];
      for (int other = 0; other < count; ++other) {
        if (saddle[i][other] > saddle[i][j] || (saddle[i][other] == saddle[i][j] && other < j)) above += claim[other];
      }
      const T level = saddle[i][j] / overlap[i];
      result -= secant_stiffness(hertz, T(1), level) * level * claim[i] * claim[j] / (above * (above + claim[j]));
    }
    return greater(result, T(0));
  }
};

}  // namespace riprap
