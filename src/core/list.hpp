#pragma once

#include <cstddef>
#include <new>

#include "core/span.hpp"

namespace riprap {

// A GPU thread has no heap, so its lists grow within one stretch of memory. If that runs out, its work is done again
// with a longer one.
struct Arena {
  char* next = nullptr;
  char* end = nullptr;
  bool exhausted = false;

  // Null if there is no room.
  RIPRAP_INLINE void* take(std::size_t bytes) {
    bytes = (bytes + 63) / 64 * 64;
    if (bytes <= static_cast<std::size_t>(end - next)) return (next += bytes) - bytes;
    exhausted = true;
    return nullptr;
  }
};

// A vector of plain records, in an arena or else on the heap. What does not fit its arena is dropped.
template <class T>
class List {
 public:
  RIPRAP_INLINE explicit List(Arena* arena) : arena_(arena) {}
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  RIPRAP_INLINE ~List() { release(); }

  [[nodiscard]] RIPRAP_INLINE int size() const { return size_; }
  [[nodiscard]] RIPRAP_INLINE bool empty() const { return size_ == 0; }
  [[nodiscard]] RIPRAP_INLINE T* begin() const { return data_; }
  [[nodiscard]] RIPRAP_INLINE T* end() const { return data_ + size_; }
  RIPRAP_INLINE T& operator[](int index) const { return data_[index]; }

  RIPRAP_INLINE List& clear() {
    size_ = 0;
    return *this;
  }
  RIPRAP_INLINE void push_back(const T& item) {
    if (size_ < room_ || grow(size_ + 1)) data_[size_++] = item;
  }
  // New items are whatever they were. False if they do not fit.
  RIPRAP_INLINE bool resize(int size) {
    if (size > room_ && !grow(size)) return false;
    size_ = size;
    return true;
  }
  // Keeps the order of the rest, and leaves the first `from` alone.
  template <class Test>
  RIPRAP_PORTABLE void erase_if(const Test& test, int from = 0) {
    for (int index = from; index < size_; ++index) {
      if (!test(data_[index])) data_[from++] = data_[index];
    }
    size_ = from;
  }
  // Shell's method, which needs no stack.
  template <class Less>
  RIPRAP_PORTABLE void sort(const Less& less) {
    int stride = 1;
    while (stride < size_ / 9) stride = 3 * stride + 1;
    for (; stride > 0; stride /= 3) {
      for (int next = stride; next < size_; ++next) {
        const T item = data_[next];
        int place = next;
        for (; place >= stride && less(item, data_[place - stride]); place -= stride)
          data_[place] = data_[place - stride];
        data_[place] = item;
      }
    }
  }

 private:
  RIPRAP_PORTABLE bool grow(int least) {
    const int room = least > 2 * room_ + 8 ? least : 2 * room_ + 8;
    void* larger = arena_ != nullptr ? arena_->take(room * sizeof(T)) : nullptr;
#ifndef __CUDA_ARCH__
    if (arena_ == nullptr) larger = ::operator new(room * sizeof(T));
#endif
    if (larger == nullptr) return false;
    for (int index = 0; index < size_; ++index) static_cast<T*>(larger)[index] = data_[index];
    release();
    data_ = static_cast<T*>(larger);
    room_ = room;
    return true;
  }
  RIPRAP_INLINE void release() {
#ifndef __CUDA_ARCH__
    if (arena_ == nullptr) ::operator delete(data_);
#endif
  }

  Arena* arena_;
  T* data_ = nullptr;
  int size_ = 0;
  int room_ = 0;
};

}  // namespace riprap
