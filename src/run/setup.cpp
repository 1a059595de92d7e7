#include "run/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "geometry/descriptors.hpp"
#include "lab/lattice.hpp"
#include "run/estimate.hpp"
#include "run/lammps_packing.hpp"
#include "run/mechanism_setup.hpp"

namespace riprap {
namespace {

// The walls are of the specimen's stiffest material, but have their own friction against everything.
LawTable laws_of(const Case& spec, const std::optional<SavedSpecimen>& saved) {
  std::vector<Material> materials = spec.materials;
  ContactSettings contact = spec.contact;
  if (spec.apparatus && spec.specimen) {
    const int wall = static_cast<int>(materials.size());
    const double friction = spec.apparatus->wall_friction;
    std::vector<int> used = saved ? Specimen(saved->grains).materials : std::vector{spec.specimen->material};
    for (const ComponentSpec& component : spec.specimen->components) used.push_back(component.material);
    materials.push_back(materials[stiffest_of(used, LawTable(materials, contact))]);
    for (int other = 0; other < wall; ++other) {
      contact.pairs.push_back({wall, other, friction, std::nullopt, friction > 0 ? std::nullopt : std::optional(0.0)});
    }
  }
  if (!spec.solids.empty()) add_face_materials(materials, contact);
  return {materials, contact};
}

std::optional<SavedSpecimen> saved_for(const Case& spec, ShapeLibrary& library) {
  if (!spec.specimen || !spec.specimen->packing || !spec.specimen->packing->saved) return std::nullopt;
  return load_specimen(spec.specimen->packing->file, spec, library.loaded);
}

void add_warnings(std::span<const ShapeLibrary::Entry> entries, std::vector<std::string>& notes) {
  for (const ShapeLibrary::Entry& entry : entries) {
    if (!entry.warning.empty() && std::ranges::count(notes, entry.warning) == 0) notes.push_back(entry.warning);
  }
}

void give_shape(NamedBody& body, const BodySpec& spec, const ShapeSpec& shape, const ShapeLibrary::Entry& entry) {
  if (!entry.not_solid.empty() && spec.motion == Motion::free) {
    throw InputError(fmt::format(R"(The body '{}' is free, but {}. Mend the mesh, or give the body motion = "fixed".)",
                                 spec.name, entry.not_solid));
  }
  BodyDefinition& definition = body.definition;
  const Shape::Origin& origin = entry.shape->origin();
  const double scale = scale_of(shape);
  const auto* plane = std::get_if<PlaneSpec>(&shape);
  body.axes = plane != nullptr ? from_z_to(plane->normal) : origin.axes;
  definition.shape = entry.shape;
  definition.size = scale * origin.size;
  definition.material = spec.material;
  definition.position += rotate(spec.orientation, scale * origin.centre);
  definition.orientation = spec.orientation * body.axes;
}

void give_mass(NamedBody& body, const BodySpec& spec, double density) {
  BodyDefinition& definition = body.definition;
  definition.fill(spec.mass ? *spec.mass / volume_of_size(definition.size) : density);
  if (!spec.inertia || spec.motion != Motion::free) return;
  // The moments are given along the body's axes, and are kept along the shape's principal ones.
  const Mat3 axes = to_matrix(inverse(body.axes));
  const Vec3 rows[3] = {axes.x, axes.y, axes.z};
  for (int axis = 0; axis < 3; ++axis) {
    definition.inertia[axis] = dot(rows[axis], times(*spec.inertia, rows[axis]));
    if (norm(times(*spec.inertia, rows[axis]) - definition.inertia[axis] * rows[axis]) > 1e-4 * norm(*spec.inertia)) {
      throw InputError(
          fmt::format("The principal axes of the mesh of '{}' are not the body's axes, so `inertia` cannot "
                      "be given. Leave it out, and it follows from the shape and the mass.",
                      spec.name));
    }
  }
}

std::vector<PackedSphere> spheres_of(const PackingSpec& packing, bool for_apparatus) {
  if (!packing.lattice) return read_ready_spheres(packing, for_apparatus);
  const LatticeSpec& lattice = *packing.lattice;
  const double count = lattice.layers * (lattice.length / lattice.diameter) * (lattice.width / lattice.diameter);
  limits::require_memory(count * (sizeof(Vec3) + sizeof(PackedSphere) + sizeof(BodyDefinition)),
                         fmt::format("A lattice of some {:.2g} spheres", count),
                         "Use fewer layers, or larger spheres.");
  std::vector<PackedSphere> spheres;
  for (const Vec3& centre : lattice_centres(lattice)) spheres.push_back({centre, lattice.diameter / 2});
  return spheres;
}

std::vector<BodyDefinition> read_grains(const SpecimenSpec& specimen, const std::vector<PackedSphere>& spheres,
                                        double density) {
  std::vector<BodyDefinition> grains;
  const Blocks blocks{std::ssize(spheres)};
  grains.reserve(blocks.end() - blocks.begin());
  for (const PackedSphere& sphere : std::span(spheres.begin() + blocks.begin(), spheres.begin() + blocks.end())) {
    grains.push_back({.size = 2 * sphere.radius,
                      .material = specimen.material,
                      .position = sphere.position,
                      .spin_locked = !specimen.rotation});
    grains.back().fill(density);
  }
  return grains;
}

GrainStock::Component component_of(const ComponentSpec& spec, std::span<const ShapeLibrary::Entry> entries,
                                   double density) {
  GrainStock::Component stock{{}, spec.grading, spec.material, density, spec.share};
  for (const ShapeLibrary::Entry& entry : entries) {
    if (!entry.not_solid.empty()) {
      throw InputError(
          fmt::format("A grain must be a closed solid, but {}. Mend the mesh or leave it out; `riprap shape` "
                      "lists a mesh's defects.",
                      entry.not_solid));
    }
    stock.kinds.push_back({entry.shape});
  }
  if (spec.grading.by_sieve) {
    parallel_for(stock.kinds.size(), [&](std::size_t index) {
      GrainStock::Kind& kind = stock.kinds[index];
      if (kind.shape->kind() == ShapeKind::solid) kind.size_per_grade = 1 / sieve_size(kind.shape->mesh());
    });
  }
  return stock;
}

}  // namespace

Setup::Setup(const Case& spec, ShapeLibrary& library) : saved(saved_for(spec, library)), laws(laws_of(spec, saved)) {
  if (spec.apparatus) apparatus.emplace(*spec.apparatus, static_cast<int>(spec.materials.size()));
  std::size_t meshes = 0;
  const auto entries_of = [&](const ShapeSpec& shape, std::size_t copies) {
    const double tolerance = spec.contact.surface_tolerance;
    const auto entries = copies == 1 ? std::span(&library.shape(shape, spec.seed, tolerance), 1)
                                     : std::span(library.shapes(shape, spec.seed, tolerance));
    add_warnings(entries, notes);
    for (const ShapeLibrary::Entry& entry : entries) {
      if (std::ranges::count(shapes, entry.shape) == 0) shapes.push_back(entry.shape);
      meshes += entry.shape->mesh().triangles.empty() ? 0 : copies;
    }
    return entries;
  };

  for (const BodySpec& given : spec.bodies) {
    NamedBody body{{.shape = Shape::point(),
                    .position = given.position,
                    .orientation = given.orientation,
                    .velocity = given.velocity,
                    .spin = given.spin,
                    .motion = given.motion,
                    .collides = given.collide,
                    .name = given.name}};
    if (given.shape) give_shape(body, given, *given.shape, entries_of(*given.shape, 1).front());
    give_mass(body, given, given.material >= 0 ? spec.materials[given.material].density : 0);
    if (given.flexible) give_flexibility(spec, static_cast<int>(bodies.size()), library, body);
    if (body.segment.shape && std::ranges::count(shapes, body.segment.shape) == 0) shapes.push_back(body.segment.shape);
    bodies.push_back(std::move(body));
  }
  if (!spec.solids.empty()) entries_of(SphereSpec{}, 2);
  solids.first_contact_material = laws.materials() / 2;
  for (const SolidSpec& given : spec.solids)
    solids.solids.push_back(make_solid(given, library, spec.contact.surface_tolerance, notes));
  grids = make_eulerian(spec, library, notes);
  if (spec.mechanism) mechanism = std::make_shared<const MechanismSetup>(spec, *this);

  if (spec.specimen) {
    const SpecimenSpec& specimen = *spec.specimen;
    if (saved) {
      packing = std::exchange(saved->grains, {});
      for (const SharedShape& shape : saved->shapes) {
        if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
        meshes += shape->mesh().triangles.empty() ? 0 : 2;
      }
    } else if (specimen.packing) {
      entries_of(SphereSpec{}, 2);
      packing = read_grains(specimen, spheres_of(*specimen.packing, apparatus.has_value()),
                            spec.materials[specimen.material].density);
    } else {
      GrainStock stock{.spin_locked = !specimen.rotation};
      for (const ComponentSpec& component : specimen.components) {
        stock.components.push_back(
            component_of(component, entries_of(component.shape, 2), spec.materials[component.material].density));
      }
      if (spec.crushable) {
        entries_of(SphereSpec{}, 2);
        make_crushable(stock, *spec.crushable, spec.seed, library, solids, shapes);
        notes.push_back(porosity_note(solids));
      }
      preparation = {specimen.recipe,
                     std::move(stock),
                     specimen.count,
                     (*apparatus)->wanted_volume(),
                     spec.stages.front().preparation_stress(),
                     -spec.gravity.z,
                     spec.seed};
    }
  }

  grains = preparation ? preparation->expected_count() : total_over_ranks(std::ssize(packing));
  if (apparatus && !preparation && !saved) (*apparatus)->check(packing);
  if (apparatus && saved && saved->outline != (*apparatus)->outline()) {
    throw InputError(fmt::format("The saved specimen was made in {}, and this apparatus is {}. Use the same kind.",
                                 saved->outline, (*apparatus)->outline()));
  }

  // Fields are built here, on all threads, where a failure is still bad input.
  if (meshes < 2 || spec.mechanism_alone || std::ranges::none_of(shapes, &Shape::needs_field)) return;
  const auto meets_its_like = [&](const SharedShape& shape) {
    const auto body = std::ranges::find(bodies, shape, [](const NamedBody& one) { return one.definition.shape; });
    return body == bodies.end() || body->definition.motion == Motion::free;
  };
  limits::require_memory(field_bytes(shapes) * ranks_on_this_machine(),
                         fmt::format("The distance fields of {} shapes", shapes.size()),
                         "Use fewer shapes, or raise contact.surface_tolerance.");
  parallel_for(shapes.size(), [&](std::size_t index) {
    if (shapes[index]->needs_field() && meets_its_like(shapes[index])) std::ignore = shapes[index]->smooth();
  });
}

BodyId Setup::add_bodies(World& world) const {
  const BodyId first = world.roster().count();
  for (const NamedBody& body : bodies) world.add(body.definition);
  if (!mechanism) return first;
  for (const auto& [one, other] : mechanism->model.apart) {
    if (one > 0) world.keep_apart(first + one - 1, first + other - 1);
  }
  return first;
}

}  // namespace riprap
