#pragma once

#include "dynamics/shape_points.hpp"

namespace riprap {

// A tile's pairs that are not two spheres under soft contact. Their points are found once and then advanced by the
// kernels with frozen normals; the shapes are looked at again only when the pair has moved by the refresh bound.
class ShapeContacts {
 public:
  ShapeContacts(const LawTable& laws, std::uint32_t idle_body) : points_(laws, idle_body) {}

  // Where a pair stood before the bodies were arranged anew.
  struct Earlier {
    const ShapeContacts* owner = nullptr;
    std::size_t index = 0;
  };
  using Recall = std::function<Earlier(BodyPair)>;

  // Takes sorted pairs, and carries over all that is known of those that were near before. An inspection must follow.
  void adopt(const Surroundings& around, const Territory& territory, std::span<const BodyPair> pairs,
             const Recall& recall);
  template <class Visit>
  void for_each_pair(const Visit& visit) const {
    for (const Watch& watch : watches_) visit(watch.pair);
  }
  [[nodiscard]] Earlier find(BodyPair pair) const;

  Findings inspect(const Surroundings& around, const Territory& territory);
  void hasten(float distance);
  // Makes every pair that has points due for a refresh.
  void expire();

  Losses<double> load(const Kernels& kernels, const ContactJob& common) { return points_.load(kernels, common); }
  [[nodiscard]] ContactJob job(const ContactJob& common) { return points_.hard_job(common); }
  void visit(const Surroundings& around, float widest, const ContactVisitor& visitor) const {
    points_.visit(around, holdings_, widest, visitor);
  }
  void edit(const Surroundings& around, const ContactEditor& editor) { points_.edit(around, holdings_, editor); }
  [[nodiscard]] const ShapePoints& points() const { return points_; }

  void keep(State& state);

 private:
  // Read at every inspection.
  struct Watch {
    BodyPair pair;
    float due = 0;  // the sum of the two odometers at which the pair may have moved too far
  };
  struct Due {
    std::uint32_t index;
    float closed;
  };

  void list_due(const Surroundings& around, std::vector<Due>& due);
  void refresh(const ShapePoints::Place& place, const ShapePair& shapes, double closed, Manifold& earlier,
               Findings& findings);

  std::vector<Watch> watches_;
  std::vector<PairMemory> memories_;  // read when the watch is due
  std::vector<ShapePoints::Holding> holdings_;
  ShapePoints points_;
};

}  // namespace riprap
