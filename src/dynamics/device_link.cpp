#include "dynamics/device_link.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/modules.hpp"
#include "core/parallel.hpp"
#include "dynamics/device.hpp"
#include "geometry/flattening.hpp"

namespace riprap {
namespace {

struct Sizes {
  double least = HUGE_VAL;
  double most = 0;

  void add(double size) {
    least = std::min(least, size);
    most = std::max(most, size);
  }
};

// A device cannot build a shape's parts on first use, so this foresees the methods that ShapePair may pick.
std::vector<Flattening> parts_needed(std::span<const SharedShape> shapes, std::span<const DeviceBody> bodies) {
  std::vector<Sizes> sizes(shapes.size());
  Sizes concave;
  double largest[2] = {};  // of all meshes
  double largest_surface = 0;
  bool planes = false;
  for (const DeviceBody& body : bodies) {
    const Shape& shape = *shapes[body.shape];
    sizes[body.shape].add(body.size);
    planes = planes || shape.kind() == ShapeKind::plane;
    if (shape.needs_field()) concave.add(body.size);
    if (shape.kind() == ShapeKind::surface) largest_surface = HUGE_VAL;
    if (shape.kind() != ShapeKind::solid || shape.has_pieces()) continue;
    largest[1] = std::max(largest[1], std::min(largest[0], body.size));
    largest[0] = std::max(largest[0], body.size);
  }
  constexpr double ratio = 1.001 * largest_smooth_ratio;
  std::vector<Flattening> parts(shapes.size());
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    const auto [least, most] = sizes[number];
    if (most == 0) continue;
    if (shapes[number]->needs_field()) {
      const double partner = std::max(largest_surface, largest[least == largest[0] ? 1 : 0]);
      parts[number] = {ratio * partner >= least, partner > 0.999 * largest_smooth_ratio * least, planes};
    } else if (shapes[number]->polyhedron() != nullptr) {
      parts[number].field = ratio * concave.most >= least && ratio * most >= concave.least;
    }
  }
  return parts;
}

}  // namespace

const Device& open_gpu() {
  std::string fault;
  void* opener = open_module("RIPRAP_CUDA", "riprap-cuda.so", device_opener, false, fault);
  if (opener != nullptr) return *reinterpret_cast<OpenDevice*>(opener)(RIPRAP_ENGINE_DIGEST);
  throw InputError(fmt::format("--device cuda needs the part that `make cuda` builds, and it is missing ({}).", fault));
}

DeviceLink::DeviceLink(const Device* device)
    : device_(device), world_(device != nullptr ? device->make_world() : nullptr) {}
DeviceLink::DeviceLink(const DeviceLink& other)
    : device_(other.device_),
      world_(other ? other->copy() : nullptr),
      shape_parts_(other.shape_parts_),
      stale_(other.stale_) {}
DeviceLink::DeviceLink(DeviceLink&& other) noexcept = default;
DeviceLink& DeviceLink::operator=(const DeviceLink& other) { return *this = DeviceLink(other); }
DeviceLink& DeviceLink::operator=(DeviceLink&& other) noexcept = default;
DeviceLink::~DeviceLink() = default;

void DeviceLink::hand_over(Bodies& bodies, const LawTable& laws, const Units& units) {
  // Blanks have the first shape. A restart may merge two that are alike, so each keeps its place among the admitted.
  std::vector<SharedShape> shapes{Shape::point()};
  std::unordered_map<const Shape*, std::uint32_t> numbers{{shapes.front().get(), 0}};
  for (const SharedShape& shape : bodies.shapes()) {
    numbers.emplace(shape.get(), shapes.size());
    shapes.push_back(shape);
  }
  std::vector<DeviceBody> records(bodies.slots());
  for (std::uint32_t index = 0; index < bodies.slots(); ++index)
    records[index] = {bodies.facts(index), bodies.marked(index).size, numbers.at(bodies.marked(index).shape), index};

  std::vector<Flattening> parts = parts_needed(shapes, records);
  for (std::size_t number = 0; number < shapes.size(); ++number)
    parts[number] = parts[numbers.at(shapes[number].get())];
  std::vector<int> codes(parts.size());
  std::ranges::transform(parts, codes.begin(),
                         [](const Flattening& one) { return one.field + 2 * one.roots + 4 * one.prominent; });
  if (std::exchange(shape_parts_, codes) != codes) {
    std::vector<FlatShape> flat(shapes.size());
    parallel_for(shapes.size(), [&](std::size_t number) { flat[number] = parts[number].of(*shapes[number]); });
    world_->set_shapes(flat);
  }
  world_->set_laws(laws.view(), units);
  world_->take(records, bodies.packs_from(0), bodies.named());
}

bool DeviceLink::fetch(Bodies& bodies) {
  if (!stale_) return false;
  world_->fetch_grains(bodies.packs_from(0), bodies.loads.data(), bodies.motions.data());
  bodies.mark_all();
  stale_ = false;
  return true;
}

}  // namespace riprap
