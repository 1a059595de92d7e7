// The physical state of a world, by id and in SI. These names are a file format.

#include <algorithm>
#include <tuple>

#include "core/limits.hpp"
#include "dynamics/device.hpp"
#include "dynamics/tiles.hpp"
#include "dynamics/world.hpp"

namespace riprap {
namespace {

// No case gives a length or a speed near this, so a state that has one is damaged.
constexpr double vast = 10 * limits::magnitude;

using BodyVisitor = std::function<void(BodyId, BodyDefinition&)>;
using Starts = std::vector<std::pair<BodyId, Pose>>;

// Without ids, a list has every body in their order.
void read_list(State& state, ShapeStore& shapes, const BodyVisitor& visit) {
  state.within("bodies", [&] {
    const auto count = static_cast<BodyId>(state.count("count", 0));
    for (BodyId place = 0; place < count; ++place) {
      BodyId id = place;
      BodyDefinition body;
      state("id", id);
      keep_body(state, shapes, body);
      visit(id, body);
    }
  });
}

}  // namespace

void Ledger::keep(State& state) {
  state("work", work);
  state("damping_loss", damping_loss);
  state("friction_loss", friction_loss);
  state("drag_loss", drag_loss);
  state("refresh_energy", refresh_energy);
}

void WorkCounts::keep(State& state) {
  state("steps", steps);
  state("inspections", inspections);
  state("rebuilds", rebuilds);
  state("follows", follows);
  state("searches", searches);
  state("sweeps", sweeps);
  state("migrations", migrations);
  state("messages", traffic.messages);
  state("bytes_sent", traffic.bytes);
  state("waiting", traffic.seconds);
  for (std::size_t part = 0; part < seconds.size(); ++part)
    state.within("seconds", [&] { state(work_names[part], seconds[part]); });
}

void Carriage::Mount::keep(State& state) {
  state("body", body);
  state("linear", linear);
  state("angular", angular);
}

void Carriage::keep(State& state) {
  state("mounts", mounts);
  state("inverse_mass", inverse_mass);
  state("load", load);
  state("stiffness", stiffness);
  state("viscosity", viscosity);
  state("speed_limit", speed_limit);
  state("travel", travel);
  state("speed", speed);
  state("resistance", resistance);
  if (state.loading()) state.require(speed_limit >= 0 && inverse_mass >= 0);
}

void ContactRecord::keep(State& state) {
  state("first", first);
  state("second", second);
  state("arm", arm);
  state("sliding", history.sliding);
  state("rolling", history.rolling);
  state("pressing", history.pressing);
}

void keep_body(State& state, ShapeStore& shapes, BodyDefinition& body) {
  shapes.refer(state, "shape", body.shape);
  state("size", body.size);
  state("material", body.material);
  state("mass", body.mass);
  state("inertia", body.inertia);
  state("position", body.position);
  state("orientation", body.orientation);
  state("velocity", body.velocity);
  state("spin", body.spin);
  state("motion", body.motion);
  state("spin_locked", body.spin_locked);
  state("confines", body.confines);
  state("collides", body.collides);
  state("jointed", body.jointed);
  state("bonded", body.bonded);
  state("name", body.name);
  if (!state.loading()) return;
  const Quat& turn = body.orientation;
  const ShapeKind kind = body.shape->kind();
  const double least_size = kind == ShapeKind::sphere || kind == ShapeKind::solid ? 1 / vast : 0;
  // A body that cannot be moved may have no end of mass.
  state.require(norm(body.position) + norm(body.velocity) + norm(body.spin) + body.size < vast &&
                body.size >= least_size && body.mass >= 0 && !std::isnan(norm2(body.inertia)) &&
                std::abs(turn.w * turn.w + norm2(turn.v) - 1) < 1e-3 && body.motion <= Motion::prescribed);
  state.require(kind != ShapeKind::surface || body.motion != Motion::free);
}

BodyDefinition World::definition(BodyId id) const {
  BodyDefinition body = bodies().definition(bodies_.index_of(id));
  if (const auto named = names_.find(id); named != names_.end()) body.name = named->second;
  return body;
}

std::vector<ContactRecord> World::contact_records(const std::function<BodyId(std::uint32_t)>& id_of) const {
  const auto id = [&](std::uint32_t index) { return id_of ? id_of(index) : bodies_.facts(index).id; };
  std::vector<ContactRecord> records;
  for_each_contact(
      [&](const Contact& contact) {
        if (!contact.touches()) return;
        records.push_back({id(contact.first), id(contact.second), contact.first_arm, contact.history});
      },
      0);
  return records;
}

void World::recall(std::span<const ContactRecord> records) {
  const std::vector<ContactRecord> fetched = divided() ? fetch_records(records) : std::vector<ContactRecord>{};
  if (divided()) records = fetched;
  struct Claim {
    std::pair<BodyId, BodyId> pair;  // the lower id first
    const ContactRecord* record;
    double distance2 = HUGE_VAL;
    std::int64_t heir = -1;  // in the order of the visits
  };
  std::vector<Claim> claims;
  claims.reserve(records.size());
  for (const ContactRecord& record : records) claims.push_back({std::minmax(record.first, record.second), &record});
  std::ranges::stable_sort(claims, {}, &Claim::pair);
  const auto claims_on = [&](const Contact& contact) {
    const std::pair<BodyId, BodyId> pair =
        std::minmax(bodies_.facts(contact.first).id, bodies_.facts(contact.second).id);
    return std::ranges::equal_range(claims, pair, {}, &Claim::pair);
  };
  const auto reversed = [&](const Contact& contact, const Claim& claim) {
    return bodies_.facts(contact.first).id != claim.record->first;
  };
  std::int64_t number = 0;
  for_each_contact([&](const Contact& contact) {
    for (Claim& claim : claims_on(contact)) {
      const double distance2 =
          norm2((reversed(contact, claim) ? contact.second_arm : contact.first_arm) - claim.record->arm);
      if (distance2 < claim.distance2) std::tie(claim.distance2, claim.heir) = std::pair(distance2, number);
    }
    ++number;
  });
  number = 0;
  const ContactEditor inherit = [&](const Contact& contact) {
    History<double> history = contact.history;
    for (const Claim& claim : claims_on(contact)) {
      if (claim.heir != number) continue;
      const double sign = reversed(contact, claim) ? -1 : 1;
      history.sliding += sign * claim.record->history.sliding;
      history.rolling += sign * claim.record->history.rolling;
      history.pressing += claim.record->history.pressing;
    }
    ++number;
    return history;
  };
  for (Tile& tile : tiles_) {
    tile.spheres.edit(surroundings(), inherit);
    tile.shapes.edit(surroundings(), inherit);
  }
  if (device_) device_->edit(inherit);
  assemble();
}

void read_saved_bodies(State& state, ShapeStore& shapes, const BodyVisitor& visit) {
  read_list(state, shapes, visit);
  for (std::size_t number = 0; number < state.parts.count; ++number) {
    State part = state.parts.read(number);
    read_list(part, shapes, visit);
  }
}

std::string World::engine_name() const {
  return RIPRAP_ENGINE_DIGEST + (device_ ? " on " + device_.device()->name() : "");
}

bool World::keep(State& state, ShapeStore& shapes) {
  fetch_grains();
  std::vector<SharedShape> admitted = bodies_.shapes();
  shapes.refer(state, "admitted", admitted);
  bodies_.set_shapes(std::move(admitted));
  if (state.loading()) return load(state, shapes);
  save(state, shapes);
  return true;
}

// A divided world's grains, contacts, starts and layouts go into its ranks' parts.
void World::save(State& state, ShapeStore& shapes) {
  State& own = divided() ? state.own_part() : state;
  std::vector<std::uint32_t> common;
  std::vector<std::uint32_t> grains;
  Starts starts;
  for (std::uint32_t index = 0; index < bodies_.first_ghost(); ++index) {
    const Bodies::Facts& facts = bodies_.facts(index);
    if (facts.id < 0) continue;
    (facts.grain && divided() ? grains : common).push_back(index);
    if (bodies_.started() && (facts.grain || first_rank())) starts.emplace_back(facts.id, bodies_.start(index));
  }
  const auto write_list = [&](State& to, std::vector<std::uint32_t>& indices) {
    std::ranges::sort(indices, {}, [&](std::uint32_t index) { return bodies_.facts(index).id; });
    to.within("bodies", [&] {
      to.count("count", indices.size());
      for (const std::uint32_t index : indices) {
        BodyId id = bodies_.facts(index).id;
        BodyDefinition body = bodies_.facts(index).grain ? bodies_.definition(index) : definition(id);
        if (divided()) to("id", id);
        keep_body(to, shapes, body);
      }
    });
  };
  write_list(state, common);
  if (divided()) write_list(own, grains);
  keep_settings(state);
  std::string engine = engine_name();
  state("engine", engine);
  own("starts", starts);
  std::vector<ContactRecord> records = contact_records();
  own("contacts", records);
  own.within("layout", [&] { keep_layout(own); });
}

// Each rank reads whole parts, or a share of an undivided file, and the grains then move to where they belong.
bool World::load(State& state, ShapeStore& shapes) {
  std::string engine;
  state("engine", engine);
  const bool exact =
      engine == engine_name() && std::max<std::size_t>(state.parts.count, 1) == static_cast<std::size_t>(rank_count());
  // A case without shapes need have no material.
  const auto check = [&](BodyId id, const BodyDefinition& body) {
    state.require(body.material >= 0 && body.material < std::max(laws_.materials(), 1) && id >= 0 &&
                  static_cast<double>(id) < limits::grains);
  };
  bool bonded = false;
  read_list(state, shapes, [&](BodyId id, BodyDefinition& body) {
    check(id, body);
    bonded = bonded || body.bonded;
    bodies_.admit(body.shape);
    if (!body.name.empty() || id % rank_count() == own_rank()) add(body, id);
  });
  keep_settings(state);
  const auto is_named = [&](const Carriage::Mount& mount) { return names_.contains(mount.body); };
  state.require(pushes_.size() <= names_.size() && std::ranges::all_of(carriages_, [&](const Carriage& carriage) {
                  return std::ranges::all_of(carriage.mounts, is_named);
                }));

  Starts starts;
  std::vector<ContactRecord> records;
  const auto read_own = [&](State& own, bool with_contacts) {
    Starts more_starts;
    own("starts", more_starts);
    starts.insert(starts.end(), more_starts.begin(), more_starts.end());
    if (exact) own.within("layout", [&] { keep_layout(own); });
    if (exact || !with_contacts) return;
    std::vector<ContactRecord> more;
    own("contacts", more);
    records.insert(records.end(), more.begin(), more.end());
  };
  if (state.parts.count == 0) read_own(state, first_rank());
  for (std::size_t number = own_rank(); number < state.parts.count; number += rank_count()) {
    State part = state.parts.read(number);
    read_list(part, shapes, [&](BodyId id, BodyDefinition& grain) {
      check(id, grain);
      add(grain, id);
    });
    read_own(part, true);
  }
  pool_grains();
  if (any_rank(!starts.empty())) bodies_.set_starts(starts);
  if (exact) return true;
  assemble();
  if (bonded) {
    unrecalled_ = std::move(records);
  } else {
    recall(records);
  }
  return false;
}

void World::keep_settings(State& state) {
  std::vector<std::pair<BodyId, BodyId>> apart(bodies_.apart.begin(), bodies_.apart.end());
  state("apart", apart);
  bodies_.apart = {apart.begin(), apart.end()};
  std::optional<Period> period = bodies_.period();
  state("period", period);
  if (period) bodies_.set_period(*period);
  state("time", time_);
  state("last_step", last_step_);
  state("ledger", ledger_);
  state("counts", counts_);
  state("gravity", gravity_);
  state("pushes", pushes_);
  state("burdens", bodies_.burdens);
  state("strain_rate", strain_rate_);
  state("carriages", carriages_);
  state("drag_rate", drag_.rate);
  state("drag_spin_rate", drag_.spin_rate);
  state("drag_strain_rate", drag_.strain_rate);
  state("drag_centre", drag_.centre);
  state("refresh_bound", margins_.refresh);
  if (!state.loading()) return;
  state.require(!period ||
                (std::min({period->size.x, period->size.y, period->size.z}) > 0 && norm(period->size) < vast));
  state.require(norm(gravity_) + norm(strain_rate_.normal) + std::abs(strain_rate_.shear) < vast &&
                margins_.refresh >= 0 && last_step_ >= 0);
}

}  // namespace riprap
