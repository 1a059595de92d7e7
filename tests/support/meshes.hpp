#pragma once

#include <fmt/core.h>

#include <bit>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/rotation.hpp"
#include "geometry/mesh.hpp"

namespace riprap::testing {

// About z, with `around` segments along the ring and `across` around the tube.
inline TriangleMesh torus(double major, double minor, int around, int across) {
  TriangleMesh mesh;
  const auto at = [&](int i, int j) { return (i % around) * across + j % across; };
  for (int i = 0; i < around; ++i) {
    for (int j = 0; j < across; ++j) {
      const double ring = 2 * pi * i / around;
      const double tube = 2 * pi * j / across;
      const double reach = major + minor * std::cos(tube);
      mesh.vertices.push_back({reach * std::cos(ring), reach * std::sin(ring), minor * std::sin(tube)});
      mesh.triangles.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1)});
      mesh.triangles.push_back({at(i, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
  return mesh;
}

// Closed, with its tip at the origin and its base at z = height.
inline TriangleMesh cone(double radius, double height, int facets) {
  TriangleMesh mesh{.vertices = {{0, 0, 0}, {0, 0, height}}};
  for (int i = 0; i < facets; ++i) {
    const double angle = 2 * pi * i / facets;
    const int next = 2 + (i + 1) % facets;
    mesh.vertices.push_back({radius * std::cos(angle), radius * std::sin(angle), height});
    mesh.triangles.push_back({0, next, 2 + i});
    mesh.triangles.push_back({1, 2 + i, next});
  }
  return mesh;
}

inline TriangleMesh moved(TriangleMesh mesh, const Vec3& shift, const Quat& turn = {}) {
  for (Vec3& vertex : mesh.vertices) {
    vertex = rotate(turn, vertex) + shift;
  }
  return mesh;
}

inline TriangleMesh stretched(TriangleMesh mesh, const Vec3& factors) {
  for (Vec3& vertex : mesh.vertices) {
    vertex = times(factors, vertex);
  }
  return mesh;
}

inline TriangleMesh joined(TriangleMesh mesh, const TriangleMesh& other) {
  const auto offset = static_cast<std::int32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto& [a, b, c] : other.triangles) {
    mesh.triangles.push_back({a + offset, b + offset, c + offset});
  }
  return mesh;
}

inline std::string obj_text(const TriangleMesh& mesh) {
  std::string text;
  for (const Vec3& vertex : mesh.vertices) {
    text += fmt::format("v {} {} {}\n", vertex.x, vertex.y, vertex.z);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  }
  return text;
}

template <class T>
void append_bytes(std::string& bytes, T value) {
  for (const char byte : std::bit_cast<std::array<char, sizeof(T)>>(value)) {
    bytes += byte;
  }
}

inline std::string binary_stl(const TriangleMesh& mesh) {
  std::string bytes(80, ' ');
  append_bytes(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const auto& triangle : mesh.triangles) {
    bytes.append(12, '\0');
    for (const auto corner : triangle) {
      append_bytes(bytes, cast<float>(mesh.vertices[corner]));
    }
    bytes.append(2, '\0');
  }
  return bytes;
}

inline void write_obj(const std::filesystem::path& path, const TriangleMesh& mesh) {
  std::ofstream(path, std::ios::binary) << obj_text(mesh);
}

inline void write_stl(const std::filesystem::path& path, const TriangleMesh& mesh) {
  std::ofstream(path, std::ios::binary) << binary_stl(mesh);
}

}  // namespace riprap::testing
