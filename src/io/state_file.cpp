#include "io/state_file.hpp"

#include <fmt/core.h>

#include <cstring>

#include "core/error.hpp"
#include "core/ranks.hpp"
#include "io/hdf5_file.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;

// Only a file that has parts is of the second format.
constexpr std::int64_t state_format = 2;

// The engine trusts what it loads, so no flipped bit may reach it.
std::int64_t checksum_of(const State::Columns& columns) {
  std::uint64_t sum = 0;
  const auto add = [&](const auto& values) {
    const std::size_t size = values.size() * sizeof(values[0]);
    for (std::size_t done = 0; done < size; done += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, reinterpret_cast<const char*>(values.data()) + done, std::min<std::size_t>(8, size - done));
      sum = (sum ^ word) * 0x9e3779b97f4a7c15ULL + size;
      sum ^= sum >> 32U;
    }
  };
  for (const auto& [name, column] : columns) {
    add(name);
    std::visit(add, column);
  }
  return static_cast<std::int64_t>(sum);
}

// The parts' checksums name them, so those of the last file stay until the next has taken its place.
std::string stamp_of(const std::vector<std::int64_t>& parts) {
  std::uint64_t sum = 0;
  for (const std::int64_t checksum : parts) sum += static_cast<std::uint64_t>(checksum);
  return fmt::format("{:016x}-", sum);
}

fs::path part_path(const fs::path& path, const std::vector<std::int64_t>& parts, std::size_t number) {
  return parts_folder(path) / (stamp_of(parts) + std::to_string(number));
}

void write_file(const fs::path& path, const std::string& kind, const State& state,
                const std::vector<std::int64_t>& parts = {}) {
  Hdf5File file(path, true);
  file.add_attribute("/", "riprap", kind);
  file.add_array("/format", std::vector{parts.empty() ? 1 : state_format});
  file.add_array("/checksum", std::vector{checksum_of(state.columns())});
  if (!parts.empty()) file.add_array("/parts", parts);
  for (const auto& column : state.columns()) {
    std::visit([&](const auto& values) { file.add_array(column.first, values); }, column.second);
  }
  file.commit(true);
}

// Returns the checksums of all, once all are on the disk.
std::vector<std::int64_t> write_parts(const fs::path& path, const std::string& kind, const State& own) {
  std::vector<std::int64_t> parts = of_all_ranks(checksum_of(own.columns()));
  std::error_code ignored;
  fs::create_directory(parts_folder(path), ignored);
  write_file(part_path(path, parts, own_rank()), "part of a " + kind, own);
  wait_for_all_ranks();
  for (std::size_t rank = 0; first_rank() && rank < parts.size(); ++rank) {
    if (fs::exists(part_path(path, parts, rank), ignored)) continue;
    throw RunError(fmt::format("Rank {} has written {}, and the first rank cannot see it. They must share the folder.",
                               rank, part_path(path, parts, rank).string()));
  }
  return parts;
}

void remove_other_parts(const fs::path& path, const std::string& stamp) {
  std::error_code ignored;
  for (const auto& item : fs::directory_iterator(parts_folder(path), ignored)) {
    const fs::path name = item.path().filename();
    if (is_part_name(name) && !name.string().starts_with(stamp)) fs::remove(item.path(), ignored);
  }
  if (fs::is_directory(parts_folder(path), ignored)) fs::remove(parts_folder(path), ignored);  // if it is empty
}

State read_file(const fs::path& path, const std::string& kind, std::optional<std::int64_t> expected) {
  const std::string label = read_hdf5_label(path, "riprap");
  if (label != kind) {
    throw InputError(label.empty() ? fmt::format("{} is not a {} of riprap's, or is cut short.", path.string(), kind)
                                   : fmt::format("{} is a {}, not a {}.", path.string(), label, kind));
  }
  State::Columns columns = read_hdf5_arrays(path).value_or(State::Columns{});
  const auto take = [&](const char* name) {
    const auto node = columns.extract(name);
    const auto* values = node ? std::get_if<std::vector<std::int64_t>>(&node.mapped()) : nullptr;
    return values != nullptr ? *values : std::vector<std::int64_t>{};
  };
  if (const auto format = take("/format"); !format.empty() && format.front() > state_format) {
    throw InputError(fmt::format("{} is in format {}, and riprap {} reads up to format {}. Use a newer riprap.",
                                 path.string(), format.front(), RIPRAP_VERSION, state_format));
  }
  const std::vector<std::int64_t> parts = take("/parts");
  const std::vector<std::int64_t> stored = take("/checksum");
  const std::int64_t checksum = checksum_of(columns);
  if (stored != std::vector{checksum} || expected.value_or(checksum) != checksum)
    throw InputError(fmt::format("{} is damaged: its checksum does not match.", path.string()));
  for (std::size_t number = 0; number < parts.size(); ++number) {
    if (std::error_code ignored; fs::exists(part_path(path, parts, number), ignored)) continue;
    throw InputError(fmt::format("{} was written by {} ranks, and its part {} is missing. Keep that folder beside it.",
                                 path.string(), parts.size(), part_path(path, parts, number).string()));
  }
  State state(std::move(columns), path.string());
  state.parts = {parts.size(), [=](std::size_t number) {
                   return read_file(part_path(path, parts, number), "part of a " + kind, parts[number]);
                 }};
  return state;
}

}  // namespace

fs::path parts_folder(const fs::path& path) { return path.string() + ".parts"; }

bool is_part_name(const fs::path& name) {
  const std::string stem = (name.extension() == ".partial" ? name.stem() : name).string();
  return stem.size() > 17 && stem.find_first_not_of("0123456789abcdef") == 16 && stem[16] == '-' &&
         stem.find_first_not_of("0123456789", 17) == std::string::npos;
}

void write_state(const fs::path& path, const std::string& kind, const State& state) {
  std::vector<std::int64_t> parts;
  if (state.saved_part() != nullptr) parts = write_parts(path, kind, *state.saved_part());
  if (!first_rank()) return;
  write_file(path, kind, state, parts);
  remove_other_parts(path, stamp_of(parts));
}

State read_state(const fs::path& path, const std::string& kind) { return read_file(path, kind, std::nullopt); }

}  // namespace riprap
