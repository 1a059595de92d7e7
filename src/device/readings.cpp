#include "device/readings.hpp"

#include <algorithm>

namespace riprap::device {
namespace {

// A contact takes far more room in SI than in its lane, so they come to the host a part at a time.
constexpr Index seats_a_part = 1U << 16U;

struct Part {
  Runs runs;  // by seat
  std::vector<Contact> contacts;
};

Part read_part(const ContactsView& all, Index first, float widest) {
  const Index count = std::min(seats_a_part, all.seats() - first);
  Part part{lay_out(count, [=] RIPRAP_KERNEL(Index turn) {
    Index found = 0;
    all.for_seat(first + turn, widest, [&](const Contact& /*contact*/) { ++found; });
    return found;
  })};
  const Buffer<Contact> buffer(part.runs.total);
  const Items<Contact> contacts = buffer.items();
  const Items<Index> starts = part.runs.starts.items();
  for_each(count, [=] RIPRAP_KERNEL(Index turn) {
    Index next = starts[turn];
    all.for_seat(first + turn, widest, [&](Contact contact) {
      contact.first = all.bodies.records[contact.first].home;
      contact.second = all.bodies.records[contact.second].home;
      contacts[next++] = contact;
    });
  });
  part.contacts = buffer.all();
  return part;
}

}  // namespace

StiffnessSums stiffness_of(const ContactsView& all, double least_overlap, std::vector<Support>& named,
                           std::vector<Vibration>& vibrations) {
  const auto widest = static_cast<float>(least_overlap / all.bodies.conversion.units().length);
  const bool hertz = all.bodies.conversion.laws().hertz;
  const Buffer<Support> support_buffer(named.size());
  const Buffer<Vibration> vibration_buffer(all.bodies.records.size);
  const Items<Support> supports = support_buffer.items();
  const Items<Vibration> fastest = vibration_buffer.items();
  for_each(vibration_buffer.size(), [=] RIPRAP_KERNEL(Index body) {
    const DeviceBody& record = all.bodies.records[body];
    Support support;
    Suspension suspension;
    all.for_body(body, widest, [&](const Contact& contact) {
      const ContactSprings springs(contact, hertz, least_overlap);
      const bool first = contact.first == body;
      support += springs.support();
      springs.add_to(suspension, first ? contact.first_arm : contact.second_arm, record.size, record.facts,
                     all.bodies.facts(first ? contact.second : contact.first));
    });
    if (body < supports.size) supports[body] = support;
    const BodyLane<BodyPack> lane = all.bodies.lane(body);
    fastest[record.home] =
        suspension.empty() ? Vibration{}
                           : suspension.fastest(lane.orientation(), agility_of(lane.inverse_inertia(),
                                                                               record.facts.inverse_mass, record.size));
  });
  named = support_buffer.all();
  vibrations = vibration_buffer.all();
  const auto of_seat = [=] RIPRAP_KERNEL(Index seat) {
    StiffnessSums sums;
    all.for_seat(seat, widest, [&](const Contact& contact) {
      sums.add(contact, ContactSprings(contact, hertz, least_overlap).support(), hertz,
               all.bodies.size_of({contact.first, contact.second}));
    });
    return sums;
  };
  return Sum<StiffnessSums>().add(all.seats(), of_seat).total();
}

LoadingSums loading_of(const ContactsView& all) {
  const auto of_seat = [=] RIPRAP_KERNEL(Index seat) {
    LoadingSums sums;
    all.for_seat(seat, HUGE_VALF, [&](const Contact& contact) {
      sums.add(contact, all.bodies.size_of({contact.first, contact.second}));
    });
    return sums;
  };
  return Sum<LoadingSums>().add(all.seats(), of_seat).total();
}

std::vector<double> strongest_forces_of(const ContactsView& all) {
  const Buffer<double> buffer(all.bodies.records.size);
  const Items<double> forces = buffer.items();
  for_each(buffer.size(), [=] RIPRAP_KERNEL(Index body) {
    double most = 0;
    if (all.bodies.facts(body).grain)
      all.for_body(body, HUGE_VALF, [&](const Contact& contact) { most = greater(contact.history.pressing, most); });
    forces[all.bodies.records[body].home] = most;
  });
  return buffer.all();
}

SurveySums survey_of(const ContactsView& all, const Items<Row>& loads, const BodyJob& job, double grain_size,
                     Span<PlaneAt> planes) {
  const BodiesView bodies = all.bodies;
  const Buffer<PlaneAt> buffer(planes);
  const Span<PlaneAt> walls(buffer.data(), buffer.size());
  Sum<SurveySums> total;
  total.add(all.seats(), [=] RIPRAP_KERNEL(Index seat) {
    SurveySums sums;
    all.for_seat(seat, 0, [&](const Contact& contact) {
      sums.add_contact(contact, all.bodies.facts(contact.first), all.bodies.facts(contact.second),
                       all.bodies.conversion.laws().hertz, all.bodies.size_of({contact.first, contact.second}),
                       grain_size);
    });
    return sums;
  });
  total.add(static_cast<Index>(bodies.records.size), [=] RIPRAP_KERNEL(Index body) {
    SurveySums sums;
    const BodyFacts& facts = bodies.facts(body);
    if (!facts.grain) return sums;
    const Vec3 force = job.force_unit * cast<double>(loads[body].linear);
    const Vec3 torque = (job.force_unit * job.length_unit) * cast<double>(loads[body].angular);
    const BodyLane<BodyPack> lane = bodies.lane(body);
    sums.add_grain(lane.present(facts, force, torque, lag_of(facts, loads[body], job), job), lane.position(),
                   job.gravity, force, walls);
    return sums;
  });
  return total.total();
}

double elastic_energy_of(const ContactsView& all) {
  const bool hertz = all.bodies.conversion.laws().hertz;
  const Slots slots = all.spheres.slots;
  const ShapesView shapes = all.shapes;
  Sum<double> total;
  total.add(static_cast<Index>(all.spheres.pairs.seated.size),
            [=] RIPRAP_KERNEL(Index seat) { return slots.energy(seat, hertz); });
  total.add(static_cast<Index>(shapes.pairs.seated.size), [=] RIPRAP_KERNEL(Index seat) {
    const Holding holding = shapes.holdings[shapes.pairs.seated[seat]];
    Patch patch;
    shapes.read(holding, patch);
    return patch.energy(hertz, shapes.bench_of(holding).stiffness(holding.seat));
  });
  return total.total();
}

void visit_contacts(const ContactsView& all, float widest, const ContactVisitor& visitor) {
  for (Index first = 0; first < all.seats(); first += seats_a_part) {
    const Part part = read_part(all, first, widest);
    for (const Contact& contact : part.contacts) visitor(contact);
  }
}

void edit_contacts(const ContactsView& all, const ContactEditor& editor) {
  for (Index first = 0; first < all.seats(); first += seats_a_part) {
    const Part part = read_part(all, first, HUGE_VALF);
    std::vector<History<float>> edited;
    edited.reserve(part.contacts.size());
    for (const Contact& contact : part.contacts) edited.push_back(all.bodies.conversion.inside(editor(contact)));
    const Buffer<History<float>> buffer(edited);
    const Items<History<float>> histories = buffer.items();
    const Items<Index> starts = part.runs.starts.items();
    for_each(part.runs.starts.size() - 1, [=] RIPRAP_KERNEL(Index turn) {
      const Index seat = first + turn;
      const std::size_t spheres = all.spheres.pairs.seated.size;
      for (Index place = starts[turn]; place < starts[turn + 1]; ++place) {
        if (seat < spheres) {
          all.spheres.slots.set_history(seat, histories[place]);
        } else {
          all.shapes.set_history(all.shapes.pairs.seated[seat - spheres], static_cast<int>(place - starts[turn]),
                                 histories[place]);
        }
      }
    });
  }
}

}  // namespace riprap::device
