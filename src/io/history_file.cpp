#include "io/history_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <stdexcept>
#include <system_error>

#include "core/error.hpp"
#include "core/ranks.hpp"
#include "io/csv_field.hpp"

namespace riprap {

HistoryFile::HistoryFile(std::filesystem::path path, std::vector<std::string> columns, bool resumed,
                         std::vector<std::string> labels)
    : path_(std::move(path)), labels_(std::move(labels)), columns_(std::move(columns)) {
  if (!resumed && first_rank()) begin();
}

void HistoryFile::begin() {
  file_.open(path_, std::ios::binary);
  std::string header = "time";
  for (const std::string& label : labels_) header += ',' + label;
  for (const std::string& column : columns_) {
    header += ',' + csv_field(column);
    order_.push_back(order_.size());
  }
  write_line(header);
}

void HistoryFile::keep(State& state) {
  std::vector<std::string> names;
  names.reserve(order_.size());
  for (const std::size_t index : order_) names.push_back(index < columns_.size() ? columns_[index] : "");
  state("columns", names);
  state("length", length_);
  if (!state.loading() || !first_rank()) return;
  if (length_ == 0) {
    begin();  // a table that the version which began the run did not write
    return;
  }
  std::error_code error;
  if (std::filesystem::file_size(path_, error) < length_ || error) {
    throw InputError(fmt::format(
        "{} is shorter than when the checkpoint was written, or is gone. Start again with --force.", path_.string()));
  }
  std::filesystem::resize_file(path_, length_);
  for (const std::string& name : names) {
    const bool in_place = order_.size() < columns_.size() && columns_[order_.size()] == name;
    order_.push_back(in_place ? order_.size() : std::ranges::find(columns_, name) - columns_.begin());
  }
  file_.open(path_, std::ios::binary | std::ios::app);
}

void HistoryFile::append(double time, std::span<const std::string> labels, std::span<const double> values) {
  if (values.size() != columns_.size()) {
    throw std::logic_error(fmt::format("a history row has {} values for {} columns", values.size(), columns_.size()));
  }
  if (!first_rank()) return;
  std::string row = fmt::format("{}", time);
  for (const std::string& label : labels) row += ',' + csv_field(label);
  for (const std::size_t index : order_)
    fmt::format_to(std::back_inserter(row), ",{}", index < values.size() ? values[index] : NAN);
  write_line(row);
}

void HistoryFile::write_line(const std::string& line) {
  file_ << line << '\n' << std::flush;
  if (file_) {
    length_ += line.size() + 1;
    return;
  }
  // Half a number would read as a wrong one.
  const std::string cause = std::generic_category().message(errno);
  file_.close();
  std::error_code ignored;
  std::filesystem::resize_file(path_, length_, ignored);
  throw RunError(fmt::format("cannot write {}: {}", path_.string(), cause));
}

}  // namespace riprap
