#include "device/bodies.hpp"

#include <algorithm>

#include "collision/cells.hpp"
#include "dynamics/kernels/body_kernel.hpp"

namespace riprap::device {
namespace {

// Lays arrays end to end. Without a buffer it only adds up their room.
struct Packer {
  Buffer<char>* buffer;
  std::size_t* used;

  template <class T>
  Span<T> operator()(Span<T> items) const {
    const std::size_t at = std::exchange(*used, *used + (items.size() * sizeof(T) + 63) / 64 * 64);
    if (buffer == nullptr || items.empty()) return {};
    buffer->write(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T), at);
    return {reinterpret_cast<const T*>(buffer->data() + at), items.size()};
  }
};

template <bool Dragged>
struct Moving {
  BodyJob job;
  Items<Row> loads;
  Items<Row> motions;
  Index first;

  RIPRAP_KERNEL StepSums operator()(Index turn) const {
    BodyKernel<false, Dragged> kernel(job);
    motions[first + turn] = kernel.one(first + turn, loads[first + turn]);
    const BodyTally tally = kernel.tally();
    return {{tally.fastest2 >= 0 ? tally.fastest2 : HUGE_VAL, tally.drag_loss}};
  }
};

bool is_dragged(const BodyJob& job) { return job.drag.rate > 0 || job.drag.spin_rate > 0; }

}  // namespace

void Bodies::set_shapes(Span<FlatShape> shapes) {
  std::size_t used = 0;
  for (const FlatShape& shape : shapes) static_cast<void>(shape.moved(Packer{nullptr, &used}));
  shapes_.reset();
  const auto own = std::make_shared<Shapes>();
  own->arrays.resize(std::exchange(used, 0));
  std::vector<FlatShape> moved;
  for (const FlatShape& shape : shapes) moved.push_back(shape.moved(Packer{&own->arrays, &used}));
  own->records = Buffer<FlatShape>(moved);
  shapes_ = own;
}

void Bodies::set_laws(const LawView& laws, const Units& units) {
  unit_laws_ = Buffer<PairLaw>(laws.unit_laws);
  laws_ = laws;
  laws_.unit_laws = {};
  units_ = units;
}

BodiesView Bodies::view() const {
  LawView laws = laws_;
  laws.unit_laws = {unit_laws_.data(), unit_laws_.size()};
  return {packs_.items(),
          records_.items(),
          marks_.items(),
          odometers_.items(),
          shapes_ ? shapes_->records.items() : Items<FlatShape>{},
          space_,
          Conversion(laws, units_)};
}

void Bodies::take(Span<DeviceBody> records, const BodyPack* packs, Index named) {
  records_ = Buffer<DeviceBody>(records);
  packs_ = Buffer<BodyPack>(Span<BodyPack>(packs, records.size() / pack_size));
  named_ = named;
  grains_ = static_cast<Index>(
      std::count_if(records.begin(), records.end(), [](const DeviceBody& body) { return body.facts.grain; }));
  marks_.resize(slots());
  const Items<Index> known = index_of_id_.items();
  index_of_id_ =
      tabulate<Index>(slots(), [=] RIPRAP_KERNEL(Index id) { return id < known.size ? known[id] : no_index; });
  loads = tabulate<Row>(slots(), [] RIPRAP_KERNEL(Index /*body*/) { return Row{}; });
}

void Bodies::put_grains(const BodyPack* packs) {
  const Buffer<BodyPack> given(Span<BodyPack>(packs, packs_.size()));
  const Items<BodyPack> from = given.items();
  const BodiesView bodies = view();
  const Index first = first_grain();
  for_each(grains_, [=] RIPRAP_KERNEL(Index grain) {
    const Index home = bodies.records[first + grain].home;
    bodies.lane(first + grain).copy(from[home / pack_size], home % pack_size);
  });
}

void Bodies::fetch_grains(BodyPack* packs, Row* grain_loads, Row* grain_motions) const {
  const Buffer<BodyPack> sorted(packs_.size());
  const Buffer<Row> rows(2 * std::size_t{slots()});
  const Items<BodyPack> to = sorted.items();
  const Items<Row> to_rows = rows.items();
  const Items<Row> own_loads = loads.items();
  const Items<Row> own_motions = motions.items();
  const BodiesView bodies = view();
  const Index first = first_grain();
  for_each(slots() - first, [=] RIPRAP_KERNEL(Index turn) {
    const Index body = first + turn;
    const Index home = bodies.records[body].home;
    BodyLane<BodyPack>{to[home / pack_size], home % pack_size}.copy(bodies.packs[body / pack_size], body % pack_size);
    to_rows[home] = own_loads[body];
    to_rows[own_loads.size + home] = own_motions[body];
  });
  sorted.read(packs + first / pack_size, (slots() - first) / pack_size, first / pack_size);
  rows.read(grain_loads + first, grains_, first);
  rows.read(grain_motions + first, grains_, std::size_t{slots()} + first);
}

void Bodies::set_lightness(Span<float> lightness) {
  const Buffer<float> given(lightness);
  const Items<float> from = given.items();
  const BodiesView bodies = view();
  const Index first = first_grain();
  for_each(grains_, [=] RIPRAP_KERNEL(Index grain) {
    const DeviceBody& record = bodies.records[first + grain];
    bodies.lane(first + grain).set_lightness(record.facts, from[record.home]);
  });
}

Extent Bodies::extent(const Space& space) {
  space_ = space;
  const BodiesView bodies = view();
  const auto of_one = [=] RIPRAP_KERNEL(Index body) {
    const DeviceBody& record = bodies.records[body];
    Extent own;
    if (record.facts.id < 0 || bodies.shapes[record.shape].kind() == ShapeKind::plane) return own;
    const Vec3 position = bodies.lane(body).position();
    if (!record.facts.confines) own.reach = norm(position) + 2 * record.size;
    if (!bodies.bounded(body)) return own;
    own.low = own.high = bodies.wrapped(position);
    own.smallest_radius = own.largest_radius = bodies.radius(body);
    return own;
  };
  return Sum<Extent>().add(slots(), of_one).total();
}

Buffer<Index> Bodies::arrange(const Extent& extent) {
  const BodiesView old = view();
  const Index first = first_grain();
  const Vec3 low = extent.low;
  const double cell = morton_cell(extent.high - extent.low, extent.smallest_radius);
  Buffer<std::uint64_t> keys = tabulate<std::uint64_t>(grains_, [=] RIPRAP_KERNEL(Index grain) {
    return morton_key(old.wrapped(old.lane(first + grain).position()), low, cell);
  });
  Buffer<Index> sorted = tabulate<Index>(grains_, [=] RIPRAP_KERNEL(Index grain) { return first + grain; });
  sort_by_key(keys, sorted);

  // These keep the old arrays for as long as they are read.
  const Buffer<BodyPack> old_packs = std::exchange(packs_, Buffer<BodyPack>(packs_.size()));
  const Buffer<DeviceBody> old_records = std::exchange(records_, Buffer<DeviceBody>(slots()));
  const Buffer<Row> old_loads = std::exchange(loads, Buffer<Row>(slots()));
  motions.resize(slots());
  odometers_.resize(slots());
  drifts_.resize(slots());
  const BodiesView bodies = view();
  const Items<Index> order = sorted.items();
  const Items<Index> index_of_id = index_of_id_.items();
  const Items<Row> from_loads = old_loads.items();
  const Items<Row> to_loads = loads.items();
  const Items<Row> to_motions = motions.items();
  const Items<Vec3f> drifts = drifts_.items();
  Buffer<Index> earlier = tabulate<Index>(slots(), [=] RIPRAP_KERNEL(Index body) {
    const Index source = body >= first && body - first < order.size ? order[body - first] : body;
    const BodyLane<BodyPack> lane = bodies.lane(body);
    lane.copy(old.packs[source / pack_size], source % pack_size);
    bodies.records[body] = old.records[source];
    bodies.marks[body] = {lane.position(), lane.orientation()};
    bodies.odometers[body] = 0;
    drifts[body] = {};
    to_loads[body] = from_loads[source];
    to_motions[body] = {.radius = lane.pack.radius[lane.lane]};
    const BodyId id = bodies.facts(body).id;
    if (id < 0) return no_index;
    const Index was = index_of_id[id];
    index_of_id[id] = body;
    return was;
  });
  arranged_period_ = space_.period;
  longest_leverage_ = 1.5 * extent.largest_radius;
  return earlier;
}

Travel Bodies::mark(const Space& space) {
  const Tensor strain = space.periodic ? space.period.strain_since(space_.period) : Tensor{};
  const double strained = magnitude(strain);
  space_ = space;
  const BodiesView bodies = view();
  const Items<Vec3f> drifts = drifts_.items();
  const Index first = first_grain();
  const double sheared =
      space.periodic ? longest_leverage_ * magnitude(space.period.strain_since(arranged_period_)) : 0;
  const auto of_one = [=] RIPRAP_KERNEL(Index body) {
    if (bodies.facts(body).id < 0) return Travel{};
    float& odometer = bodies.odometers[body];
    bodies.lane(body).advance(bodies.marks[body], strain, strained * leverage_of(bodies.marked(body)), odometer,
                              drifts[body]);
    // A plane that turns sweeps like a body that moves.
    return Travel{body < first ? odometer : norm(drifts[body]) + sheared, odometer};
  };
  return Sum<Travel>().add(slots(), of_one).total();
}

void Bodies::move(const BodyJob& job, Sum<StepSums>& sums) {
  BodyJob own = job;
  own.packs = packs_.data();
  if (is_dragged(job)) {
    sums.add(grains_, Moving<true>{own, loads.items(), motions.items(), first_grain()});
  } else {
    sums.add(grains_, Moving<false>{own, loads.items(), motions.items(), first_grain()});
  }
}

void Bodies::rehearse(const BodyJob& job, const Buffer<Row>& to) const {
  BodyJob own = job;
  own.packs = packs_.data();
  own.rehearse = true;
  if (is_dragged(job)) {
    for_each(slots(), Moving<true>{own, loads.items(), to.items(), 0});
  } else {
    for_each(slots(), Moving<false>{own, loads.items(), to.items(), 0});
  }
}

void Bodies::keep(const Keeping& keeping) {
  keeping(motions, loads, packs_, records_, marks_, odometers_, drifts_, index_of_id_, space_, arranged_period_,
          longest_leverage_);
}

}  // namespace riprap::device
