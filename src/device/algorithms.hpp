#pragma once

#include "device/buffer.hpp"

// Sorts and scans are of integers alone, and sums of other numbers have one order. So a run repeats to the last bit.

namespace riprap::device {

// Replaces each count by the sum of those before it, and returns the last. So the last count is only a place for that.
Index scan(Buffer<Index>& counts);
void sort_and_drop_repeats(Buffer<std::uint64_t>& keys);
// These are stable.
void sort_by_key(Buffer<std::uint8_t>& keys, Buffer<Index>& values);
void sort_by_key(Buffer<Index>& keys, Buffer<Index>& values);
void sort_by_key(Buffer<std::uint64_t>& keys, Buffer<Index>& values);

// The first of sorted keys that is not less than `key`.
template <class T>
RIPRAP_KERNEL Index first_from(const Items<T>& keys, std::uint64_t key) {
  Index low = 0;
  for (auto high = static_cast<Index>(keys.size); low < high;) {
    const Index middle = low + (high - low) / 2;
    if (keys[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

template <class T, class Value>
struct Tabulating {
  Items<T> items;
  Index count;
  Value value;

  RIPRAP_KERNEL void operator()(Index index) const {
    items[index] = index < count ? static_cast<T>(value(index)) : T{};
  }
};

// value(index) for each, and then `spare` empty items.
template <class T, class Value>
Buffer<T> tabulate(Index count, const Value& value, Index spare = 0) {
  Buffer<T> table(count + spare);
  for_each(count + spare, Tabulating<T, Value>{table.items(), count, value});
  return table;
}

// Where each of so many runs begins, if they lie end to end and run i has length(i), and last where they all end.
struct Runs {
  Buffer<Index> starts;
  Index total = 0;
};

template <class Length>
Runs lay_out(Index count, const Length& length) {
  Runs runs{tabulate<Index>(count, length, 1)};
  runs.total = scan(runs.starts);
  return runs;
}

// The numbers of the runs of length one, among others of length zero.
Buffer<Index> chosen(const Runs& runs);

// Where each key from 0 to `count` begins among sorted ones.
template <class T>
struct Seeking {
  Items<T> keys;

  RIPRAP_KERNEL Index operator()(Index key) const { return first_from(keys, key); }
};
template <class T>
Buffer<Index> starts_among(const Buffer<T>& keys, Index count) {
  return tabulate<Index>(count + 1, Seeking<T>{keys.items()});
}

struct Chunks {
  Index count;
  Index length;

  RIPRAP_KERNEL Range operator()(Index chunk) const {
    const Index begin = chunk * length;
    return {begin, count - begin < length ? count : begin + length};
  }
};
template <class T, class Term>
struct InAnyGroup {
  Term term;

  RIPRAP_KERNEL T operator()(Index /*group*/, Index index) const { return term(index); }
};
template <class T>
struct Reading {
  Items<T> items;

  RIPRAP_KERNEL T operator()(Index /*group*/, Index index) const { return items[index]; }
};
template <class T>
struct Writing {
  Items<T> items;
  Index first;

  RIPRAP_KERNEL void operator()(Index index, const T& value) const { items[first + index] = value; }
};

// A sum over one kernel or several, which stays on the device until it is asked for.
template <class T>
class Sum {
 public:
  // Of term(index), for each.
  template <class Term>
  Sum& add(Index count, const Term& term) {
    // Several terms a thread make the adding cheaper, once there are enough to fill a GPU.
    const Index length = count < 1U << 20U ? block_threads : 4 * block_threads;
    const Index groups = (count + length - 1) / length;
    const Index first = parts_.size();
    parts_.resize(first + groups);
    fold<T>(groups, Chunks{count, length}, InAnyGroup<T, Term>{term}, Writing<T>{parts_.items(), first});
    return *this;
  }

  // It then starts again.
  T total() {
    const Index count = parts_.size();
    if (count == 0) return T{};
    parts_.resize(count + 1);
    fold<T>(1, Chunks{count, count}, Reading<T>{parts_.items()}, Writing<T>{parts_.items(), count});
    const T result = parts_.at(count);
    parts_.resize(0);
    return result;
  }

 private:
  Buffer<T> parts_;
};

// For a sum that is only the greatest of its terms, none of which is negative.
struct Most {
  double value = 0;

  RIPRAP_INLINE void operator+=(const Most& other) { value = other.value > value ? other.value : value; }
};

}  // namespace riprap::device
