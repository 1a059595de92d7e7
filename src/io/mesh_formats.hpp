#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/vector.hpp"

namespace riprap {

// A mesh as its file lists it.
struct Polygons {
  std::vector<Vec3> vertices;
  std::vector<std::int32_t> corners;  // of all faces in turn, numbered from zero
  std::vector<std::size_t> ends;      // where each face's corners end

  // Signs that a file was cut short. They count only if the surface proves to be open.
  bool stops_mid_line = false;
  bool has_spare_vertices = false;

  void end_face() { ends.push_back(corners.size()); }
};

// Each throws an InputError, without the file's name, unless it can account for the whole file.
//
// Assimp's importers are not used for this. Its version 5.2 aborts on some valid binary PLY files and refuses others,
// reads some valid OBJ files as empty, and rounds coordinates to single precision.
Polygons parse_stl(std::string_view bytes);
Polygons parse_obj(std::string_view bytes);
Polygons parse_ply(std::string_view bytes);
Polygons parse_off(std::string_view bytes);

}  // namespace riprap
