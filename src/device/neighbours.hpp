#pragma once

#include "device/bodies.hpp"

namespace riprap::device {

// Pairs sort by their first body, and then by their second.
RIPRAP_INLINE std::uint64_t key_of(BodyPair pair) { return std::uint64_t{pair.first} << 31U | pair.second; }
RIPRAP_INLINE BodyPair pair_of(std::uint64_t key) {
  constexpr std::uint64_t index_bits = 0x7fffffff;
  return {static_cast<Index>(key >> 31U & index_bits), static_cast<Index>(key & index_bits)};
}

// The sorted keys of the pairs whose bounding spheres are within a skin.
struct NearPairs {
  Buffer<std::uint64_t> spheres;  // under soft contact
  Buffer<std::uint64_t> shapes;
};

// Of bodies that have just been arranged.
NearPairs near_pairs(const Bodies& bodies, const Extent& extent, double skin);

}  // namespace riprap::device
