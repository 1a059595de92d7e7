#include "run/case_file.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/forms.hpp"
#include "core/limits.hpp"
#include "dynamics/material_keys.hpp"
#include "geometry/shape_keys.hpp"
#include "io/sieve_file.hpp"
#include "io/toml.hpp"
#include "lab/apparatus_keys.hpp"
#include "lab/specimen_keys.hpp"
#include "lab/stage_keys.hpp"
#include "run/body_keys.hpp"
#include "run/eulerian_keys.hpp"
#include "run/lammps_packing.hpp"
#include "run/measured_keys.hpp"
#include "run/mechanism_keys.hpp"
#include "run/solid_keys.hpp"

namespace riprap {
namespace {

struct CaseKeys : Keys {
  std::int64_t format = with_default("format", 1, form::integer(1), "The version of this file format.");
  std::string title = with_default("title", "", form::text(), "Heads the report.");
  std::int64_t seed = with_default("seed", 1, form::integer(0), "The same seed gives the same specimen.");
  Vec3 gravity = with_default("gravity", Vec3{}, form::triple(form::quantity(dimension::acceleration)), "z is up.");
  std::int64_t dimensions = with_default("dimension", 3, form::integer(1, 3),
                                         "Eulerian scenes may have 1, along x, or 2, in plane strain in x and y.");
  Entry materials = with_default("material", Value{}, form::table(), "See `[material.NAME]`.");
  Entry contact = with_default("contact", Value{}, form::table(), "See `[contact]`.");
  std::optional<Entry> specimen = optional("specimen", form::table(), "See `[specimen]`.");
  std::optional<Entry> apparatus = optional("apparatus", form::table(), "See `[apparatus]`.");
  std::optional<std::vector<Entry>> stages = optional("stage", form::tables(), "A case without any is a scene.");
  std::optional<std::vector<Entry>> bodies = optional("body", form::tables(), "See `[[body]]`.");
  std::optional<std::vector<Entry>> joints = optional("joint", form::tables(), "See `[[joint]]`.");
  std::optional<std::vector<Entry>> springs = optional("spring", form::tables(), "See `[[spring]]`.");
  std::optional<std::vector<Entry>> loads = optional("load", form::tables(), "See `[[load]]`.");
  Entry run = with_default("run", Value{}, form::table(), "See `[run]`.");
  Entry output = with_default("output", Value{}, form::table(), "See `[output]`.");
  std::optional<Entry> measured = optional("measured", form::table(), "See `[measured]`.");
  std::optional<Entry> sweep = optional("sweep", form::table(), R"(Lines of `"dotted.path" = [values]`.)");
};

struct RunKeys : Keys {
  std::optional<double> duration = optional("duration", form::positive(dimension::time),
                                            "Needed for a scene. For a steady state, the longest that it may take.");
  std::optional<bool> steady =
      optional("steady", form::flag(), "If true, Eulerian bodies are damped until they are at rest.");
  std::optional<double> step = optional(
      "step", form::positive(dimension::time),
      "The time step. Without it the program picks a stable one. With bonds or Eulerian bodies it is the longest.");
  double drag = with_default("drag", RunSpec{}.drag, form::not_negative(dimension::rate),
                             "For a scene: a force of −drag × mass × velocity.");
  std::optional<double> tolerance = optional(
      "tolerance", form::quantity(dimension::number, {1e-12, 0.1}),
      "Hard contact: sweep until the residual is below this. A scene of up to 100 bodies does so to 1e-6 by itself. An "
      "event-driven mechanism: the error of a step, by default 1e-8, or 1e-6 if it is stiff. A steady state: the "
      "strain that may be still to come, over the largest; by default 1e-3.");
  std::optional<int> integrator =
      optional("integrator", form::choice({integrator_names.begin(), integrator_names.end()}),
               "Hard contact. For a mechanism the program picks one, and says why.");
  std::optional<double> theta = optional("theta", form::quantity(dimension::number, {0.5, 1}),
                                         "Of Moreau-Jean. 0.5, the default, keeps the energy, and more damps.");
  std::optional<double> spectral_radius =
      optional("spectral_radius", form::quantity(dimension::number, {.low = 0, .high = 1, .open_high = true}),
               "Of generalized-α: what a step leaves of a vibration too fast for it. By default 0.8.");
};

struct OutputKeys : Keys {
  std::optional<double> history_every = optional("history_every", form::positive(dimension::time),
                                                 "Between rows of `history.csv`. By default some hundreds a stage.");
  std::optional<std::int64_t> frames =
      optional("frames", form::integer(0, static_cast<std::int64_t>(limits::frames)),
               fmt::format("How many over the whole run: {} by default, 0 for none.", OutputSpec{}.frames));
  std::optional<double> frame_rate =
      optional("frame_rate", form::positive(dimension::rate), "Frames a simulated second, in place of `frames`.");
  double checkpoint_every =
      with_default("checkpoint_every", OutputSpec{}.checkpoint_every, form::not_negative(dimension::time),
                   "By the wall clock. With 0 there is a checkpoint only at an interrupt.");
};

OutputSpec read_output(const Entry& table) {
  const auto keys = read<OutputKeys>(table);
  OutputSpec output{.history_every = keys.history_every, .checkpoint_every = keys.checkpoint_every};
  if (table.one_of({"frames", "frame_rate"}) == "frame_rate") {
    output.frame_rate = keys.frame_rate;
  } else {
    output.frames = static_cast<int>(keys.frames.value_or(output.frames));
    table.assume("frames", output.frames);
  }
  return output;
}

void check_scene(const Case& spec, const Entry& root) {
  constexpr std::string_view first_stage = R"(Add a [[stage]] with type = "consolidate" and a stress.)";
  if (spec.specimen && !spec.specimen->packing) {
    root.at("specimen").fail(fmt::format("a specimen is prepared to its first stage's stress. {}", first_stage));
  }
  if (root.has("apparatus")) root.at("apparatus").fail(fmt::format("an apparatus needs stages. {}", first_stage));
  if (!spec.specimen && spec.bodies.empty() && spec.solids.empty() && spec.eulerians.empty()) {
    root.fail("there is nothing to run. Add a [specimen] or a [[body]]; `riprap new` prints examples.");
  }
  if (spec.run.duration == 0 && !spec.run.steady)
    root.at("run").fail("duration is missing. A case without stages needs it under [run].");
}

// Rigid grains store nothing, so no strain tells their stress.
void check_rigid(const Case& spec, const Entry& root) {
  constexpr std::string_view remedy = R"(Use model = "hertz" under [contact].)";
  double stress = 0;
  for (std::size_t index = 0; index < spec.stages.size(); ++index) {
    const StageSpec& stage = spec.stages[index];
    const Entry table = root.at("stage").items()[index];
    if (!stage.drained()) {
      table.at("drained").fail(fmt::format(
          "at constant volume rigid grains either bear nothing or cannot move, so their stress has no value. {}",
          remedy));
    }
    if (const auto* consolidate = stage.as<ConsolidateSpec>()) stress = consolidate->stress;
    if (stage.as<OedometerSpec>() == nullptr) continue;
    for (const double next : stage.as<OedometerSpec>()->stresses) {
      if (next < std::exchange(stress, next))
        table.at("stress").fail(fmt::format("rigid grains do not swell back, so unloading has no answer. {}", remedy));
    }
  }
}

void check_test(const Case& spec, const Entry& root) {
  const Entry first = root.at("stage").items().front();
  if (!spec.specimen) first.fail("stages act on grains. Add a [specimen].");
  if (spec.stages.front().as<ConsolidateSpec>() == nullptr && spec.stages.front().as<ReposeSpec>() == nullptr) {
    first.fail(R"(the first stage must be of type "consolidate". Put one before this.)");
  }
  if (spec.run.duration > 0) root.at("run").at("duration").fail("is for scenes. Stages end by themselves: remove it.");
  if (spec.run.drag > 0) root.at("run").at("drag").fail("is for scenes. It would alter a test's stresses: remove it.");
  for (std::size_t index = 1; index < spec.stages.size(); ++index) {
    const StageSpec& stage = spec.stages[index];
    if (spec.stages[index - 1].drained() || !stage.drained() || stage.as<ConsolidateSpec>() != nullptr) continue;
    root.at("stage").items()[index].fail(
        R"(this stage is drained, and the last one was not. Put one of type "consolidate" between them.)");
  }
  if (spec.contact.model != ContactModel::hard) return;
  check_rigid(spec, root);
  if (spec.run.tolerance && spec.apparatus && std::holds_alternative<PeriodicSpec>(spec.apparatus->kind))
    root.at("run")
        .at("tolerance")
        .fail("a periodic cell needs the give of a few sweeps to hold its stress. Remove it.");
}

std::string preparation_key(const Case& spec, const Entry& root) {
  Value inputs;
  for (const char* key : {"seed", "gravity", "material", "contact", "specimen", "apparatus"}) {
    if (root.has(key)) inputs.put(key, root.at(key).value());
  }
  if (root.at("run").has("step")) inputs.put("step", root.at("run").at("step").value());
  if (root.has("apparatus")) inputs.put("stress", spec.stages.front().preparation_stress());
  return to_text(inputs);
}

// The checksum (FNV-1a) tells a resolved case that may be replaced from one that the user has made their own.
std::string heading_for(std::string_view body) {
  std::uint32_t sum = 2166136261U;
  for (const char c : body) sum = (sum ^ static_cast<unsigned char>(c)) * 16777619U;
  return fmt::format("# The case as riprap ran it, in SI, with every default written out. Checksum {:08x}\n", sum);
}

Case read_tables(const Entry& root) {
  complete_vectors(root);
  const auto keys = read<CaseKeys>(root);
  if (keys.sweep) keys.sweep->fail("a sweep is several runs, and only one is wanted here.");
  Case spec{.title = keys.title,
            .seed = static_cast<std::uint64_t>(keys.seed),
            .gravity = keys.gravity,
            .dimension = static_cast<int>(keys.dimensions)};

  const std::vector<std::string> names = item_names(keys.materials.value());
  const bool bonded = keys.bodies && std::ranges::any_of(*keys.bodies, is_bonded);
  if (has_mechanism_parts(root) && !keys.specimen && !bonded) keys.contact.assume("model", "hard");
  spec.contact = read_contact(keys.contact, names);
  for (const Entry& table : keys.materials.items()) spec.materials.push_back(read_material(table, spec.contact.model));
  if (keys.specimen) spec.specimen = read_specimen(*keys.specimen, names, read_sieve_curve);
  for (const Entry& table : named_tables(root, "stage")) spec.stages.push_back(read_stage(table));
  const auto run = read<RunKeys>(keys.run);
  spec.run = {
      run.duration.value_or(0),  run.step, run.drag, run.tolerance, std::nullopt, run.theta, run.spectral_radius,
      run.steady.value_or(false)};
  if (run.integrator) spec.run.integrator = static_cast<Integrator>(*run.integrator);
  for (const Entry& table : named_tables(root, "body")) {
    if (is_bonded(table)) {
      spec.solids.push_back(read_solid(table, spec));
    } else if (is_eulerian(table)) {
      spec.eulerians.push_back(read_eulerian(table, root, spec));
    } else {
      spec.bodies.push_back(read_body(table, names, spec.materials));
    }
  }
  read_specimen_bonds(root, spec);
  refuse_joints_on_solids(root, spec);
  check_eulerian(root, spec);
  read_mechanism(root, spec);
  if (run.tolerance && spec.contact.model != ContactModel::hard && !spec.run.steady) {
    keys.run.at("tolerance").note("only hard contact has a solver, so this has no effect.");
  }
  spec.output = read_output(keys.output);

  if (!spec.stages.empty()) root.assume("apparatus", Value{});
  if (spec.specimen && spec.specimen->packing) adopt_lammps_box(*spec.specimen->packing, root);
  if (spec.stages.empty()) {
    check_scene(spec, root);
  } else {
    spec.apparatus = read_apparatus(root.at("apparatus"));
    check_test(spec, root);
    fit_to_apparatus(*spec.apparatus, *spec.specimen, spec.stages, spec.gravity, root);
  }
  if (keys.measured) spec.measured = read_measured(*keys.measured, spec.stages);
  return spec;
}

}  // namespace

Case read_case(Value document, const std::filesystem::path& folder) {
  Reading reading{folder, case_sections()};
  const Entry root(document, "", reading);
  if (root.has("format") && root.at("format").value().number > 1) {
    root.at("format").fail(fmt::format("this case is in format {}, and riprap {} reads format 1. Use a newer riprap.",
                                       root.at("format").value().number, RIPRAP_VERSION));
  }
  read_tables(root);
  const std::vector<std::string> notes = reading.notes;
  // The second reading sees only resolved values, as a rerun of the resolved case will, and puts them in order.
  Case spec = read_tables(root);
  const std::string body = write_toml(document);
  spec.resolved = heading_for(body) + body;
  spec.preparation_key = preparation_key(spec, root);
  spec.notes = notes;
  return spec;
}

Case read_case_text(std::string_view toml, const std::filesystem::path& folder) {
  return read_case(parse_toml(toml, "case"), folder);
}

bool is_resolved_case(std::string_view text) { return text.starts_with(heading_for(text.substr(text.find('\n') + 1))); }

std::vector<Section> case_sections() {
  std::vector<Section> all = {describe<CaseKeys>("the top level", "These come before the first heading.")};
  for (const auto& sections :
       {material_sections(), specimen_sections(), apparatus_sections(), stage_sections(), body_sections(),
        solid_sections(), eulerian_sections(), shape_sections(), mechanism_sections()}) {
    all.insert(all.end(), sections.begin(), sections.end());
  }
  all.push_back(describe<RunKeys>("[run]", "The clock."));
  all.push_back(describe<OutputKeys>("[output]", "What is recorded. It never changes the result."));
  all.push_back(measured_section());
  return all;
}

}  // namespace riprap
