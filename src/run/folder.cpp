#include "run/folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"
#include "io/state_file.hpp"
#include "run/case_file.hpp"
#include "run/inventory.hpp"
#include "run/summary.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;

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

}  // namespace riprap
