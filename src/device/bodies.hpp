#pragma once

#include <memory>

#include "device/algorithms.hpp"
#include "dynamics/conversion.hpp"
#include "dynamics/device.hpp"

namespace riprap::device {

struct Mark {
  Vec3 position;
  Quat orientation;
};

// The bodies, as kernels see them. Their marks are where they were at the last inspection.
struct BodiesView {
  Items<BodyPack> packs;
  Items<DeviceBody> records;
  Items<Mark> marks;
  Items<float> odometers;
  Items<FlatShape> shapes;
  Space space;
  Conversion conversion;

  [[nodiscard]] RIPRAP_KERNEL BodyLane<BodyPack> lane(Index body) const {
    return {packs[body / pack_size], body % pack_size};
  }
  [[nodiscard]] RIPRAP_KERNEL const BodyFacts& facts(Index body) const { return records[body].facts; }
  [[nodiscard]] RIPRAP_KERNEL Placed marked(Index body) const {
    return {marks[body].position, marks[body].orientation, records[body].size, &shapes[records[body].shape]};
  }
  [[nodiscard]] RIPRAP_KERNEL bool bounded(Index body) const {
    const ShapeKind kind = shapes[records[body].shape].kind();
    return kind != ShapeKind::point && kind != ShapeKind::plane;
  }
  [[nodiscard]] RIPRAP_KERNEL double radius(Index body) const {
    return records[body].size * shapes[records[body].shape].bounding_radius();
  }
  [[nodiscard]] RIPRAP_KERNEL Vec3 wrapped(const Vec3& point) const {
    return space.periodic ? space.period.wrapped(point) : point;
  }
  // To the second's nearest image.
  [[nodiscard]] RIPRAP_KERNEL Vec3 offset(BodyPair pair) const {
    const Vec3 direct = marks[pair.second].position - marks[pair.first].position;
    return space.periodic ? space.period.nearest(direct) : direct;
  }
  [[nodiscard]] RIPRAP_KERNEL float travelled(BodyPair pair) const {
    return odometers[pair.first] + odometers[pair.second];
  }
  [[nodiscard]] RIPRAP_KERNEL double size_of(BodyPair pair) const {
    return pair_size(marked(pair.first), marked(pair.second));
  }
  [[nodiscard]] RIPRAP_KERNEL PairLaw law_between(BodyPair pair) const {
    return conversion.law_between(facts(pair.first), marked(pair.first), facts(pair.second), marked(pair.second));
  }
  // Findings name bodies as the host does.
  RIPRAP_KERNEL void note_overlap(Findings& findings, BodyPair pair, double overlap) const {
    findings.note_overlap({records[pair.first].home, records[pair.second].home}, facts(pair.first), facts(pair.second),
                          overlap);
  }
};

// The named bodies and the blanks keep the host's places. The grains are sorted again whenever pairs are listed.
class Bodies {
 public:
  void set_shapes(Span<FlatShape> shapes);
  void set_laws(const LawView& laws, const Units& units);
  void take(Span<DeviceBody> records, const BodyPack* packs, Index named);
  void put_named(const BodyPack* packs) { packs_.write(packs, first_grain() / pack_size); }
  void put_grains(const BodyPack* packs);
  void fetch_grains(BodyPack* packs, Row* grain_loads, Row* grain_motions) const;
  void set_lightness(Span<float> lightness);

  [[nodiscard]] Extent extent(const Space& space);
  // Marks the bodies and clears their odometers. Returns each one's index as of the last time, or `no_index`.
  [[nodiscard]] Buffer<Index> arrange(const Extent& extent);
  [[nodiscard]] Travel mark(const Space& space);

  void move(const BodyJob& job, Sum<StepSums>& sums);
  // What `move` would put into `motions`, for the named bodies too.
  void rehearse(const BodyJob& job, const Buffer<Row>& to) const;

  [[nodiscard]] BodiesView view() const;
  [[nodiscard]] Index slots() const { return records_.size(); }
  [[nodiscard]] Index named() const { return named_; }
  [[nodiscard]] Index first_grain() const { return (named_ + pack_size - 1) / pack_size * pack_size; }
  [[nodiscard]] Index grains() const { return grains_; }
  [[nodiscard]] const LawView& laws() const { return laws_; }
  [[nodiscard]] const Units& units() const { return units_; }

  void keep(const Keeping& keeping);

  Buffer<Row> motions;
  Buffer<Row> loads;

 private:
  struct Shapes {
    Buffer<char> arrays;
    Buffer<FlatShape> records;
  };

  Buffer<BodyPack> packs_;
  Buffer<DeviceBody> records_;
  Buffer<Mark> marks_;
  Buffer<float> odometers_;
  Buffer<Vec3f> drifts_;
  Buffer<Index> index_of_id_;
  std::shared_ptr<const Shapes> shapes_;  // which point into themselves, so copies share them
  Buffer<PairLaw> unit_laws_;
  LawView laws_;
  Units units_;
  Space space_;
  Period arranged_period_;
  double longest_leverage_ = 0;
  Index named_ = 0;
  Index grains_ = 0;
};

}  // namespace riprap::device
