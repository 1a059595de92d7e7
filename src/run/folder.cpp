#include "run/folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "core/error.hpp"
#include "io/state_file.hpp"
#include "run/case_file.hpp"
#include "run/summary.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

// Empty unless it is a plain file. riprap writes no links, so one is never its own.
std::string content_of(const fs::path& path) {
  std::ostringstream content;
  if (fs::is_regular_file(fs::symlink_status(path))) content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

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

// The files in some folders that bear the names of results, sorted by whose they are.
struct Inventory {
  std::set<fs::path> own;
  std::set<fs::path> foreign;
  std::vector<fs::path> emptied;  // folders that go if nothing else is left in them, inner ones first
  bool writes_measured = false;

  void add(const fs::path& path, bool is_own) {
    if (is_there(path)) (is_own ? own : foreign).insert(path);
  }

  // Names as common as history.csv count as riprap's only beside a file that proves the folder to be a result.
  void look_at(const fs::path& folder) {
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
    if (measured || writes_measured)
      add(folder / "measured.csv", measured && is_measured_table(folder / "measured.csv"));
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

  void look_inside(const fs::path& folder, const std::function<bool(const fs::path&)>& is_written, bool result) {
    if (!fs::is_directory(folder)) {
      add(folder, false);
      return;
    }
    for (const auto& item : fs::directory_iterator(folder)) {
      if (is_written(item.path().filename())) add(item.path(), result && fs::is_regular_file(item.symlink_status()));
    }
    if (result) emptied.push_back(folder);
  }
};

// Only plain subfolders, so that an edited index cannot lead a deletion elsewhere.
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

void refuse_obstacles(const Inventory& found, const Study& study, const fs::path& folder, bool force) {
  for (const auto& files : {found.own, found.foreign}) {
    for (const fs::path& path : files) {
      std::error_code ignored;
      if (!fs::equivalent(path, study.file, ignored)) continue;
      throw InputError(fmt::format("The results would overwrite the case file {}. Choose another folder with -o.",
                                   study.file.string()));
    }
  }
  for (const StudyRun& run : study.runs) {
    const std::optional<SpecimenSpec>& specimen = run.spec.specimen;
    for (const fs::path& path : found.own) {
      std::error_code ignored;
      if (run.spec.measured && fs::equivalent(path, run.spec.measured->source, ignored)) {
        throw InputError(fmt::format("The results would remove the measured curve {}. Choose another folder with -o.",
                                     path.string()));
      }
      if (!specimen || !specimen->packing || !fs::equivalent(path, specimen->packing->file, ignored)) continue;
      throw InputError(fmt::format("The results would remove the case's specimen {}. Choose another folder with -o.",
                                   path.string()));
    }
  }
  if (!found.foreign.empty()) {
    throw InputError(
        fmt::format("{} is in the way, and it is not as riprap wrote it. Move it, or choose another "
                    "folder with -o.",
                    found.foreign.begin()->string()));
  }
  if (!found.own.empty() && !force) {
    throw InputError(fmt::format(
        "{} holds an earlier result. Go on with --resume, replace it with --force, or choose another folder with -o.",
        folder.string()));
  }
}

// A later version writes out more defaults, so the stored case is read again.
void check_same_case(const Case& spec, const std::string& stored, const fs::path& folder) {
  if (stored == spec.resolved) return;
  std::istringstream was(read_case_text(stored, folder).resolved);
  std::istringstream now(spec.resolved);
  std::string old_line;
  std::string new_line;
  for (bool heading = true; std::getline(was, old_line).good() || now.good(); heading = false) {
    std::getline(now, new_line);
    if (heading || old_line == new_line) continue;
    throw InputError(fmt::format(
        "{} holds a run of another case: it has `{}` where this has `{}`. Resume with the same file and the same "
        "--set, or start again with --force.",
        folder.string(), old_line, new_line));
  }
}

// It may have been copied from another folder. One that does not name its case has only case.toml to vouch for it.
void check_checkpoint(const Case& spec, const fs::path& folder) {
  State state = read_state(folder / "checkpoint", "checkpoint");
  if (!state.columns().contains("/case/text")) return;
  std::string stored;
  state("case", stored);
  check_same_case(spec, stored, folder);
}

// Leaves in `found.own` only the files of runs that were cut short before their first checkpoint.
void spare_resumed(const Study& study, const fs::path& folder, Inventory& found) {
  const bool swept = found.own.contains(folder / "sweep.json");
  if (swept != study.is_sweep() && !found.own.empty()) {
    throw InputError(
        fmt::format("{} holds {}. Resume with the same file and the same --set, or start again with --force.",
                    folder.string(), swept ? "a sweep, and this is one run" : "one run, and this is a sweep"));
  }
  for (const fs::path& listed : listed_runs(folder)) {
    if (std::ranges::count(study.runs, listed.filename().string(), &StudyRun::folder) > 0) continue;
    throw InputError(fmt::format(
        "{} is no part of this sweep. Resume with the same file and the same --set, or start again with --force.",
        listed.string()));
  }
  Inventory afresh;
  for (const StudyRun& run : study.runs) {
    const fs::path own = study.is_sweep() ? folder / run.folder : folder;
    if (is_there(own / "case.toml")) check_same_case(run.spec, content_of(own / "case.toml"), own);
    if (finished_outcome(own / "summary.json")) continue;
    if (is_there(own / "checkpoint")) {
      check_checkpoint(run.spec, own);
    } else {
      afresh.look_at(own);
    }
  }
  found = afresh;
}

// The files that are about to go count as room.
void check_disk(const fs::path& folder, const Inventory& found, double bytes) {
  fs::path place = fs::absolute(folder);
  while (!fs::exists(place)) place = place.parent_path();
  std::error_code error;
  auto room = static_cast<double>(fs::space(place, error).available);
  for (const fs::path& path : found.own) room += static_cast<double>(fs::file_size(path));
  if (error || bytes <= room) return;
  throw InputError(
      fmt::format("The results will take at least {:.3g} GB, and {} has room for {:.3g} GB. Ask for fewer frames or "
                  "rows under [output], or choose another folder with -o.",
                  bytes / 1e9, place.string(), room / 1e9));
}

}  // namespace

FolderLock prepare_folder(const Study& study, const fs::path& folder, bool force, bool resume, double bytes) {
  try {
    // A new folder has nothing in the way, and is locked before another run can find it empty.
    if (!is_there(folder)) {
      check_disk(folder, {}, bytes);
      fs::create_directories(folder);
    }
    FolderLock lock(folder);
    if (resume) check_result_format(folder);
    Inventory found{.writes_measured = study.runs.front().spec.measured.has_value()};
    found.look_at(folder);
    for (const fs::path& run : listed_runs(folder)) {
      found.look_at(run);
      found.emptied.push_back(run);
    }
    if (study.is_sweep()) {
      for (const StudyRun& run : study.runs) found.look_at(folder / run.folder);
    }
    refuse_obstacles(found, study, folder, force || resume);
    if (resume) spare_resumed(study, folder, found);

    if (!resume) check_disk(folder, found, bytes);
    if (access(folder.c_str(), W_OK) != 0) throw fs::filesystem_error("", {errno, std::generic_category()});
    for (const fs::path& path : found.own) fs::remove(path);
    for (const fs::path& path : found.emptied) {
      if (fs::is_directory(fs::symlink_status(path)) && fs::is_empty(path)) fs::remove(path);
    }
    return lock;
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("Results cannot be written to {}: {}. Choose another folder with -o.", folder.string(),
                                 error.code().message()));
  }
}

void check_result_format(const fs::path& folder) {
  for (const char* name : {"summary.json", "sweep.json"}) {
    const Json json = json_of(folder / name);
    if (!json.contains("format") || !json["format"].is_number() || json["format"] <= 1) continue;
    throw InputError(fmt::format("{} is in format {}, and riprap {} reads format 1. Use a newer riprap.",
                                 (folder / name).string(), json["format"].dump(), RIPRAP_VERSION));
  }
}

std::string_view status_word(Status status) {
  constexpr std::array words = {"ok", "suspect", "failed", "interrupted"};
  return words.at(static_cast<std::size_t>(status));
}

}  // namespace riprap
