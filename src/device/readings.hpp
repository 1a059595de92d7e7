#pragma once

#include "device/shapes.hpp"
#include "device/spheres.hpp"

namespace riprap::device {

// All contacts, as kernels see them. The seats of the spheres come first.
struct ContactsView {
  BodiesView bodies;
  SpheresView spheres;
  ShapesView shapes;

  [[nodiscard]] RIPRAP_INLINE Index seats() const {
    return static_cast<Index>(spheres.pairs.seated.size + shapes.pairs.seated.size);
  }

  // These call visit(contact) as World::for_each_contact does, with `widest` in internal units.
  template <class Visit>
  RIPRAP_KERNEL void for_seat(Index seat, float widest, const Visit& visit) const {
    if (seat < spheres.pairs.seated.size) {
      spheres.for_contacts(spheres.pairs.seated[seat], bodies, widest, visit);
    } else {
      shapes.for_contacts(shapes.pairs.seated[seat - spheres.pairs.seated.size], bodies, widest, visit);
    }
  }
  template <class Visit>
  RIPRAP_KERNEL void for_body(Index body, float widest, const Visit& visit) const {
    for (Range rows = spheres.pairs.rows_of(body); rows.begin < rows.end; ++rows.begin)
      spheres.for_contacts(spheres.pairs.sides[rows.begin] / 2, bodies, widest, visit);
    for (Range rows = shapes.pairs.rows_of(body); rows.begin < rows.end; ++rows.begin)
      shapes.for_contacts(shapes.pairs.sides[rows.begin] / 2, bodies, widest, visit);
  }
};

// What DeviceWorld reads off the contacts.
StiffnessSums stiffness_of(const ContactsView& all, double least_overlap, std::vector<Support>& named,
                           std::vector<Vibration>& vibrations);
LoadingSums loading_of(const ContactsView& all);
std::vector<double> strongest_forces_of(const ContactsView& all);
SurveySums survey_of(const ContactsView& all, const Items<Row>& loads, const BodyJob& job, double grain_size,
                     Span<PlaneAt> planes);
double elastic_energy_of(const ContactsView& all);

void visit_contacts(const ContactsView& all, float widest, const ContactVisitor& visitor);
void edit_contacts(const ContactsView& all, const ContactEditor& editor);

}  // namespace riprap::device
