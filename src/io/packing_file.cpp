#include "io/packing_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "io/delimited_table.hpp"
#include "io/input_file.hpp"

namespace riprap {
namespace {

constexpr std::array<std::string_view, 5> quantities{"x", "y", "z", "radius", "diameter"};
constexpr int radius = 3;
constexpr int diameter = 4;

struct Heading {
  int quantity = -1;
  std::optional<double> metres_per_unit;
};

std::vector<std::string> words_of(std::string_view cell) {
  const std::string text = lower_case(cell);
  constexpr std::string_view breaks = " \t\n_-.:/,()[]\"'*";
  std::vector<std::string> words;
  for (std::size_t start = text.find_first_not_of(breaks); start != std::string::npos;) {
    const std::size_t end = text.find_first_of(breaks, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(breaks, end);
  }
  return words;
}

// Understands "X", "pos_x", "Centre x (mm)" and ParaView's "Points:0". Any other word, as in "velocity x", makes it
// some other column.
Heading parse_heading(std::string_view cell) {
  static const std::map<std::string, int> names{
      {"x", 0},        {"y", 1},          {"z", 2},           {"posx", 0},           {"posy", 1},
      {"posz", 2},     {"r", radius},     {"rad", radius},    {"radius", radius},    {"radii", radius},
      {"d", diameter}, {"dia", diameter}, {"diam", diameter}, {"diameter", diameter}};
  static const std::map<std::string, double> units{{"m", 1},          {"cm", 1e-2},      {"mm", 1e-3}, {"um", 1e-6},
                                                   {"\u00B5m", 1e-6}, {"\u03BCm", 1e-6}, {"nm", 1e-9}, {"in", 0.0254},
                                                   {"inch", 0.0254},  {"ft", 0.3048}};
  constexpr std::array fillers{"pos",        "position", "centre",   "center", "centroid", "coord",
                               "coordinate", "sphere",   "particle", "grain",  "ball"};
  const std::vector<std::string> words = words_of(cell);
  if (words.size() == 2 && words[0] == "points" && (words[1] == "0" || words[1] == "1" || words[1] == "2")) {
    return {.quantity = words[1][0] - '0'};
  }
  Heading heading;
  for (const std::string& word : words) {
    if (names.contains(word) && heading.quantity < 0) {
      heading.quantity = names.at(word);
    } else if (units.contains(word) && heading.quantity >= 0) {
      heading.metres_per_unit = units.at(word);  // the last one, as in "x in mm"
    } else if (std::ranges::find(fillers, word) == fillers.end()) {
      return {};
    }
  }
  return heading;
}

// Where each quantity is, and how wide the table is.
struct Columns {
  std::array<std::optional<std::size_t>, quantities.size()> of;
  std::vector<std::string_view> headings;

  [[nodiscard]] int found() const { return (of[0] ? 1 : 0) + (of[1] ? 1 : 0) + (of[2] ? 1 : 0) + (has_size() ? 1 : 0); }
  [[nodiscard]] bool has_size() const { return of[radius] || of[diameter]; }
};

Columns columns_in(const DelimitedTable& table) {
  Columns columns{.headings = table.cells()};
  for (std::size_t column = columns.headings.size(); column-- > 0;) {
    if (const int quantity = parse_heading(columns.headings[column]).quantity; quantity >= 0) {
      columns.of[quantity] = column;
    }
  }
  return columns;
}

void check_unit(const DelimitedTable& table, std::string_view cell, const Heading& heading, double metres_per_unit) {
  if (heading.metres_per_unit && std::abs(*heading.metres_per_unit / metres_per_unit - 1) > 1e-9) {
    throw table.error(
        fmt::format("{} disagrees with the packing's unit, which is given as {:g} m", excerpt(cell), metres_per_unit));
  }
}

void check_headings(const DelimitedTable& table, const Columns& columns, double metres_per_unit) {
  for (std::size_t column = 0; column < columns.headings.size(); ++column) {
    const Heading heading = parse_heading(columns.headings[column]);
    if (heading.quantity >= 0 && columns.of[heading.quantity] != column) {
      throw table.error(fmt::format("two columns give {}: remove or rename one", quantities[heading.quantity]));
    }
    check_unit(table, columns.headings[column], heading, metres_per_unit);
  }
}

// Skips whatever stands above the headings.
Columns find_columns(DelimitedTable& table, const std::filesystem::path& path, double metres_per_unit) {
  constexpr std::string_view wanted = "a packing needs a row of headings with x, y, z and radius (or diameter)";
  std::string complaint = fmt::format("{}: no headings: {}", path.string(), wanted);
  int most_found = 1;
  for (int row = 0; row < 1000 && table.next_row(); ++row) {
    const Columns columns = columns_in(table);
    if (columns.found() == 4) {
      check_headings(table, columns, metres_per_unit);
      return columns;
    }
    if (columns.found() > most_found) {
      most_found = columns.found();
      const auto missing = std::ranges::find(columns.of, std::optional<std::size_t>()) - columns.of.begin();
      complaint = table.error(fmt::format("no column for {}: {}", quantities[missing], wanted)).what();
    }
  }
  throw InputError(complaint);
}

// A row of units under the headings, such as "mm" or "[-]".
bool is_unit_row(const DelimitedTable& table, const Columns& columns, double metres_per_unit) {
  const auto& cells = table.cells();
  const auto unit_in = [&](std::size_t column) { return parse_heading(fmt::format("x {}", cells[column])); };
  const bool all_units = std::ranges::all_of(columns.of, [&](const auto& column) {
    return !column || (*column < cells.size() && !cells[*column].empty() && unit_in(*column).quantity == 0);
  });
  for (const auto& column : columns.of) {
    if (all_units && column) {
      check_unit(table, cells[*column], unit_in(*column), metres_per_unit);
    }
  }
  return all_units;
}

// Words alone on their row, such as a footnote.
bool is_remark(const std::vector<std::string_view>& cells) {
  return cells.size() == 1 && std::isalpha(static_cast<unsigned char>(cells[0][0])) != 0 &&
         cells[0].find(' ') != std::string_view::npos;
}

// A spreadsheet's sums or means would otherwise pass for one more sphere.
bool is_summary(const std::vector<std::string_view>& cells) {
  constexpr std::array labels{"total", "totals", "subtotal", "grand total", "sum", "mean", "average"};
  return std::ranges::any_of(cells, [&](std::string_view cell) {
    if (cell.empty() || std::isalpha(static_cast<unsigned char>(cell[0])) == 0) {
      return false;
    }
    return std::ranges::find(labels, lower_case(cell.substr(0, cell.find(':')))) != labels.end();
  });
}

PackedSphere read_sphere(const DelimitedTable& table, const Columns& columns) {
  // With spaces between them, a missing value shifts the others unseen.
  const std::size_t count = table.cells().size();
  if (count > columns.headings.size() || (count < columns.headings.size() && table.delimiter() == ' ')) {
    throw table.error(
        fmt::format("{} values under {} headings{}", count, columns.headings.size(),
                    table.delimiter() == ',' ? ": with decimal commas, separate values by semicolons" : ""));
  }
  std::array<double, quantities.size()> values{};
  for (int quantity = 0; quantity < std::ssize(values); ++quantity) {
    if (const auto& column = columns.of[quantity]) {
      values[quantity] = table.number(*column, quantities[quantity]);
      if (quantity >= radius && values[quantity] <= 0) {
        throw table.error(
            fmt::format("{} is {}, but must be positive", quantities[quantity], excerpt(table.cells()[*column])));
      }
    }
  }
  if (values[radius] > 0 && values[diameter] > 0 && std::abs(2 * values[radius] / values[diameter] - 1) > 0.01) {
    throw table.error(fmt::format("radius {} and diameter {} disagree: remove or rename one of the columns",
                                  values[radius], values[diameter]));
  }
  return {{values[0], values[1], values[2]}, values[radius] > 0 ? values[radius] : values[diameter] / 2};
}

}  // namespace

std::vector<PackedSphere> read_packing(const std::filesystem::path& path, double metres_per_unit) {
  DelimitedTable table(path);
  Columns columns = find_columns(table, path, metres_per_unit);
  std::vector<PackedSphere> spheres;
  std::string summary;  // the error, should more spheres follow it
  while (table.next_row()) {
    if (table.is_comment() || is_remark(table.cells()) || table.cells() == columns.headings ||
        (spheres.empty() && is_unit_row(table, columns, metres_per_unit))) {
      continue;
    }
    if (is_summary(table.cells())) {
      summary = summary.empty() ? table.error("a row of totals or means stands among the spheres: remove it").what()
                                : summary;
      continue;
    }
    if (spheres.empty() && columns_in(table).found() == 4) {  // what came first was a note on the columns
      columns = columns_in(table);
      check_headings(table, columns, metres_per_unit);
      continue;
    }
    if (!summary.empty()) {
      throw InputError(summary);
    }
    const PackedSphere sphere = read_sphere(table, columns);
    spheres.push_back({metres_per_unit * sphere.position, metres_per_unit * sphere.radius});
  }
  if (spheres.empty()) {
    throw InputError(fmt::format("{}: there are no spheres under the headings", path.string()));
  }
  return spheres;
}

}  // namespace riprap
