#pragma once

#include <map>
#include <string>
#include <vector>

#include "geometry/shape.hpp"
#include "geometry/shape_spec.hpp"

namespace riprap {

// Turns what a case says of a shape into shapes, and keeps them for the next case of a sweep.
class ShapeLibrary {
 public:
  struct Entry {
    SharedShape shape;
    std::string not_solid;  // for an open mesh: its file, and why
    std::string warning;
  };

  // One for each file or variant.
  const std::vector<Entry>& shapes(const ShapeSpec& spec, std::uint64_t seed, double tolerance);

 private:
  std::map<std::string, std::vector<Entry>> known_;
};

}  // namespace riprap
