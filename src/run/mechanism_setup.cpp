#include "run/mechanism_setup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/suggest.hpp"
#include "mechanism/assembly.hpp"
#include "mechanism/observer.hpp"

namespace riprap {
namespace {

// Past these, locating every impact, or following every vibration, costs more than it gives.
constexpr std::ptrdiff_t most_colliding = 20;
constexpr double most_spring_radians = 1e5;

std::vector<Model::Link> links_of(const Case& spec, const Setup& setup) {
  std::vector<char> involved(spec.bodies.size() + 1);
  for (const JointSpec& joint : spec.joints) involved[joint.bodies[0] + 1] = involved[joint.bodies[1] + 1] = 1;
  for (const LoadSpec& load : spec.loads) involved[load.body + 1] = 1;
  std::map<const Shape*, std::shared_ptr<const Contour>> contours;
  std::vector<Model::Link> links;
  links.reserve(setup.bodies.size());
  for (const NamedBody& body : setup.bodies) {
    Model::Link& link = links.emplace_back(Model::Link{body.definition, body.part});
    if (!spec.mechanism_alone) {
      // The world moves all other bodies, and finds all contacts.
      if (involved[links.size()] == 0 && !body.part) link.body = {.shape = Shape::point(), .motion = Motion::fixed};
    } else if (link.body.collides && link.body.shape->kind() != ShapeKind::point) {
      auto& contour = contours[link.body.shape.get()];
      if (!contour)
        contour = contour_of(*link.body.shape, spec.contact.by_facets ? Detection::mesh : Detection::geometry);
      link.contour = contour;
    }
  }
  return links;
}

// The fastest that a spring or a damper could move its two links, if nothing else held them.
double fastest_spring(Solver& solver) {
  double fastest = 0;
  for (const JointRows& rows : solver.equations.joints) {
    for (int row = 0; row < 6; ++row) {
      if (rows.roles[row] != JointRows::Role::sprung) continue;
      Six unit{};
      unit[row] = 1;
      std::ranges::fill(solver.force, 0.0);
      rows.push(unit, solver.force);
      solver.joints.solve(solver.force, {}, solver.x, solver.multipliers);
      const double mobility = std::max(0.0, rows.times(solver.x)[row]);
      fastest = std::max({fastest, std::sqrt(rows.stiffness[row] * mobility), rows.damping[row] * mobility});
      if (solver.model.joints.size() > 1000) return fastest;  // of so many, one stands for all
    }
  }
  return fastest;
}

std::pair<Integrator, std::string> choose(const Case& spec, Solver& solver, const Model::Link* faceted_link) {
  const Model& model = solver.model;
  if (!spec.mechanism_alone) return {Integrator::moreau_jean, "it steps with the grains' own contacts"};
  if (faceted_link != nullptr) {
    return {Integrator::moreau_jean,
            fmt::format("'{}' touches by its facets, and each would be an event", faceted_link->body.name)};
  }
  if (std::ranges::count_if(model.links, [](const Model::Link& link) { return link.contour && link.free(); }) >
      most_colliding) {
    return {Integrator::moreau_jean, "so many bodies can collide that their impacts would crowd together"};
  }
  if (!model.frequencies.empty()) return {Integrator::stabilized_alpha, "flexible parts are stiff"};
  if (fastest_spring(solver) * spec.run.duration > most_spring_radians)
    return {Integrator::stabilized_alpha, "a spring or a damper is stiff"};
  return {Integrator::rk4, "the bodies are rigid and few of them can touch"};
}

std::string shortened(std::vector<std::string> names) {
  constexpr std::size_t most = 8;
  if (names.size() > most) {
    const std::size_t more = names.size() - most + 1;
    names.resize(most);
    names.back() = fmt::format("{} more that summary.json lists", more);
  }
  return listed(names, "and");
}

}  // namespace

MechanismSetup::MechanismSetup(const Case& spec, Setup& setup)
    : model(links_of(spec, setup), spec.joints, spec.loads, setup.laws, spec.gravity, spec.run.drag) {
  if (!model.thickened.empty()) {
    setup.notes.push_back(fmt::format(
        "The least inertia of '{}'{} was raised to {:g} of its mass times the square of its longest arm.",
        model.thickened.front(), model.thickened.size() > 1 ? ", as of some others," : "", Model::least_inertia));
  }
  Solver solver(model);
  try {
    start = assemble(solver, setup.notes);
  } catch (const RunError& error) {
    throw InputError(error.what());
  }
  solver.joints.factor(start.redundancy);
  for (std::size_t link = 1; link < model.links.size(); ++link) {
    if (!model.links[link].free()) continue;
    BodyDefinition& body = setup.bodies[link - 1].definition;
    body.jointed = true;
    body.position = model.origin + start.phase.poses[link].position;
    body.orientation = start.phase.poses[link].orientation;
    body.velocity = linear_of(start.phase.velocity, link);
    body.spin = angular_of(start.phase.velocity, link);
    if (const auto& part = model.links[link].part) {
      for (const double frequency : part->frequencies)
        record.free_frequencies[body.name].push_back(frequency / (2 * pi));
    }
  }

  const auto rough =
      std::ranges::find_if(model.links, [](const Model::Link& link) { return link.contour && faceted(*link.contour); });
  const Model::Link* faceted_link = rough != model.links.end() && solver.finder.has_shapes() ? &*rough : nullptr;
  const auto [best, reason] = choose(spec, solver, faceted_link);
  settings.integrator = spec.run.integrator.value_or(best);
  record.integrator = integrator_names.at(static_cast<std::size_t>(settings.integrator));
  if (!spec.run.integrator && spec.mechanism_alone)
    setup.notes.push_back(fmt::format("The integrator is {}, because {}.", record.integrator, reason));
  if (settings.integrator != Integrator::moreau_jean && faceted_link != nullptr) {
    warnings.push_back(fmt::format(
        R"(An event-driven integrator is a poor match for contact by facets, which '{}' has: every edge is an impact. Use integrator = "moreau-jean"{}.)",
        faceted_link->body.name, spec.contact.by_facets ? R"(, or detection = "geometry")" : ""));
  }
  if (settings.integrator == Integrator::rk4 && best == Integrator::stabilized_alpha) {
    setup.notes.push_back(
        fmt::format(R"(rk4 will be slow, because {}. "stabilized-generalized-alpha" suits that.)", reason));
  }
  if (settings.integrator == Integrator::moreau_jean && spec.run.tolerance && spec.mechanism_alone) {
    setup.notes.emplace_back("Under moreau-jean only the step sets the accuracy, so run.tolerance has no effect.");
  }
  settings.duration = spec.run.duration > 0 ? spec.run.duration : 1;
  settings.step = spec.run.step;
  // Fast vibrations that carry nothing would set the step at a tighter one.
  const bool stiff = best == Integrator::stabilized_alpha && settings.integrator != Integrator::rk4;
  if (settings.integrator != Integrator::moreau_jean)
    settings.tolerance = spec.run.tolerance.value_or(stiff ? 1e-6 : settings.tolerance);
  settings.theta = spec.run.theta.value_or(settings.theta);
  settings.spectral_radius = spec.run.spectral_radius.value_or(settings.spectral_radius);

  const Observer::Makeup makeup = Observer(model).makeup(start);
  record.freedoms = makeup.freedoms;
  record.redundant_constraints = makeup.redundant;
  record.undetermined_reactions = makeup.undetermined;
  if (makeup.undetermined.empty()) return;
  setup.notes.push_back(
      fmt::format("{} of the joints' constraints {} redundant. The motion is unique, but these reactions are not: {}.",
                  makeup.redundant, makeup.redundant == 1 ? "is" : "are", shortened(makeup.undetermined)));
}

void give_flexibility(const Case& spec, int index, ShapeLibrary& library, NamedBody& body) {
  const BodySpec& given = spec.bodies[index];
  std::vector<Vec3> attachments;
  const auto attach = [&](const Vec3& point) {
    attachments.push_back(rotate(inverse(given.orientation), point - given.position));
  };
  for (const JointSpec& joint : spec.joints) {
    if (joint.bodies[0] == index && !joint.geared) attach(joint.at);
    if (joint.bodies[1] == index && !joint.geared) attach(joint.second_at);
  }
  for (const LoadSpec& load : spec.loads) {
    if (load.body == index) attach(load.at.value_or(given.position));
  }
  try {
    body.part = std::make_shared<const ModalPart>(condense(*given.flexible, attachments));
  } catch (const InputError& error) {
    throw InputError(fmt::format("The flexible body '{}': {}", given.name, error.what()));
  }
  body.axes = body.part->axes;
  body.definition.mass = body.part->mass;
  body.definition.inertia = body.part->inertia;
  body.definition.position += rotate(given.orientation, body.part->centre);
  body.definition.orientation = given.orientation * body.axes;
  if (const std::optional<PartSpec> piece = segment_shape(*given.flexible, *body.part)) {
    const SharedShape& shape = library.shape(piece->shape, spec.seed, spec.contact.surface_tolerance).shape;
    body.segment = {shape, {}, piece->orientation * shape->origin().axes, shape->origin().size};
  }
}

}  // namespace riprap
