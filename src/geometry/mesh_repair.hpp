#pragma once

#include <string>

#include "geometry/mesh.hpp"

namespace riprap {

struct MeshDefects {
  bool closed = false;  // it bounds a solid of positive volume

  // What remains.
  int open_edges = 0;          // with a triangle on one side only
  int non_manifold_edges = 0;  // with more than two triangles
  int pieces = 0;              // separate surfaces, those of cavities included
  int cavities = 0;            // closed pieces that bound a hollow in another
  int overlapping_pieces = 0;  // closed pieces seen to reach into another: the shared volume counts twice

  // What was mended.
  int degenerate_triangles = 0;
  int duplicate_triangles = 0;
  int flipped_triangles = 0;
};

// Welds vertices within a millionth of the mesh's size, removes degenerate and duplicate triangles without opening the
// surface, and turns every triangle to face out of the solid. Holes are counted, not filled.
MeshDefects repair(TriangleMesh& mesh);

// Why a mesh is not closed, to follow its name: "has 341 open edges".
std::string why_not_closed(const MeshDefects& defects);

}  // namespace riprap
