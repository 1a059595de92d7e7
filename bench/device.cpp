// Times a GPU against the CPU, on a dense periodic specimen in slow undrained shear. The specimen is a small one that
// has been packed as usual, repeated so many times along each axis.
//
// Usage: bench_device CASE REPEATS SECONDS

#include "dynamics/device.hpp"

#include <fmt/core.h>

#include <chrono>

#include "core/parallel.hpp"
#include "run/setup.hpp"
#include "run/shape_library.hpp"
#include "run/study.hpp"

namespace riprap {
namespace {

World repeated(const World& small, int repeats, const Device* device) {
  World world(small.laws(), device);
  const Vec3 cell = small.period()->size;
  world.set_period({repeats * cell});
  for (BodyId id = 0; id < small.bodies().count(); ++id) {
    BodyDefinition grain = small.definition(id);
    const Vec3 place = small.period()->wrapped(grain.position);
    for (int copy = 0; copy < repeats * repeats * repeats; ++copy) {
      grain.position =
          place +
          times(cell, cast<double>(Vector3<int>{copy % repeats, copy / repeats % repeats, copy / repeats / repeats}));
      world.add(grain);
    }
  }
  world.assemble();
  return world;
}

// What a step of soft spheres must read and write, leaving out the rows that neighbours share in the cache.
double bytes_a_step(const World& world) {
  constexpr double a_body = sizeof(BodyPack) / double{pack_size} + 13 * sizeof(double) + 4 * sizeof(Row);
  constexpr double a_lane = sizeof(ContactPack) / double{pack_size} + 9 * sizeof(float) + 4 * sizeof(Row);
  return a_body * static_cast<double>(world.roster().count()) +
         a_lane * static_cast<double>(world.device()->near_pairs());
}

// In steps a second, with the inspections and reviews.
double rate_of(World& world, const Laboratory& lab, double stress, double seconds) {
  const double rate = 1e-3 / lab.specimen.inertial_time(stress);
  Clock clock(lab.clock_for(stress, rate, {}));
  world.set_strain_rate({{-rate / 2, -rate / 2, rate}});
  const auto run_for = [&](double wanted) {
    const auto begun = std::chrono::steady_clock::now();
    for (double steps = 1;; ++steps) {
      world.step(clock.next_step(world));
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begun;
      if (taken.count() > wanted) return steps / taken.count();
    }
  };
  run_for(seconds / 4);
  return run_for(seconds);
}

void compare(const char* file, int repeats, double seconds) {
  const Device& device = open_gpu();
  const Case spec = read_study(file, {}).runs.front().spec;
  ShapeLibrary library;
  const Setup setup(spec, library);
  const Laboratory lab = prepare(setup.laws, *setup.apparatus, *setup.preparation, [](const Laboratory&, double) {});
  const double stress = setup.preparation->stress;

  World gpu = repeated(lab.world, repeats, &device);
  const auto grains = static_cast<double>(gpu.roster().count());
  const WorkCounts before = gpu.counts();
  const double rate = rate_of(gpu, lab, stress, seconds);
  const WorkCounts counts = gpu.counts() - before;
  fmt::print("{}: {:.0f} grains on {}\n  {:.3g} grain-steps/s, with {:.0f} bytes a grain\n", spec.title, grains,
             device.name(), rate * grains, device.peak_bytes() / grains);
  for (std::size_t part = 0; part < work_names.size(); ++part) {
    if (counts.seconds[part] > 0) fmt::print("  {:<11}{:.2f} s\n", work_names[part], counts.seconds[part]);
  }
  if (!setup.laws.hard() &&
      std::ranges::all_of(setup.shapes, [](const auto& shape) { return shape == Shape::sphere(); }))
    fmt::print("  {:.0f}% of the bandwidth of a plain copy\n", 100 * rate * bytes_a_step(gpu) / device.bandwidth());

  // The CPU has a smaller one, which is kinder to its cache.
  World cpu = repeated(lab.world, std::min(repeats, 4), nullptr);
  const auto fewer = static_cast<double>(cpu.roster().count());
  fmt::print("  {:.3g} times the CPU's rate, on {} threads and {:.0f} grains\n",
             rate * grains / (rate_of(cpu, lab, stress, seconds / 2) * fewer), thread_count(), fewer);
}

}  // namespace
}  // namespace riprap

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw riprap::InputError("Usage: bench_device CASE REPEATS SECONDS");
    riprap::compare(argv[1], std::stoi(argv[2]), std::stod(argv[3]));
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs((std::string(error.what()) + "\n").c_str(), stderr));
    return 1;
  }
}
