#pragma once

#include <atomic>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/span.hpp"
#include "device/backend.hpp"

namespace riprap::device {

// What all buffers hold together, and the most that they have held.
inline std::atomic<std::size_t> held_bytes;
inline std::atomic<std::size_t> most_held_bytes;

// A buffer as kernels see it.
template <class T>
struct Items {
  T* data = nullptr;
  std::size_t size = 0;

  RIPRAP_KERNEL T& operator[](std::size_t index) const {
    check_index(index, size);
    return data[index];
  }
};

// An array of plain records on the device. New items are whatever they were.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { resize(size); }
  explicit Buffer(Span<T> items) : Buffer(items.size()) { write(items.data(), items.size()); }
  Buffer(const Buffer& other) : Buffer(other.size_) { duplicate(data_, other.data_, size_ * sizeof(T)); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) release(data_);
    held_bytes -= room_ * sizeof(T);
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(size_); }
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] Items<T> items() const { return {data_, size_}; }

  // Keeps the items that remain.
  void resize(std::size_t size) {
    if (size > room_) {
      // Sizes are rounded up, so that the pool can hand the same block out again.
      std::size_t grain = 1;
      while (32 * grain < size) grain *= 2;
      const std::size_t room = (size + grain - 1) / grain * grain;
      Buffer larger;
      larger.data_ = static_cast<T*>(allocate(room * sizeof(T)));
      larger.room_ = room;
      const std::size_t held = held_bytes += room * sizeof(T);
      for (std::size_t most = most_held_bytes; held > most && !most_held_bytes.compare_exchange_weak(most, held);) {
      }
      duplicate(larger.data_, data_, size_ * sizeof(T));
      swap(larger);
    }
    size_ = size;
  }

  void write(const T* from, std::size_t count, std::size_t first = 0) {
    upload(data_ + first, from, count * sizeof(T));
  }
  void read(T* to, std::size_t count, std::size_t first = 0) const { download(to, data_ + first, count * sizeof(T)); }
  [[nodiscard]] T at(std::size_t index) const {
    T item{};
    read(&item, 1, index);
    return item;
  }
  [[nodiscard]] std::vector<T> all() const {
    std::vector<T> items(size_);
    read(items.data(), size_);
    return items;
  }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(room_, other.room_);
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

// Saves buffers and plain values as bytes, or loads them again in the same order.
struct Keeping {
  bool loading;
  const std::function<void(std::vector<std::uint8_t>&)>& keeper;

  template <class... Parts>
  void operator()(Parts&... parts) const {
    (one(parts), ...);
  }

 private:
  static void require(bool sound) {
    if (!sound) throw InputError("The checkpoint's part for the GPU is damaged.");
  }

  template <class T>
  void one(Buffer<T>& buffer) const {
    std::vector<std::uint8_t> bytes(loading ? 0 : buffer.size() * sizeof(T));
    download(bytes.data(), buffer.data(), bytes.size());
    keeper(bytes);
    if (!loading) return;
    require(bytes.size() % sizeof(T) == 0);
    buffer.resize(bytes.size() / sizeof(T));
    upload(buffer.data(), bytes.data(), buffer.size() * sizeof(T));
  }
  template <class T>
  void one(T& value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<std::uint8_t> bytes(sizeof(T));
    std::memcpy(bytes.data(), &value, sizeof(T));
    keeper(bytes);
    require(bytes.size() == sizeof(T));
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof(T));
  }
};

}  // namespace riprap::device
