#include "io/history_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <iterator>
#include <stdexcept>
#include <system_error>

#include "core/error.hpp"

namespace riprap {
namespace {

// Names come from the user, so they are quoted where RFC 4180 asks for it.
std::string csv_field(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string field = "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace

HistoryFile::HistoryFile(const std::filesystem::path& path, const std::vector<std::string>& columns)
    : path_(path), columns_(columns.size()), file_(path, std::ios::binary) {
  std::string header = "time,stage";
  for (const std::string& column : columns) header += ',' + csv_field(column);
  write_line(header);
}

void HistoryFile::append(double time, const std::string& stage, std::span<const double> values) {
  if (values.size() != columns_) {
    throw std::logic_error(fmt::format("a history row has {} values for {} columns", values.size(), columns_));
  }
  std::string row = fmt::format("{},{}", time, csv_field(stage));
  for (const double value : values) fmt::format_to(std::back_inserter(row), ",{}", value);
  write_line(row);
}

void HistoryFile::write_line(const std::string& line) {
  file_ << line << '\n' << std::flush;
  if (!file_) {
    throw RunError(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
  }
}

}  // namespace riprap
