#include "run/summary.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "io/text_file.hpp"
#include "lab/shear_results.hpp"
#include "run/folder.hpp"

namespace riprap {
namespace {

using Json = nlohmann::ordered_json;

double degrees(double angle) { return angle * 180 / pi; }

Json json_of(const StageRecord& stage) {
  const WorkCounts& counts = stage.counts;
  return {{"name", stage.name},
          {"type", stage.type},
          {"steps", counts.steps},
          {"step", counts.steps > 0 ? stage.duration / static_cast<double>(counts.steps) : 0},
          {"duration", stage.duration},
          {"seconds", stage.seconds},
          {"inspections", counts.inspections},
          {"neighbour_rebuilds", counts.rebuilds},
          {"contact_refreshes", counts.follows},
          {"contact_searches", counts.searches},
          {"solver_sweeps", counts.sweeps}};
}

Json json_of(const SpecimenRecord& specimen) {
  const Reading& reading = specimen.reading;
  return {{"size", {reading.size.x, reading.size.y, reading.size.z}},
          {"mean_diameter", specimen.mean_diameter},
          {"void_ratio", reading.void_ratio},
          {"porosity", reading.void_ratio / (1 + reading.void_ratio)},
          {"max_overlap", specimen.max_overlap}};
}

}  // namespace

void Summary::set_shear_results(const std::vector<Observation>& seen) {
  if (seen.size() < 2) return;
  std::vector<Reading> readings;
  readings.reserve(seen.size());
  for (const Observation& one : seen) readings.push_back(one.sample.reading.value_or(Reading{}));
  const ShearResults shear = shear_results(readings);
  results = {{"initial_void_ratio", readings.front().void_ratio},
             {"final_void_ratio", readings.back().void_ratio},
             {"initial_coordination", seen.front().sample.survey.coordination},
             {"final_coordination", seen.back().sample.survey.coordination},
             {"final_volumetric_strain", readings.back().volumetric_strain},
             {"peak_friction_angle_deg", degrees(shear.peak_friction_angle)},
             {"peak_axial_strain", shear.peak_axial_strain},
             {"final_friction_angle_deg", degrees(shear.final_friction_angle)},
             {"peak_dilation_angle_deg", degrees(shear.peak_dilation_angle)}};
  if (shear.small_strain_modulus) results["small_strain_modulus"] = *shear.small_strain_modulus;
}

std::vector<std::string> Summary::headline() const {
  if (status == Status::failed || !results.contains("initial_void_ratio")) return {};
  std::vector<std::string> lines{fmt::format("void ratio {:.3f}, and {:.3f} at the end",
                                             results.at("initial_void_ratio"), results.at("final_void_ratio"))};
  if (!results.contains("peak_friction_angle_deg")) return lines;
  lines.push_back(fmt::format("peak friction angle {:.1f}° at {:.1f}% strain, and {:.1f}° at the end",
                              results.at("peak_friction_angle_deg"), 100 * results.at("peak_axial_strain"),
                              results.at("final_friction_angle_deg")));
  lines.push_back(fmt::format("peak dilation angle {:.1f}°", results.at("peak_dilation_angle_deg")));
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
               {"ranks", 1},
               {"instruction_set", chosen_kernels().name},
               {"results", results}};
  if (specimen) json["specimen"] = json_of(*specimen);
  if (preparation) {
    json["preparation"] = {
        {"steps", preparation->steps}, {"seconds", preparation->seconds}, {"reused", preparation->reused}};
  }
  json["stages"] = Json::array();
  for (const StageRecord& stage : stages) json["stages"].push_back(json_of(stage));
  json["quality"] = quality;
  json["quality_bounds"] = quality_bounds;
  if (quality.contains("escaped")) json["quality"]["escaped"] = static_cast<std::int64_t>(quality.at("escaped"));
  write_file_atomically(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace riprap
