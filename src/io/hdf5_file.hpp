#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace riprap {

// A new HDF5 file that takes its name only when it is whole. Items are named by their full paths, and the groups on
// the way are made as needed. A failure is a RunError.
class Hdf5File {
 public:
  explicit Hdf5File(std::filesystem::path path);
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  void add_group(const std::string& name);
  void add_attribute(const std::string& owner, const std::string& name, const std::string& text);
  void add_attribute(const std::string& owner, const std::string& name, const std::vector<std::int64_t>& numbers);

  // `values` holds row after row. T is double, float, std::int64_t, std::int32_t or std::uint8_t.
  template <class T>
  void add_array(const std::string& name, const std::vector<T>& values, std::size_t columns = 1);

  // Closes the file and renames it into place. Without this call nothing is left behind.
  void commit();

 private:
  std::int64_t checked(std::int64_t result) const;

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::int64_t file_ = -1;
};

}  // namespace riprap
