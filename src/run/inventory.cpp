#include "run/inventory.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/error.hpp"
#include "io/state_file.hpp"
#include "run/case_file.hpp"
#include "run/measured_curve.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json json_of(const fs::path& path) { return Json::parse(content_of(path), nullptr, false); }

bool is_summary(const Json& json) {
  return json.contains("format") && json.contains("status") && json.contains("warnings");
}

bool is_sweep_index(const Json& json) {
  return json.contains("format") && json.contains("title") && json.contains("runs") && json["runs"].is_array();
}

bool is_history(const fs::path& path) {
  std::string header;
  std::getline(std::ifstream(path), header);
  return !fs::is_symlink(path) && (header.empty() || header.starts_with("time,"));
}

bool is_hdf5(const fs::path& path) {
  if (!fs::is_regular_file(fs::symlink_status(path))) return false;
  std::string start(4, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), 4);
  return start == "\x89HDF" || path.extension() == ".partial";
}

bool is_report(const fs::path& path) {
  const std::string page = content_of(path);
  return page.find("riprap") != std::string::npos || page.find("Riprap") != std::string::npos;
}

bool is_frame_file(fs::path name) {
  if (name.extension() == ".partial") name = name.stem();
  return name.extension() == ".vtkhdf" || name.extension() == ".series" || name == "shapes.h5";
}

bool is_solids_file(fs::path name) {
  if (name.extension() == ".partial") name = name.stem();
  return name == "solids.h5" || (name.string().starts_with("state_") && name.extension() == ".h5");
}

}  // namespace

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

std::string content_of(const fs::path& path) {
  std::ostringstream content;
  if (fs::is_regular_file(fs::symlink_status(path))) content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void Inventory::add(const fs::path& path, bool is_own) {
  if (is_there(path)) (is_own ? own : foreign).insert(path);
}

void Inventory::look_at(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    add(folder, false);
    return;
  }
  const bool resolved = is_resolved_case(content_of(folder / "case.toml"));
  const bool summary = is_summary(json_of(folder / "summary.json"));
  const bool sweep = is_sweep_index(json_of(folder / "sweep.json"));
  const bool result = resolved || summary;
  add(folder / "case.toml", resolved);
  add(folder / "summary.json", summary);
  add(folder / "sweep.json", sweep);
  for (const char* table :
       {"history.csv", "events.csv", "contact_orientations.csv", "fabric.csv", "rose.csv", "grading.csv"}) {
    add(folder / table, result && is_history(folder / table));
  }
  // A user's own file of this name is in the way only where a run would write one.
  const bool measured = resolved && content_of(folder / "case.toml").find("\n[measured]") != std::string::npos;
  if (measured || writes_measured) add(folder / "measured.csv", measured && is_measured_table(folder / "measured.csv"));
  // One that is damaged is still riprap's own, if it begins as an HDF5 file.
  for (const char* state : {"checkpoint", "checkpoint.partial", "specimen", "specimen.partial"}) {
    add(folder / state, result && is_hdf5(folder / state));
  }
  for (const char* state : {"checkpoint", "specimen"}) {
    if (const fs::path parts = parts_folder(folder / state); fs::is_directory(parts))
      look_inside(parts, is_part_name, result);
  }
  add(folder / "report.html", (result || sweep) && is_report(folder / "report.html"));
  look_inside(folder / "frames", is_frame_file, result);
  // Most runs have no solids, and must not mind a file of that name.
  if (fs::is_directory(folder / "solids")) look_inside(folder / "solids", is_solids_file, result);
}

void Inventory::look_inside(const fs::path& folder, const std::function<bool(const fs::path&)>& is_written,
                            bool result) {
  if (!fs::is_directory(folder)) {
    add(folder, false);
    return;
  }
  for (const auto& item : fs::directory_iterator(folder)) {
    if (is_written(item.path().filename())) add(item.path(), result && fs::is_regular_file(item.symlink_status()));
  }
  if (result) emptied.push_back(folder);
}

std::vector<fs::path> listed_runs(const fs::path& folder) {
  const Json index = json_of(folder / "sweep.json");
  std::vector<fs::path> runs;
  if (!is_sweep_index(index)) return runs;
  for (const Json& run : index["runs"]) {
    if (!run.contains("folder") || !run["folder"].is_string()) continue;
    const auto name = run["folder"].get<std::string>();
    const bool plain = !name.empty() && name.front() != '.' && name.find('/') == std::string::npos;
    if (plain && fs::is_directory(fs::symlink_status(folder / name))) runs.push_back(folder / name);
  }
  return runs;
}

void check_result_format(const fs::path& folder) {
  for (const char* name : {"summary.json", "sweep.json"}) {
    const Json json = json_of(folder / name);
    if (!json.contains("format") || !json["format"].is_number() || json["format"] <= 1) continue;
    throw InputError(fmt::format("{} is in format {}, and riprap {} reads format 1. Use a newer riprap.",
                                 (folder / name).string(), json["format"].dump(), RIPRAP_VERSION));
  }
}

}  // namespace riprap
