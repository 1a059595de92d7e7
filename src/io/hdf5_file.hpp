#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/state.hpp"

namespace riprap {

// A new HDF5 file that takes its name only when it is whole. Items are named by their full paths, and the groups on
// the way are made as needed. A failure is a RunError.
class Hdf5File {
 public:
  // A guarded one has checksums on its own structure, without which damage there can crash the library.
  explicit Hdf5File(std::filesystem::path path, bool guarded = false);
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  void add_group(const std::string& name);
  void add_attribute(const std::string& owner, const std::string& name, const std::string& text);
  void add_attribute(const std::string& owner, const std::string& name, const std::vector<std::int64_t>& numbers);

  // `values` holds row after row. T is double, float, std::int64_t, std::int32_t or std::uint8_t.
  template <class T>
  void add_array(const std::string& name, const std::vector<T>& values, std::size_t columns = 1) {
    add_rows<T>(name, values.size() / columns, columns, [&](const RowWriter<T>& write) { write(0, values); });
  }
  // The same a piece at a time: `fill` calls write(first row, values) until all the rows are there.
  template <class T>
  using RowWriter = std::function<void(std::size_t, std::span<const T>)>;
  template <class T>
  void add_rows(const std::string& name, std::size_t rows, std::size_t columns,
                const std::function<void(const RowWriter<T>&)>& fill);

  // Closes the file and renames it into place. Without this call nothing is left behind. A durable file is on the
  // disk before it takes its name, so that a power cut leaves this one or the last.
  void commit(bool durable = false);

 private:
  std::int64_t checked(std::int64_t result) const;

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::int64_t file_ = -1;
};

// A text attribute of a file's root; empty if there is none, or no such file.
std::string read_hdf5_label(const std::filesystem::path& path, const std::string& name);

// All its arrays, by their full paths; nothing if any cannot be read.
std::optional<State::Columns> read_hdf5_arrays(const std::filesystem::path& path);

// Whether several threads may each read and write files of their own. Not every build of HDF5 allows it.
bool files_suit_threads();

}  // namespace riprap
