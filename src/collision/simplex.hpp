#pragma once

#include "core/vector.hpp"

namespace riprap {

// Up to three points of the difference of two convex bodies, second less first, and their nearest point to a query.
class Simplex {
 public:
  struct Vertex {
    Vec3 point;
    Vec3 on_first;
    int first = 0;  // the corners that it comes from
    int second = 0;
  };

  [[nodiscard]] RIPRAP_PORTABLE int count() const { return count_; }
  [[nodiscard]] RIPRAP_PORTABLE const Vertex& operator[](int index) const { return vertices_[index]; }
  [[nodiscard]] RIPRAP_PORTABLE const Vec3& offset() const {
    return nearest_.offset;
  }  // from the query to the nearest point

  [[nodiscard]] RIPRAP_PORTABLE Vec3 on_first() const {
    Vec3 sum;
    for (int i = 0; i < count_; ++i) sum += nearest_.weights[i] * vertices_[i].on_first;
    return sum;
  }

  RIPRAP_PORTABLE void push(const Vertex& vertex) { vertices_[count_++] = vertex; }

  // Keeps only the vertices that the nearest point needs. False if four of them enclose the query.
  RIPRAP_PORTABLE bool reduce(const Vec3& query) {
    for (int i = 0; i < count_; ++i) p_[i] = vertices_[i].point - query;
    bool outside = true;
    if (count_ == 4) {
      outside = nearest_of_four();
    } else {
      nearest_ = count_ == 3 ? of_triangle(0, 1, 2) : of_segment(0, count_ - 1);
    }
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      if (nearest_.weights[i] <= 0) continue;
      if (kept != i) vertices_[kept] = vertices_[i];
      nearest_.weights[kept++] = nearest_.weights[i];
    }
    count_ = kept;
    return outside;
  }

 private:
  struct Nearest {
    Vec3 offset;
    double weights[4] = {};
  };

  [[nodiscard]] RIPRAP_PORTABLE Nearest of_segment(int i, int j) const {
    const Vec3 along = p_[j] - p_[i];
    const double part = lesser(greater(-dot(p_[i], along) / greater(norm2(along), 1e-300), 0.0), 1.0);
    Nearest result{p_[i] + part * along};
    // Once more, since a short offset between far ends has lost its direction to round-off.
    if (part > 0 && part < 1) result.offset -= (dot(result.offset, along) / norm2(along)) * along;
    result.weights[j] = part;
    result.weights[i] = 1 - part;
    return result;
  }

  [[nodiscard]] RIPRAP_PORTABLE Nearest of_triangle(int i, int j, int k) const {
    const Vec3 normal = cross(p_[j] - p_[i], p_[k] - p_[i]);
    const double area = norm2(normal);
    const int ring[5] = {i, j, k, i, j};
    double parts[3];
    for (int side = 0; side < 3; ++side) {
      parts[side] = dot(cross(p_[ring[side + 1]], p_[ring[side + 2]] - p_[ring[side + 1]]), normal);
    }
    const bool thin = area <= 1e-24 * norm2(p_[j] - p_[i]) * norm2(p_[k] - p_[i]);
    if (!thin && parts[0] > 0 && parts[1] > 0 && parts[2] > 0) {
      Nearest result{(dot(normal, p_[i]) / area) * normal};
      const double per_sum = 1 / (parts[0] + parts[1] + parts[2]);
      for (int side = 0; side < 3; ++side) result.weights[ring[side]] = parts[side] * per_sum;
      return result;
    }
    Nearest best{{HUGE_VAL, 0, 0}, {1}};
    for (int side = 0; side < 3; ++side) {
      if (!thin && parts[side] > 0) continue;
      const Nearest other = of_segment(ring[side + 1], ring[side + 2]);
      if (norm2(other.offset) < norm2(best.offset)) best = other;
    }
    return best;
  }

  // The query lies on the newest vertex's side of the other three.
  RIPRAP_PORTABLE bool nearest_of_four() {
    bool outside = false;
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3;
      const Vec3 normal = cross(p_[i] - p_[3], p_[j] - p_[3]);
      if (dot(normal, p_[3]) * dot(normal, p_[(i + 2) % 3] - p_[3]) < 0) continue;
      const Nearest other = of_triangle(i, j, 3);
      if (!outside || norm2(other.offset) < norm2(nearest_.offset)) nearest_ = other;
      outside = true;
    }
    if (!outside) nearest_ = of_triangle(0, 1, 3);
    return outside;
  }

  Vertex vertices_[4];
  Vec3 p_[4];  // as seen from the query
  Nearest nearest_;
  int count_ = 0;
};

}  // namespace riprap
