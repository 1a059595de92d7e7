#pragma once

#include "collision/manifold.hpp"
#include "core/list.hpp"
#include "geometry/clump_sphere.hpp"
#include "geometry/triangle.hpp"

namespace riprap {

using Points = List<ContactPoint>;

// The lists that a search fills. They are kept between searches, so that a steady step allocates nothing.
struct Workspace {
  struct Rival {
    int index;
    double lead;
  };
  struct Hit {
    double distance;
    Vec3 point;
    const Triangle* triangle;
  };
  struct NumberedSphere {
    ClumpSphere sphere;
    std::int16_t number;
  };
  struct CapLists {
    struct Edge {
      Vec3 from, along;
    };
    struct Plane {
      Vec3 normal;
      double offset;
      double per_facing;
      double penalty;  // rules out a face that does not look towards the other body
    };

    RIPRAP_INLINE explicit CapLists(Arena* arena) : corners(arena), edges(arena), planes(arena) {}

    List<Vec3> corners;
    List<Edge> edges;
    List<Plane> planes;
  };

  RIPRAP_INLINE explicit Workspace(Arena* memory) : arena(memory) {}

  Arena* arena;             // null on the CPU
  void* samples = nullptr;  // taken from that, for the search of two fields
  Points candidates{arena};
  Points beyond{arena};
  Points on_edges{arena};
  Points gathered{arena};
  List<Rival> rivals{arena};
  List<double> leads{arena};
  List<Hit> hits{arena};
  List<std::uint32_t> indices{arena};
  List<NumberedSphere> spheres{arena};
  CapLists lower{arena};
  CapLists upper{arena};
};

RIPRAP_PORTABLE Workspace& workspace_of(const Effort& effort) {
#ifndef RIPRAP_DEVICE
  thread_local Workspace own(nullptr);
  if (effort.workspace == nullptr) return own;
#endif
  return *effort.workspace;
}

}  // namespace riprap
