#pragma once

#include <array>
#include <vector>

#include "dynamics/seats.hpp"
#include "dynamics/surroundings.hpp"

namespace riprap {

// Seats in packs, for the soft contacts of pairs that are not two spheres. Pairs with about as many points share a
// bench, and a bench has no holes.
class PairLanes {
 public:
  PairLanes(bool rolling, std::uint32_t idle_body) : has_rolling_(rolling), idle_body_(idle_body) {}

  // `owner` is the caller's own number for the pair.
  [[nodiscard]] std::uint32_t acquire(const Surroundings& around, const Territory& territory, BodyPair pair, int points,
                                      std::uint32_t owner);
  // Returns the owner of the pair that has moved into the seat, if any has.
  [[nodiscard]] std::uint32_t release(std::uint32_t seat);
  [[nodiscard]] static bool suits(std::uint32_t seat, int points) { return seat % benches == bench_for(points); }

  void read(std::uint32_t seat, Patch& patch) const;
  void write(std::uint32_t seat, const Patch& patch);
  [[nodiscard]] float stiffness(std::uint32_t seat) const;

  Losses<double> load(const Kernels& kernels, const ContactJob& job);
  void visit(const Surroundings& around, float widest, const ContactVisitor& visitor) const;
  void edit(const Surroundings& around, const ContactEditor& editor);
  [[nodiscard]] double energy(bool hertz) const;
  [[nodiscard]] std::size_t used() const;

  void keep(State& state);

 private:
  struct Tenant {
    std::uint32_t owner;
    int points;
  };
  struct Bench {
    int size = 0;
    std::vector<Tenant> tenants;
    mutable std::vector<PairPack> pairs;
    mutable std::vector<PointPack> points;
    mutable std::vector<LinkPack> links;
    mutable std::vector<RollingPack> rolling;

    [[nodiscard]] Seats seats() const {
      return {pairs.data(), points.data(), links.data(), rolling.empty() ? nullptr : rolling.data(), size};
    }
    void resize(std::size_t packs, bool rolls);
    void read(std::uint32_t place, Patch& patch) const { seats().read(place, tenants[place].points, patch); }
    void clear(std::uint32_t place, std::uint32_t idle_body);
  };

  std::array<Bench, benches> benches_{
      {{bench_size(0)}, {bench_size(1)}, {bench_size(2)}, {bench_size(3)}, {bench_size(4)}, {bench_size(5)}}};
  bool has_rolling_;
  std::uint32_t idle_body_;  // what empty lanes point at
};

}  // namespace riprap
