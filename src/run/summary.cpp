#include "run/summary.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "dynamics/device.hpp"
#include "io/text_file.hpp"

namespace riprap {
namespace {

using Json = nlohmann::ordered_json;

Json timers_of(const WorkCounts& counts, double seconds) {
  Json timers;
  for (std::size_t part = 0; part < work_names.size(); ++part) {
    timers[work_names[part]] = counts.seconds[part];
    seconds -= counts.seconds[part];
  }
  timers["other"] = std::max(seconds, 0.0);
  return timers;
}

Json json_of(const StageRecord& stage) {
  const WorkCounts& counts = stage.counts;
  Json json = {{"name", stage.name},
               {"type", stage.type},
               {"steps", counts.steps},
               {"step", counts.steps > 0 ? stage.duration / static_cast<double>(counts.steps) : 0},
               {"duration", stage.duration},
               {"seconds", stage.seconds},
               {"timers", timers_of(counts, stage.seconds)},
               {"inspections", counts.inspections},
               {"neighbour_rebuilds", counts.rebuilds},
               {"contact_refreshes", counts.follows},
               {"contact_searches", counts.searches},
               {"solver_sweeps", counts.sweeps},
               {"results", stage.results}};
  if (!divided()) return json;
  json["exchange"] = {{"migrations", counts.migrations},
                      {"messages", counts.traffic.messages},
                      {"bytes", counts.traffic.bytes},
                      {"waiting", counts.traffic.seconds}};
  return json;
}

Json json_of(const SpecimenRecord& specimen) {
  return {{"size", {specimen.size.x, specimen.size.y, specimen.size.z}},
          {"mean_diameter", specimen.mean_diameter},
          {"void_ratio", specimen.void_ratio},
          {"porosity", specimen.void_ratio / (1 + specimen.void_ratio)},
          {"max_overlap", specimen.max_overlap}};
}

Json json_of(const MechanismRecord& mechanism) {
  return {{"integrator", mechanism.integrator},
          {"freedoms", mechanism.freedoms},
          {"redundant_constraints", mechanism.redundant_constraints},
          {"undetermined_reactions", mechanism.undetermined_reactions},
          {"free_frequencies", mechanism.free_frequencies},
          {"rejected_steps", mechanism.rejected_steps}};
}

Json json_of(const SolidRecord& solid) {
  return {{"spheres", solid.spheres},           {"bonds", solid.bonds},
          {"fragments", solid.fragments},       {"coverage", solid.coverage},
          {"broken_bonds", solid.broken_bonds}, {"pieces", solid.pieces}};
}

Json json_of(const MeasuredCurve& measured) {
  Json json = {{"file", measured.source.string()}, {"sample", measured.sample}, {"stage", measured.stage}};
  if (measured.peak_friction_angle_deg) json["peak_friction_angle_deg"] = *measured.peak_friction_angle_deg;
  return json;
}

Json json_of(const Misfit& misfit) {
  Json json = Json::object();
  for (const auto& [name, figure] : misfit.figures) json[name] = figure;
  if (!misfit.figures.empty()) json["total"] = misfit.total();
  json["coverage"] = misfit.coverage;
  return json;
}

}  // namespace

void Summary::set_results(const Stage& stage, const std::vector<Observation>& seen) {
  if (seen.size() < 2) return;
  std::vector<Readout> readouts;
  readouts.reserve(seen.size());
  for (const Observation& one : seen) readouts.push_back(*one.sample.readout);
  if (measured != nullptr && measured->stage == stages.back().name) misfit = misfit_of(*measured, readouts);
  StageResults found = stage.results(readouts);
  const bool later = results.contains("final_coordination");
  for (const std::string& line : found.headline) findings.push_back(later ? stages.back().name + ": " + line : line);
  notes.insert(notes.end(), found.notes.begin(), found.notes.end());
  found.figures.insert({{"initial_void_ratio", readouts.front().void_ratio},
                        {"final_void_ratio", readouts.back().void_ratio},
                        {"initial_coordination", seen.front().sample.survey.coordination},
                        {"final_coordination", seen.back().sample.survey.coordination},
                        {"final_mean_rotation_deg", degrees(seen.back().sample.micromechanics.mean_rotation)},
                        {"final_fabric_anisotropy", seen.back().sample.micromechanics.fabrics.front().deviator()}});
  std::erase_if(found.figures, [](const auto& figure) { return std::isnan(figure.second); });
  stages.back().results = found.figures;
  // The run's peak is the highest, its start that of the first stage to shear, and its end the last.
  const auto peak_of = [](const std::map<std::string, double>& figures) {
    const auto peak = figures.find("peak_friction_angle_deg");
    return peak != figures.end() ? peak->second : (figures.contains("cycles") ? 0 : -1);
  };
  const bool starts = !later || (peak_of(results) < 0 && peak_of(found.figures) >= 0);
  const bool peaks = peak_of(found.figures) > peak_of(results);
  for (const auto& [name, value] : found.figures) {
    const bool of_peak = name.starts_with("peak_") || name == "b";
    if (starts || name.starts_with("final_") || (peaks && of_peak) || !results.contains(name)) results[name] = value;
  }
}

void Summary::take_verdict(const Quality& judged) {
  quality = judged.figures();
  quality_bounds = judged.bounds();
  warnings = judged.warnings();
}

std::vector<std::string> Summary::headline() const {
  if (status == Status::failed) return {};
  if (!results.contains("initial_void_ratio")) return findings;
  std::vector<std::string> lines{fmt::format("void ratio {:.3f}, and {:.3f} at the end",
                                             results.at("initial_void_ratio"), results.at("final_void_ratio"))};
  lines.insert(lines.end(), findings.begin(), findings.end());
  if (misfit) lines.push_back(misfit->headline());
  if (misfit && measured->peak_friction_angle_deg)
    lines.push_back(fmt::format("measured peak friction angle {:.1f}°", *measured->peak_friction_angle_deg));
  return lines;
}

void Summary::write(const std::filesystem::path& file) const {
  Json json = {{"format", 1},
               {"version", RIPRAP_VERSION},
               {"title", title},
               {"status", status_word(status)},
               {"warnings", warnings},
               {"notes", notes},
               {"state_hash", state_hash ? Json(fmt::format("{:016x}", *state_hash)) : Json()},
               {"grains", grains},
               {"threads", thread_count()},
               {"ranks", rank_count()},
               {"instruction_set", chosen_kernels().name},
               {"results", results}};
  if (results.contains("impacts")) json["results"]["impacts"] = static_cast<std::int64_t>(results.at("impacts"));
  if (measured != nullptr) json["measured"] = json_of(*measured);
  if (misfit) {
    json["misfit"] = json_of(*misfit);
    json["misfit_scales"] = misfit->scales;
  }
  if (specimen) json["specimen"] = json_of(*specimen);
  if (mechanism) json["mechanism"] = json_of(*mechanism);
  for (const SolidRecord& solid : solids) json["solids"][solid.name] = json_of(solid);
  for (const GridRecord& grid : grids)
    json["grids"][grid.name] = {{"cells", grid.cells}, {"resolution", grid.resolution}, {"mass", grid.mass}};
  if (preparation) {
    json["preparation"] = {
        {"steps", preparation->steps}, {"seconds", preparation->seconds}, {"reused", preparation->reused}};
  }
  if (device != nullptr)
    json["device"] = {
        {"name", device->name()}, {"memory", static_cast<std::int64_t>(device->peak_bytes())}, {"fetches", fetches}};
  for (const ShareRecord& share : shares)
    json["shares"].push_back({{"grains", share.grains}, {"ghosts", share.ghosts}, {"memory", share.memory}});
  json["stages"] = Json::array();
  for (const StageRecord& stage : stages) json["stages"].push_back(json_of(stage));
  json["quality"] = quality;
  json["quality_bounds"] = quality_bounds;
  if (quality.contains("escaped")) json["quality"]["escaped"] = static_cast<std::int64_t>(quality.at("escaped"));
  write_file_atomically(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

void StageRecord::keep(State& state) {
  state("name", name);
  state("type", type);
  state("duration", duration);
  state("seconds", seconds);
  state("counts", counts);
  state("results", results);
}

void PreparationRecord::keep(State& state) {
  state("steps", steps);
  state("seconds", seconds);
  state("reused", reused);
}

void SpecimenRecord::keep(State& state) {
  state("mean_diameter", mean_diameter);
  state("size", size);
  state("void_ratio", void_ratio);
  state("max_overlap", max_overlap);
}

void Summary::keep(State& state) {
  state("warnings", warnings);
  state("notes", notes);
  state("grains", grains);
  state("preparation", preparation);
  state("specimen", specimen);
  state("stages", stages);
  state("results", results);
  state("findings", findings);
  state("quality", quality);
  state("quality_bounds", quality_bounds);
  state("misfit", misfit);
}

std::string_view status_word(Status status) {
  constexpr std::array words = {"ok", "suspect", "failed", "interrupted"};
  return words.at(static_cast<std::size_t>(status));
}

std::optional<Outcome> finished_outcome(const std::filesystem::path& file) {
  const Json json = Json::parse(std::ifstream(file), nullptr, false);
  try {
    const auto status = json.at("status").get<std::string>();
    if (status != "ok" && status != "suspect") return std::nullopt;
    return Outcome{status == "ok" ? Status::ok : Status::suspect, json.at("warnings"), {}, json.at("results")};
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace riprap
