#include "dynamics/patches.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace riprap {
namespace {

// Lane i takes what lane i + By had.
template <int By>
Quad from_next(const Quad& a) {
  return Quad{a[By % 4], a[(By + 1) % 4], a[(By + 2) % 4], a[(By + 3) % 4]};
}

// A landscape of four points, without a branch.
Quad four_shares(bool hertz, const Quad& overlap, const Patch::Four& four) {
  const Quad tiny = quad_of(1e-30F);
  const Quad per_overlap = quad_of(1) / greater(overlap, tiny);
  const auto claim_under = [&](const Quad& other, const Quad& per_other, const Quad& ridge, const Quad& fading) {
    return quad_of(1) - greater(other - overlap - 2 * greater(ridge, Quad{}), Quad{}) * per_other * fading;
  };
  const Quad claim = greater(
      lesser(
          lesser(claim_under(from_next<1>(overlap), from_next<1>(per_overlap), four.next.ridge, four.next.fading),
                 claim_under(from_next<2>(overlap), from_next<2>(per_overlap), four.across.ridge, four.across.fading)),
          claim_under(from_next<3>(overlap), from_next<3>(per_overlap), from_next<3>(four.next.ridge),
                      from_next<3>(four.next.fading))),
      quad_of(least_claim));

  const auto saddle = [&](const Quad& other, const Quad& ridge) {
    return greater(lesser(0.5F * (overlap + other) - ridge, lesser(overlap, other)), Quad{});
  };
  Quad one = saddle(from_next<1>(overlap), four.next.ridge);
  Quad two = saddle(from_next<2>(overlap), four.across.ridge);
  for (int round = 0; round < 2; ++round) {
    one = greater(one, greater(lesser(two, from_next<1>(one)), lesser(from_next<3>(one), from_next<1>(two))));
    two = greater(two, greater(lesser(one, from_next<1>(one)), lesser(from_next<3>(one), from_next<2>(one))));
  }

  std::array<Quad, 3> saddles{one, two, from_next<3>(one)};
  std::array<Quad, 3> claims{from_next<1>(claim), from_next<2>(claim), from_next<3>(claim)};
  const auto order = [&](int i, int j) {
    const auto swap = saddles[i] < saddles[j];
    std::tie(claims[i], claims[j]) = std::pair<Quad, Quad>(swap ? claims[j] : claims[i], swap ? claims[i] : claims[j]);
    std::tie(saddles[i], saddles[j]) = std::pair(greater(saddles[i], saddles[j]), lesser(saddles[i], saddles[j]));
  };
  order(0, 1);
  order(1, 2);
  order(0, 1);
  Quad share = quad_of(1);
  Quad above = claim;
  for (int k = 0; k < 3; ++k) {
    const Quad level = saddles[k] * per_overlap;
    share -= (hertz ? level * root(level) : level) * claim * claims[k] / (above * (above + claims[k]));
    above += claims[k];
  }
  return greater(share, Quad{});
}

}  // namespace

int Patch::anchored_at(const Vec3f& position) const {
  for (int i = 0; i < count; ++i) {
    if (norm2(anchors[i] - position) < 0.01F * 0.01F) return i;
  }
  return -1;
}

void Patch::survey(const ContactLanes& lanes, Landscape<float>& landscape,
                   std::array<int, most_points>& members) const {
  for (int i = 0; i < count; ++i) {
    const float gap = lanes.gap(slots[i]);
    members[landscape.count] = i;
    landscape.overlap[landscape.count] = -gap;
    landscape.count += gap < 0 ? 1 : 0;
  }
  landscape.connect([&](int i, int j) { return ridges[link(members[i], members[j])]; },
                    [&](int i, int j) { return norm(anchors[members[i]] - anchors[members[j]]); });
}

// A place that no point takes is filled by the first again, behind ridges that nothing crosses.
void Patch::seat(unsigned chosen) {
  std::array<int, 4> members{};
  const int taken = std::popcount(chosen);
  for (int place = 0; place < taken; ++place, chosen &= chosen - 1) members[3 - place] = std::countr_zero(chosen);
  const auto join = [&](Links& links, int i, int j) {
    const bool both = std::min(i, j) >= 4 - taken;
    links.ridge[i] = both ? ridges[link(members[i], members[j])] : HUGE_VALF;
    links.fading[i] = both ? fading_length / greater(norm(anchors[members[i]] - anchors[members[j]]), 1e-6F) : 0;
  };
  for (int i = 0; i < 4; ++i) {
    four.slots[i] = slots[members[i < 4 - taken ? 3 : i]];
    join(four.next, i, (i + 1) % 4);
    join(four.across, i, (i + 2) % 4);
  }
}

void Patch::share_out(ContactLanes& lanes, bool hertz) {
  unsigned now = (1U << static_cast<unsigned>(count)) - 1;
  if (count > 4) {
    for (int i = 0; i < count; ++i) now ^= (lanes.gap(slots[i]) < 0 ? 0U : 1U) << static_cast<unsigned>(i);
  }
  if (now != seated) {
    for (int i = 0; i < count; ++i) lanes.set_root_share(slots[i], 1);
    seated = now;
    crowded = std::popcount(now) > 4;
    if (!crowded) seat(now);
  }
  if (crowded) {
    Landscape<float> landscape;
    std::array<int, most_points> members;
    survey(lanes, landscape, members);
    for (int i = 0; i < landscape.count; ++i) lanes.set_root_share(slots[members[i]], root(landscape.share(hertz, i)));
    return;
  }
  const auto overlap = [&](int i) { return -lanes.gap(four.slots[i]); };
  const Quad overlaps = greater(Quad{overlap(0), overlap(1), overlap(2), overlap(3)}, Quad{});
  const Quad shares = root(four_shares(hertz, overlaps, four));
  for (int i = 0; i < 4; ++i) lanes.set_root_share(four.slots[i], shares[i]);
}

double Patch::normal_energy(const ContactLanes& lanes, bool hertz) const {
  Landscape<float> landscape;
  std::array<int, most_points> members;
  survey(lanes, landscape, members);
  // Every island bears the energy between its summit and the saddle that joins it to an earlier point.
  const auto energy = [&](float overlap) { return riprap::normal_energy(hertz, lanes.stiffness(slots[0]), overlap); };
  double sum = 0;
  for (int i = 0; i < landscape.count; ++i) {
    float saddle = 0;
    for (int j = 0; j < i; ++j) saddle = greater(saddle, landscape.saddle[i][j]);
    sum += energy(landscape.overlap[i]) - energy(saddle);
  }
  return sum;
}

}  // namespace riprap
