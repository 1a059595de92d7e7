#include "dynamics/patches.hpp"

namespace riprap {

inline void Patch::survey(const ContactLanes& lanes, Landscape<float>& landscape,
                          std::array<int, most_points>& members) const {
  for (int i = 0; i < count; ++i) {
    const float gap = lanes.gap(slots[i]);
    members[landscape.count] = i;
    landscape.overlap[landscape.count] = -gap;
    landscape.count += gap < 0 ? 1 : 0;
  }
}

void Patch::share_out(ContactLanes& lanes, bool hertz) {
  Landscape<float> landscape;
  std::array<int, most_points> members;
  survey(lanes, landscape, members);
  if (shared) {
    for (int i = 0; i < count; ++i) lanes.set_root_share(slots[i], 1);
  }
  shared = landscape.count > 1;
  if (!shared) return;
  landscape.connect([&](int i, int j) { return ridges[link(members[i], members[j])]; });
  for (int i = 0; i < landscape.count; ++i) lanes.set_root_share(slots[members[i]], root(landscape.share(hertz, i)));
}

double Patch::normal_energy(const ContactLanes& lanes, bool hertz) const {
  Landscape<float> landscape;
  std::array<int, most_points> members;
  survey(lanes, landscape, members);
  landscape.connect([&](int i, int j) { return ridges[link(members[i], members[j])]; });
  const float stiffness = lanes.stiffness(slots[0]);
  double sum = 0;
  for (int i = 0; i < landscape.count; ++i) {
    sum += landscape.part(i, [&](float overlap) { return riprap::normal_energy(hertz, stiffness, overlap); });
  }
  return sum;
}

}  // namespace riprap
