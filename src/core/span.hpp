#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "core/portable.hpp"

namespace riprap {

// As std::span, which a GPU cannot call. It only reads.
template <class T>
class Span {
 public:
  Span() = default;
  RIPRAP_INLINE Span(const T* data, std::size_t size) : data_(data), size_(size) {}
  Span(const std::vector<T>& items) : data_(items.data()), size_(items.size()) {}

  [[nodiscard]] RIPRAP_INLINE const T* data() const { return data_; }
  [[nodiscard]] RIPRAP_INLINE std::size_t size() const { return size_; }
  [[nodiscard]] RIPRAP_INLINE bool empty() const { return size_ == 0; }
  [[nodiscard]] RIPRAP_INLINE const T* begin() const { return data_; }
  [[nodiscard]] RIPRAP_INLINE const T* end() const { return data_ + size_; }
  RIPRAP_INLINE const T& operator[](std::size_t index) const { return data_[index]; }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class Items, class Test>
RIPRAP_PORTABLE bool any_of(const Items& items, const Test& test) {
  for (const auto& item : items) {
    if (test(item)) return true;
  }
  return false;
}

}  // namespace riprap
