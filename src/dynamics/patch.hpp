#pragma once

#include "collision/manifold.hpp"
#include "dynamics/contact_law.hpp"

// One patch of touching surface is one contact, however many points stand in it.
//
// Think of the overlap as a landscape that rises out of the sea. At each level, every island bears the law's increment
// of force once, in equal parts on its points. So a patch carries the force of its deepest point, no point pulls, and
// nothing jumps when two patches join over the saddle between them.

namespace riprap {

// The points of one pair of bodies.
template <class T>
struct Landscape {
  int count = 0;
  T overlap[most_points];
  T saddle[most_points][most_points];  // the overlap on the best way from one point to another

  // `ridge(i, j)` is how far the surfaces part between two points, for j < i.
  template <class Ridge>
  RIPRAP_PORTABLE void connect(const Ridge& ridge) {
    for (int i = 0; i < count; ++i) {
      saddle[i][i] = 0;
      for (int j = 0; j < i; ++j) {
        const T between = T(0.5) * (overlap[i] + overlap[j]) - ridge(i, j);
        saddle[i][j] = saddle[j][i] = greater(T(0), lesser(between, lesser(overlap[i], overlap[j])));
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

  // Point i's part of a quantity that a lone contact has as whole(overlap).
  template <class Whole>
  RIPRAP_PORTABLE T part(int i, const Whole& whole) const {
    T result = whole(overlap[i]);
    for (int j = 0; j < count; ++j) {
      if (saddle[i][j] <= 0) continue;
      // Below its k-th highest saddle, a point's part falls from 1/k to 1/(k + 1).
      int k = 1;
      for (int other = 0; other < count; ++other) {
        k += saddle[i][other] > saddle[i][j] || (saddle[i][other] == saddle[i][j] && other < j) ? 1 : 0;
      }
      result -= whole(saddle[i][j]) / static_cast<T>(k * (k + 1));
    }
    return result;
  }

  // The part of its own force that point i carries.
  [[nodiscard]] RIPRAP_PORTABLE T share(bool hertz, int i) const {
    const auto force = [hertz](T depth) { return secant_stiffness(hertz, T(1), depth) * depth; };
    const T alone = force(overlap[i]);
    return alone > 0 ? greater(part(i, force) / alone, T(0)) : T(1);
  }
};

}  // namespace riprap
