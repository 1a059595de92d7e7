#include "io/hdf5_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <hdf5.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <type_traits>
#include <utility>

#include "core/error.hpp"

namespace riprap {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>, "HDF5 1.10 or later is needed");

// Owns an identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  ~Handle() { H5Idec_ref(id_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

hid_t type_of(double /*value*/) { return H5T_NATIVE_DOUBLE; }
hid_t type_of(float /*value*/) { return H5T_NATIVE_FLOAT; }
hid_t type_of(std::int64_t /*value*/) { return H5T_NATIVE_INT64; }
hid_t type_of(std::int32_t /*value*/) { return H5T_NATIVE_INT32; }
hid_t type_of(std::uint8_t /*value*/) { return H5T_NATIVE_UINT8; }

hid_t links_that_make_groups() {
  const hid_t links = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(links, 1);
  return links;
}

void quieten() {
  // The library's exit handler crashes on a file that a full disk kept from closing, and we close all the others.
  H5dont_atexit();
  // It would also print its call stack ahead of our message.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

hid_t open_to_read(const std::filesystem::path& path) {
  quieten();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);
  return H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
}

template <class T>
bool read_array(hid_t array, std::size_t count, State::Column& column) {
  auto& values = column.emplace<std::vector<T>>(count);
  return count == 0 || H5Dread(array, type_of(T{}), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0;
}

herr_t collect_array(hid_t root, const char* name, const H5L_info_t* /*link*/, void* columns) {
  const Handle array(H5Oopen(root, name, H5P_DEFAULT));
  if (H5Iget_type(array) != H5I_DATASET) return array < 0 ? -1 : 0;
  const Handle type(H5Dget_type(array));
  const auto count = static_cast<std::size_t>(H5Sget_simple_extent_npoints(Handle(H5Dget_space(array))));
  hsize_t file_size = 0;
  if (H5Fget_filesize(Handle(H5Iget_file_id(root)), &file_size) < 0 || count > file_size) return -1;
  State::Column& column = (*static_cast<State::Columns*>(columns))[std::string("/") + name];
  if (H5Tget_class(type) == H5T_FLOAT) return read_array<double>(array, count, column) ? 0 : -1;
  const bool read = H5Tget_size(type) == 1 ? read_array<std::uint8_t>(array, count, column)
                                           : read_array<std::int64_t>(array, count, column);
  return read ? 0 : -1;
}

}  // namespace

std::string read_hdf5_label(const std::filesystem::path& path, const std::string& name) {
  const Handle file(open_to_read(path));
  const Handle attribute(H5Aopen(file, name.c_str(), H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  if (type < 0 || H5Tget_class(type) != H5T_STRING || H5Aget_storage_size(attribute) != H5Tget_size(type)) return {};
  std::string text(H5Tget_size(type), ' ');
  return H5Tis_variable_str(type) == 0 && H5Aread(attribute, type, text.data()) >= 0 ? text : "";
}

std::optional<State::Columns> read_hdf5_arrays(const std::filesystem::path& path) {
  const Handle file(open_to_read(path));
  State::Columns columns;
  if (H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, collect_array, &columns) < 0) return std::nullopt;
  return columns;
}

Hdf5File::Hdf5File(std::filesystem::path path, bool guarded)
    : path_(std::move(path)), partial_(path_.string() + ".partial") {
  quieten();
  const Handle access(checked(H5Pcreate(H5P_FILE_ACCESS)));
  // Nobody else knows the file by this name, and network file systems often refuse locks.
  checked(H5Pset_file_locking(access, false, true));
  if (guarded) checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  file_ = H5Fcreate(partial_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  if (file_ < 0) {
    const int cause = errno;
    std::error_code ignored;
    std::filesystem::remove(partial_, ignored);
    errno = cause;
  }
  checked(file_);
}

Hdf5File::~Hdf5File() {
  if (file_ >= 0) H5Fclose(file_);
  std::error_code ignored;
  std::filesystem::remove(partial_, ignored);
}

std::int64_t Hdf5File::checked(std::int64_t result) const {
  if (result >= 0) return result;
  throw RunError(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

void Hdf5File::add_group(const std::string& name) {
  const Handle links(checked(links_that_make_groups()));
  const Handle group(checked(H5Gcreate2(file_, name.c_str(), links, H5P_DEFAULT, H5P_DEFAULT)));
}

void Hdf5File::add_attribute(const std::string& owner, const std::string& name, const std::string& text) {
  const Handle type(checked(H5Tcopy(H5T_C_S1)));
  checked(H5Tset_size(type, text.size()));
  checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  const Handle space(checked(H5Screate(H5S_SCALAR)));
  const Handle attribute(checked(
      H5Acreate_by_name(file_, owner.c_str(), name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute, type, text.data()));
}

void Hdf5File::add_attribute(const std::string& owner, const std::string& name,
                             const std::vector<std::int64_t>& numbers) {
  const hsize_t size = numbers.size();
  const Handle space(checked(H5Screate_simple(1, &size, nullptr)));
  const Handle attribute(checked(H5Acreate_by_name(file_, owner.c_str(), name.c_str(), H5T_NATIVE_INT64, space,
                                                   H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute, H5T_NATIVE_INT64, numbers.data()));
}

template <class T>
void Hdf5File::add_rows(const std::string& name, std::size_t rows, std::size_t columns,
                        const std::function<void(const RowWriter<T>&)>& fill) {
  const int axes = columns == 1 ? 1 : 2;
  const std::array<hsize_t, 2> extent{rows, columns};
  const Handle space(checked(H5Screate_simple(axes, extent.data(), nullptr)));
  const Handle links(checked(links_that_make_groups()));
  // Without time stamps the same run gives the same bytes.
  const Handle creation(checked(H5Pcreate(H5P_DATASET_CREATE)));
  checked(H5Pset_obj_track_times(creation, false));
  const Handle array(checked(H5Dcreate2(file_, name.c_str(), type_of(T{}), space, links, creation, H5P_DEFAULT)));
  fill([&](std::size_t first, std::span<const T> values) {
    if (values.empty()) return;
    const std::array<hsize_t, 2> start{first, 0};
    const std::array<hsize_t, 2> count{values.size() / columns, columns};
    const Handle piece(checked(H5Screate_simple(axes, count.data(), nullptr)));
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    checked(H5Dwrite(array, type_of(T{}), piece, space, H5P_DEFAULT, values.data()));
  });
  checked(H5Dflush(array));  // a small array is otherwise written when its handle closes, where a failure is lost
}

template void Hdf5File::add_rows<double>(const std::string&, std::size_t, std::size_t,
                                         const std::function<void(const RowWriter<double>&)>&);
template void Hdf5File::add_rows<float>(const std::string&, std::size_t, std::size_t,
                                        const std::function<void(const RowWriter<float>&)>&);
template void Hdf5File::add_rows<std::int64_t>(const std::string&, std::size_t, std::size_t,
                                               const std::function<void(const RowWriter<std::int64_t>&)>&);
template void Hdf5File::add_rows<std::int32_t>(const std::string&, std::size_t, std::size_t,
                                               const std::function<void(const RowWriter<std::int32_t>&)>&);
template void Hdf5File::add_rows<std::uint8_t>(const std::string&, std::size_t, std::size_t,
                                               const std::function<void(const RowWriter<std::uint8_t>&)>&);

void Hdf5File::commit(bool durable) {
  checked(H5Fclose(std::exchange(file_, -1)));
  if (durable) {
    const auto descriptor = static_cast<int>(checked(open(partial_.c_str(), O_RDONLY | O_CLOEXEC)));
    fsync(descriptor);  // some file systems cannot, which is no reason to stop a run
    close(descriptor);
  }
  std::error_code error;
  std::filesystem::rename(partial_, path_, error);
  if (error) throw RunError(fmt::format("cannot write {}: {}", path_.string(), error.message()));
}

bool files_suit_threads() {
  hbool_t safe = false;
  return H5is_library_threadsafe(&safe) >= 0 && safe;
}

}  // namespace riprap
