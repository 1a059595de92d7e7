#include "dynamics/patches.hpp"

#include <algorithm>
#include <bit>

namespace riprap {
namespace {

// Lane i takes what lane i + By had.
template <int By>
Quad from_next(const Quad& a) {
  return Quad{a[By % 4], a[(By + 1) % 4], a[(By + 2) % 4], a[(By + 3) % 4]};
}

// The shares of a landscape of four points, without a branch. `next` and `across` are the ridges from each point to
// the one after it and to the one after that.
Quad four_shares(bool hertz, const Quad& overlap, const Quad& next, const Quad& across) {
  const auto saddle = [&](const Quad& other, const Quad& ridge) {
    return greater(lesser(0.5F * (overlap + other) - ridge, lesser(overlap, other)), Quad{});
  };
  Quad one = saddle(from_next<1>(overlap), next);
  Quad two = saddle(from_next<2>(overlap), across);
  for (int round = 0; round < 2; ++round) {
    one = greater(one, greater(lesser(two, from_next<1>(one)), lesser(from_next<3>(one), from_next<1>(two))));
    two = greater(two, greater(lesser(one, from_next<1>(one)), lesser(from_next<3>(one), from_next<2>(one))));
  }
  const auto force = [hertz](const Quad& depth) { return hertz ? depth * root(depth) : depth; };
  const Quad a = force(one);
  const Quad b = force(two);
  const Quad c = from_next<3>(a);
  const Quad highest = greater(a, greater(b, c));
  const Quad middle = greater(lesser(a, b), lesser(greater(a, b), c));
  const Quad lowest = lesser(a, lesser(b, c));
  const Quad given = 0.5F * highest + (1.F / 6) * middle + (1.F / 12) * lowest;
  return quad_of(1) - given / greater(force(overlap), quad_of(1e-30F));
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
  landscape.connect([&](int i, int j) { return ridges[link(members[i], members[j])]; });
}

// A place that no point takes is filled by the first again, behind ridges that nothing crosses.
void Patch::seat(unsigned chosen) {
  std::array<int, 4> members{};
  const int taken = std::popcount(chosen);
  for (int place = 0; place < taken; ++place, chosen &= chosen - 1) members[3 - place] = std::countr_zero(chosen);
  const auto ridge = [&](int i, int j) {
    return std::min(i, j) < 4 - taken ? HUGE_VALF : ridges[link(members[i], members[j])];
  };
  for (int i = 0; i < 4; ++i) {
    four.slots[i] = slots[members[i < 4 - taken ? 3 : i]];
    four.next[i] = ridge(i, (i + 1) % 4);
    four.across[i] = ridge(i, (i + 2) % 4);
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
  const Quad shares = root(four_shares(hertz, overlaps, four.next, four.across));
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
