#include "run/device_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "dynamics/device.hpp"

namespace riprap {
namespace {

// Dense specimens hold 1.3 and 13 kB at their peak. Flows and the pool of memory need more.
constexpr double device_bytes_a_sphere = 2000;
constexpr double device_bytes_a_solid = 18000;
// The threads that look at shapes have lists of their own, and there are more of them in a larger run.
constexpr double list_bytes_a_solid = 50000;
constexpr double most_list_bytes = 1.7e9;

bool is_compound(const Shape& shape) { return !shape.parts().empty(); }

}  // namespace

double check_for_device(const Case& spec, const Setup& setup, const Device& device) {
  const bool compounds =
      std::ranges::any_of(setup.shapes, [](const SharedShape& shape) { return is_compound(*shape); });
  const std::pair<bool, const char*> parts[] = {{spec.mechanism, "Joints, springs, loads and flexible parts"},
                                                {!spec.solids.empty(), "Bonded bodies"},
                                                {spec.crushable.has_value(), "Crushable grains"},
                                                {spec.cement.has_value(), "Cemented grains"},
                                                {!spec.eulerians.empty(), "Eulerian bodies"},
                                                {compounds, "Compound shapes"},
                                                {divided(), "Runs that are shared among ranks"}};
  for (const auto& [present, name] : parts) {
    if (present) throw InputError(fmt::format("{} cannot run on a GPU. Leave out --device cuda.", name));
  }

  const auto bodies = static_cast<double>(setup.grains + std::ssize(setup.bodies));
  double bytes = 2e8;
  bool solids = setup.laws.hard();
  bool fields = false;
  for (const SharedShape& shape : setup.shapes) {
    solids = solids || shape->kind() == ShapeKind::solid;
    fields = fields || shape->needs_field();
    bytes += 250 * static_cast<double>(shape->mesh().triangles.size());
    if (shape->needs_field()) bytes += 1.9 / std::pow(shape->tolerance(), 3);
  }
  if (fields) bytes += std::min(list_bytes_a_solid * bodies, most_list_bytes);
  // A search for a void ratio holds a loose and a dense specimen.
  const bool two = setup.preparation && (setup.preparation->void_ratio || setup.preparation->relative_density);
  bytes += (two ? 1.5 : 1) * bodies * (solids ? device_bytes_a_solid : device_bytes_a_sphere);
  if (bytes <= device.free_bytes()) return bytes;
  throw InputError(fmt::format(
      "{} grains need about {:.3g} GB, and {} has {:.3g} GB free. Lower specimen.count, or leave out --device cuda.",
      setup.grains, bytes / 1e9, device.name(), device.free_bytes() / 1e9));
}

}  // namespace riprap
