#include "run/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "io/frame_file.hpp"
#include "io/frame_parts.hpp"
#include "io/text_file.hpp"
#include "run/export_lammps.hpp"
#include "run/export_scene.hpp"
#include "run/inventory.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;

constexpr const char* library_name = "materials.mtl";

bool names_gltf_file(const fs::path& path) { return path.extension() == ".glb" || path.extension() == ".gltf"; }

std::string frame_name(const ExportSpec& spec, std::size_t number) {
  if (spec.pieces && spec.format != "vtkhdf") return "pieces." + spec.format;
  return fmt::format("frame_{:06}.{}", number, spec.format);
}

// Makes the folder, if none of the files is in the way or they may be replaced.
void make_room(const fs::path& folder, const std::vector<std::string>& names, bool force) {
  std::error_code error;
  for (const std::string& name : names) {
    if (force ? fs::is_directory(folder / name, error) : fs::exists(fs::symlink_status(folder / name, error))) {
      throw InputError(fmt::format("{} is there already. {} or choose another place with -o.", (folder / name).string(),
                                   force ? "Move it," : "Replace it with --force,"));
    }
  }
  fs::create_directories(folder, error);
  if (error) {
    throw InputError(fmt::format("Nothing can be written to {}: {}. Choose another place with -o.", folder.string(),
                                 error.message()));
  }
}

void make_room(const fs::path& file, bool force) {
  make_room(file.has_parent_path() ? file.parent_path() : ".", {file.filename().string()}, force);
}

void check_is_folder(const ExportSpec& spec, const fs::path& folder) {
  if (names_gltf_file(folder) || folder.extension() == "." + spec.format || folder.extension() == ".pvd") {
    throw InputError(fmt::format("--to {} writes several files, so -o must name a folder.", spec.format));
  }
  if (std::error_code ignored; fs::equivalent(folder, spec.result / "frames", ignored)) {
    throw InputError(fmt::format("{} holds the run's own frames. Choose another place with -o.", folder.string()));
  }
}

fs::path write_gltf(const ExportSpec& spec, ExportScene& scene, fs::path file, std::vector<std::string>& notes) {
  if (!names_gltf_file(file)) file /= spec.pieces ? "pieces.glb" : "scene.glb";
  std::vector<double> times = scene.times();
  if (const double span = times.back() - times.front(); spec.duration && span > 0) {
    for (double& time : times) time *= *spec.duration / span;
  }
  make_room(file, spec.force);
  const bool binary = file.extension() == ".glb";
  write_file_atomically(file, gltf_bytes(scene.moving_models(), scene.finishes(), times, binary, notes));
  return file;
}

// The files that go with the frames, by name.
std::map<std::string, std::string> side_files(const ExportSpec& spec, const ExportScene& scene) {
  // FrameWriter makes these two itself.
  if (spec.format == "vtkhdf") return {{"shapes.h5", ""}, {"frames.vtkhdf.series", ""}};
  std::map<std::string, std::string> files;
  if (spec.format == "obj") files[library_name] = mtl_text(scene.finishes());
  for (const Finish& finish : scene.finishes()) {
    for (const Finish::Image& image : finish.images) {
      if (spec.format == "obj" || &image == colour_map(finish)) files[image.name] = image.bytes;
    }
  }
  return files;
}

void write_sequence(const ExportSpec& spec, ExportScene& scene, const fs::path& folder) {
  std::error_code ignored;
  check_is_folder(spec, folder);
  const std::size_t count = scene.times().size();
  const std::map<std::string, std::string> sides = side_files(spec, scene);
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i) names[i] = frame_name(spec, i);
  // The rest of a longer sequence would be read as part of this one.
  while (names.front() != frame_name(spec, 1) && fs::exists(folder / frame_name(spec, names.size()), ignored)) {
    names.push_back(frame_name(spec, names.size()));
  }
  const std::size_t earlier = names.size();
  for (const auto& side : sides) names.push_back(side.first);
  make_room(folder, names, spec.force);
  for (std::size_t i = earlier; i > count; --i) fs::remove(folder / names[i - 1]);

  if (spec.format == "vtkhdf") {
    FrameWriter writer(folder, scene.shapes());
    for (std::size_t i = 0; i < count; ++i) writer.write(scene.frame(i));
    return;
  }
  for (const auto& [name, content] : sides) write_file_atomically(folder / name, content);
  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<ExportModel> models = scene.models(i);
    write_file_atomically(folder / names[i], spec.format == "obj" ? obj_text(models, scene.finishes(), library_name)
                                                                  : ply_bytes(models, scene.finishes()));
  }
}

void write_lammps(const ExportSpec& spec, Exported& done) {
  check_result(spec.result);
  const std::string text = lammps_text_of(spec.result, done.notes);
  // LAMMPS's own examples put the word first, as in data.sand.
  const bool names_file = done.place.has_extension() && !fs::is_directory(done.place);
  if (!names_file) done.place /= "packing.data";
  make_room(done.place, spec.force);
  write_file_atomically(done.place, text);
}

std::string vtu_name(const std::string& kind, std::size_t number) { return fmt::format("{}_{:06}.vtu", kind, number); }

// Frames are read twice, so that a damaged one is found before anything is written and only one is held at a time.
void write_vtu(const ExportSpec& spec, Exported& done) {
  check_result(spec.result);
  check_is_folder(spec, done.place);
  const fs::path frames = spec.result / "frames";
  const std::size_t count = count_frames(frames);
  if (count == 0) {
    throw InputError(
        fmt::format("{} has no frames to export. Set `frames` above 0 under [output].", spec.result.string()));
  }
  std::vector<std::size_t> chosen;
  for (std::size_t number = 0; number + 1 < count; number += spec.every) chosen.push_back(number);
  chosen.push_back(count - 1);
  const std::vector<TriangleMesh> shapes = read_frame_shapes(frames);
  std::set<std::string> kinds;
  for (const std::size_t number : chosen) {
    for (const auto& [kind, grid] : read_frame_parts(frames, number, shapes).grids) {
      if (!grid.corners.empty()) kinds.insert(kind);
    }
  }

  std::vector<std::string> names{"scene.pvd"};
  for (const std::string kind : FrameParts::names) {
    names.push_back(kind + ".pvd");
    for (std::size_t i = 0; i < chosen.size() || fs::exists(done.place / vtu_name(kind, i)); ++i) {
      names.push_back(vtu_name(kind, i));
    }
  }
  make_room(done.place, names, spec.force);
  for (const std::string& name : names) fs::remove(done.place / name);

  std::map<std::string, std::vector<PvdEntry>> indices;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const FrameParts parts = read_frame_parts(frames, chosen[i], shapes);
    for (std::size_t part = 0; const std::string& kind : kinds) {
      write_file_atomically(done.place / vtu_name(kind, i), vtu_bytes(parts.grids.at(kind)));
      indices["scene"].push_back({parts.time, part++, kind, vtu_name(kind, i)});
      indices[kind].push_back({parts.time, 0, kind, vtu_name(kind, i)});
    }
  }
  for (const auto& [name, entries] : indices) write_file_atomically(done.place / (name + ".pvd"), pvd_text(entries));
  done.frames = chosen.size();
  done.place /= "scene.pvd";
}

}  // namespace

void check_result(const fs::path& folder) {
  std::error_code ignored;
  check_result_format(folder);
  if (fs::exists(folder / "sweep.json", ignored)) {
    throw InputError(fmt::format("{} holds a sweep. Give the folder of one of its runs.", folder.string()));
  }
  if (!fs::exists(folder / "case.toml", ignored)) {
    throw InputError(fmt::format("{} is not a result. Give the folder that `riprap run` wrote.", folder.string()));
  }
}

Exported export_result(const ExportSpec& spec) {
  Exported done{spec.output};
  if (done.place.empty()) done.place = spec.result / "export" / (spec.format + (spec.pieces ? "-pieces" : ""));
  if (spec.format == "lammps" || spec.format == "vtu") {
    (spec.format == "vtu" ? write_vtu : write_lammps)(spec, done);
    return done;
  }
  ExportScene scene(spec, done.notes);
  done.frames = scene.times().size();
  if (spec.format == "gltf") {
    done.place = write_gltf(spec, scene, done.place, done.notes);
  } else {
    write_sequence(spec, scene, done.place);
  }
  return done;
}

}  // namespace riprap
