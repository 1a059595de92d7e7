#include "geometry/mesh_orientation.hpp"

#include <numeric>
#include <utility>

#include "geometry/mesh_edges.hpp"
#include "geometry/mesh_extent.hpp"

namespace riprap {
namespace {

// Triangles that are joined through edges of exactly two.
struct Patch {
  std::vector<std::int32_t> triangles;
  MeshExtent extent;
  bool closed = true;
};

class Orienter {
 public:
  Orienter(TriangleMesh& mesh, double tolerance)
      : mesh_(mesh), edges_(mesh), tolerance_(tolerance), patch_of_(mesh.triangles.size(), -1) {
    sense_.assign(mesh.triangles.size(), 1);
  }

  void run(MeshDefects& defects) {
    for (std::size_t seed = 0; seed < patch_of_.size(); ++seed) {
      if (patch_of_[seed] < 0) {
        grow_patch(static_cast<std::int32_t>(seed));
      }
    }
    const bool sealed = inspect_edges(defects);
    const double volume = face_outward(sealed, defects);
    defects.closed = sealed && volume > 0;
    defects.pieces = count_pieces();
    for (std::size_t index = 0; index < sense_.size(); ++index) {
      if (sense_[index] < 0) {
        std::swap(mesh_.triangles[index][1], mesh_.triangles[index][2]);
        ++defects.flipped_triangles;
      }
    }
  }

 private:
  [[nodiscard]] int direction(const MeshEdges::Side& side) const {
    return side.ascending ? sense_[side.triangle] : -sense_[side.triangle];
  }

  [[nodiscard]] std::array<Vec3, 3> corners(std::int32_t index, const Vec3& origin) const {
    const auto& [a, b, c] = mesh_.triangles[index];
    return {mesh_.vertices[a] - origin, mesh_.vertices[b] - origin, mesh_.vertices[c] - origin};
  }

  void flip(const Patch& patch) {
    for (const auto index : patch.triangles) {
      sense_[index] = -sense_[index];
    }
  }

  // Neighbours run along their shared edge in opposite directions. The patch follows most of its triangles.
  void grow_patch(std::int32_t seed) {
    Patch patch{.triangles = {seed}};
    const auto label = static_cast<int>(patches_.size());
    patch_of_[seed] = label;
    int votes = 0;
    for (std::size_t next = 0; next < patch.triangles.size(); ++next) {
      const std::int32_t index = patch.triangles[next];
      const auto& triangle = mesh_.triangles[index];
      votes += sense_[index];
      for (int corner = 0; corner < 3; ++corner) {
        patch.extent.include(mesh_.vertices[triangle[corner]]);
        const auto sides = edges_.between(triangle[corner], triangle[(corner + 1) % 3]);
        const std::int32_t other = sides.front().triangle + sides.back().triangle - index;
        if (sides.size() == 2 && patch_of_[other] < 0) {
          patch_of_[other] = label;
          sense_[other] = sides[0].ascending == sides[1].ascending ? -sense_[index] : sense_[index];
          patch.triangles.push_back(other);
        }
      }
    }
    if (votes < 0) {
      flip(patch);
    }
    patches_.push_back(std::move(patch));
  }

  // A surface is sealed where as many triangles run one way along each edge as the other.
  bool inspect_edges(MeshDefects& defects) {
    std::vector<int> balance(patches_.size());
    edges_.for_each([&](const auto sides) {
      defects.open_edges += sides.size() == 1 ? 1 : 0;
      defects.non_manifold_edges += sides.size() > 2 ? 1 : 0;
      for (const auto& side : sides) {
        balance[patch_of_[side.triangle]] += direction(side);
      }
      for (const auto& side : sides) {
        if (std::exchange(balance[patch_of_[side.triangle]], 0) != 0) {
          patches_[patch_of_[side.triangle]].closed = false;
        }
      }
    });
    bool sealed = true;
    edges_.for_each([&](const auto sides) {
      int sum = 0;
      for (const auto& side : sides) {
        sum += direction(side);
      }
      sealed = sealed && sum == 0;
    });
    return sealed;
  }

  // Zero for a patch that is merely a sheet folded onto itself.
  [[nodiscard]] double signed_volume(const Patch& patch) const {
    double volume = 0;
    double area = 0;
    for (const auto index : patch.triangles) {
      const auto [a, b, c] = corners(index, patch.extent.low);
      const Vec3 normal = cross(b - a, c - a);
      volume += sense_[index] * dot(a, normal) / 6;
      area += norm(normal) / 2;
    }
    return std::abs(volume) > tolerance_ * area / 8 ? volume : 0;
  }

  // By the solid angle that the patch subtends (Van Oosterom and Strackee's formula).
  [[nodiscard]] bool encloses(const Patch& patch, const Vec3& point) const {
    if (lesser(point, patch.extent.low) != patch.extent.low || greater(point, patch.extent.high) != patch.extent.high) {
      return false;
    }
    double half_angle = 0;
    for (const auto index : patch.triangles) {
      const auto [a, b, c] = corners(index, point);
      const double below =
          norm(a) * norm(b) * norm(c) + dot(a, b) * norm(c) + dot(b, c) * norm(a) + dot(c, a) * norm(b);
      half_angle += sense_[index] * std::atan2(dot(a, cross(b, c)), below);
    }
    return std::abs(half_angle) > pi;
  }

  // Points spread over an outward patch, sunk a little so that pieces that only touch do not count as overlapping.
  [[nodiscard]] std::vector<Vec3> probes(const Patch& patch) const {
    std::vector<Vec3> points;
    for (std::size_t at = 0; at < patch.triangles.size(); at += 1 + patch.triangles.size() / 24) {
      const auto [a, b, c] = corners(patch.triangles[at], {});
      points.push_back((a + b + c) / 3 -
                       4 * tolerance_ * sense_[patch.triangles[at]] * normalized(cross(b - a, c - a)));
    }
    return points;
  }

  // How many other shells lie around this one.
  int nesting_depth(const Patch& shell, const std::vector<const Patch*>& shells, MeshDefects& defects) const {
    const std::vector<Vec3> points = probes(shell);
    int depth = 0;
    bool overlaps = false;
    for (const Patch* other : shells) {
      const Vec3 low = greater(shell.extent.low, other->extent.low);
      const Vec3 high = lesser(shell.extent.high, other->extent.high);
      if (other == &shell || lesser(low, high) != low) {
        continue;
      }
      const auto inside = std::ranges::count_if(points, [&](const Vec3& point) { return encloses(*other, point); });
      const bool within = low == shell.extent.low && high == shell.extent.high &&
                          (low != other->extent.low || high != other->extent.high) && inside == std::ssize(points);
      depth += within ? 1 : 0;
      overlaps = overlaps || (inside > 0 && !within);
    }
    defects.overlapping_pieces += overlaps ? 1 : 0;
    return depth;
  }

  // Returns the volume. Patches that are closed only together (solids that share a face) are turned together.
  double face_outward(bool sealed, MeshDefects& defects) {
    std::vector<const Patch*> shells;
    Patch rest;
    for (const Patch& patch : patches_) {
      if (!patch.closed) {
        rest.triangles.insert(rest.triangles.end(), patch.triangles.begin(), patch.triangles.end());
        rest.extent.include(patch.extent.low);
        rest.extent.include(patch.extent.high);
      } else if (signed_volume(patch) != 0) {
        shells.push_back(&patch);
      }
    }
    if (sealed && signed_volume(rest) != 0) {
      shells.push_back(&rest);
    }
    double volume = 0;
    for (const Patch* shell : shells) {
      if (signed_volume(*shell) < 0) {
        flip(*shell);
      }
      if (shells.size() > 1 && nesting_depth(*shell, shells, defects) % 2 == 1) {
        flip(*shell);
        ++defects.cavities;
      }
      volume += signed_volume(*shell);
    }
    return volume;
  }

  [[nodiscard]] int count_pieces() const {
    std::vector<int> parent(patches_.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto leader = [&](int patch) {
      while (parent[patch] != patch) {
        patch = parent[patch] = parent[parent[patch]];
      }
      return patch;
    };
    auto pieces = static_cast<int>(patches_.size());
    edges_.for_each([&](const auto sides) {
      for (const auto& side : sides) {
        const int first = leader(patch_of_[sides.front().triangle]);
        const int other = leader(patch_of_[side.triangle]);
        pieces -= first != other ? 1 : 0;
        parent[other] = first;
      }
    });
    return pieces;
  }

  TriangleMesh& mesh_;
  MeshEdges edges_;
  double tolerance_;
  std::vector<int> patch_of_;
  std::vector<int> sense_;  // -1 for a triangle that is to be flipped
  std::vector<Patch> patches_;
};

}  // namespace

void orient(TriangleMesh& mesh, double tolerance, MeshDefects& defects) { Orienter(mesh, tolerance).run(defects); }

}  // namespace riprap
