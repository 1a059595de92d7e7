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
inline constexpr double fading_length = 1.5;
inline constexpr double least_claim = 1e-4;

// Past this overlap, over the size, claims fade sooner. The energy that they feed grows with the overlap, and so does
// the step that can afford a sharper fading.
inline constexpr double deep_overlap = 0.015;

// How far apart two points of a patch act, over the size. Across a crease they are close, but force that passes from
// one to the other turns, and that is as stiff as a long lever.
RIPRAP_INLINE double span_between(double distance, const ContactPoint& one, const ContactPoint& other) {
  return greater(distance, 0.5 * norm(one.normal - other.normal));
}

// `overlap` is the patch's deepest, over the size.
RIPRAP_INLINE double fading_over(double span, double overlap) {
  const double depth = greater(overlap / deep_overlap, 1.0);
  return lesser(depth * depth, 8.0) * fading_length / greater(span, 1e-6);
}

// The points of one pair of bodies, for any number type.
template <class T, int Most = most_points>
struct Landscape {
  int count = Most;
  T overlap[Most];       // never negative
  T saddle[Most][Most];  // the overlap on the best way from one point to another
  T claim[Most];         // from one for a summit down to nearly nothing

  // `ridge(i, j)` is how far the surfaces part between two points, for j < i.
  template <class Ridge>
  RIPRAP_INLINE void connect(const Ridge& ridge) {
    RIPRAP_UNROLL for (int i = 0; i < count; ++i) {
      RIPRAP_UNROLL for (int j = 0; j < i; ++j) {
        const T between = T(0.5) * (overlap[i] + overlap[j]) - ridge(i, j);
        saddle[i][j] = saddle[j][i] = greater(T(0), lesser(between, lesser(overlap[i], overlap[j])));
      }
    }
    RIPRAP_UNROLL for (int via = 0; via < count; ++via) {
      RIPRAP_UNROLL for (int i = 0; i < count; ++i) {
        RIPRAP_UNROLL for (int j = 0; j < i; ++j) {
          if (i == via || j == via) continue;
          saddle[i][j] = saddle[j][i] = greater(saddle[i][j], lesser(saddle[i][via], saddle[via][j]));
        }
      }
    }
  }

  // Calls put(i, the part of its own force that point i carries).
  template <class Ridge, class Fading, class Put>
  RIPRAP_INLINE void share_out(bool hertz, const Ridge& ridge, const Fading& fading, const Put& put) {
    connect(ridge);
    T per_overlap[Most];
    RIPRAP_UNROLL for (int i = 0; i < count; ++i) {
      per_overlap[i] = T(1) / greater(overlap[i], T(1e-20));
      claim[i] = T(1);
      RIPRAP_UNROLL for (int j = 0; j < i; ++j) {
        const T height = T(2) * greater(ridge(i, j), T(0));
        const T rise = overlap[j] - overlap[i];
        claim[i] = lesser(claim[i], T(1) - greater(rise - height, T(0)) * per_overlap[j] * fading(i, j));
        claim[j] = lesser(claim[j], T(1) - greater(-rise - height, T(0)) * per_overlap[i] * fading(i, j));
      }
    }
    RIPRAP_UNROLL for (int i = 0; i < count; ++i) claim[i] = greater(claim[i], T(least_claim));
    RIPRAP_UNROLL for (int i = 0; i < count; ++i) {
      T share(1);
      RIPRAP_UNROLL for (int j = 0; j < count; ++j) {
        if (j == i) continue;
        const T above = claims_above(i, j);
        const T level = saddle[i][j] * per_overlap[i];
        share = share - (hertz ? root(level) * level : level) * claim[i] * claim[j] / (above * (above + claim[j]));
      }
      put(i, greater(share, T(0)));
    }
  }

  // Every island holds the energy between its summit and the saddle that joins it to an earlier point.
  [[nodiscard]] RIPRAP_INLINE T energy(bool hertz, const T& stiffness) const {
    T sum(0);
    for (int i = 0; i < count; ++i) {
      T joined(0);
      for (int j = 0; j < i; ++j) joined = greater(joined, saddle[i][j]);
      sum = sum + normal_energy(hertz, stiffness, overlap[i]) - normal_energy(hertz, stiffness, joined);
    }
    return sum;
  }

 private:
  // Of i and the points that it joins before j as the sea falls.
  [[nodiscard]] RIPRAP_INLINE T claims_above(int i, int j) const {
    T sum = claim[i];
    RIPRAP_UNROLL for (int other = 0; other < count; ++other) {
      if (other == i || other == j) continue;
      const T higher = saddle[i][other] - saddle[i][j];
      sum = sum + (other > j ? if_positive(higher, claim[other]) : claim[other] - if_positive(-higher, claim[other]));
    }
    return sum;
  }
};

}  // namespace riprap
