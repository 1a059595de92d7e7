#include "io/sieve_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/heading_words.hpp"
#include "io/lab_table.hpp"
#include "io/sieve_headings.hpp"
#include "io/written_unit.hpp"

namespace riprap {
namespace {

struct Columns {
  std::size_t size = 0;
  std::vector<std::size_t> amounts;       // one for each sample
  SieveColumn kind = SieveColumn::other;  // of the amounts
};

// Of the column that the case names for the amounts.
std::optional<std::pair<std::size_t, SieveColumn>> chosen_amount(const Headings& headings, const TableChoice& choice) {
  for (const std::string quantity : {"passing", "retained", "cumulative_retained"}) {
    const std::optional<std::size_t> column = chosen_column(choice, quantity, headings);
    if (!column || *column >= headings.size()) continue;
    const bool mass = names_mass(headings[*column]);
    if (quantity == "passing")
      return std::pair(*column, mass ? SieveColumn::mass_passing : SieveColumn::percent_passing);
    if (quantity == "retained") return std::pair(*column, SieveColumn::retained);
    return std::pair(*column, mass ? SieveColumn::mass_coarser : SieveColumn::percent_coarser);
  }
  return std::nullopt;
}

std::optional<Columns> columns_in(const Headings& headings, const TableChoice& choice) {
  std::vector<SieveColumn> kinds(headings.size());
  std::ranges::transform(headings, kinds.begin(), sieve_column);
  const auto chosen = chosen_amount(headings, choice);
  if (chosen) kinds[chosen->first] = SieveColumn::other;
  auto size = std::ranges::find(kinds, SieveColumn::size);
  if (size == kinds.end()) size = std::ranges::find(kinds, SieveColumn::sieve);
  Columns columns{chosen_column(choice, "size", headings).value_or(size - kinds.begin())};
  if (columns.size >= kinds.size()) return std::nullopt;
  if (chosen) return Columns{columns.size, {chosen->first}, chosen->second};
  kinds[columns.size] = SieveColumn::size;
  const auto best =
      std::ranges::min_element(kinds, {}, [](SieveColumn kind) { return std::pair(kind <= SieveColumn::size, kind); });
  if (*best <= SieveColumn::size) return std::nullopt;
  columns.kind = *best;
  // Beside one column of masses there is often one of percentages. Two of the same are two samples.
  for (std::size_t column = 0; column < kinds.size(); ++column) {
    if (kinds[column] == *best && names_percent(headings[column]) == names_percent(headings[best - kinds.begin()]))
      columns.amounts.push_back(column);
  }
  return columns;
}

// Each keeps the heading of one of the table's amounts.
std::vector<LabTable> one_for_each_amount(const LabTable& table, const TableChoice& choice) {
  const std::vector<std::size_t> amounts = columns_in(table.headings.cells, choice)->amounts;
  if (amounts.size() == 1) return {table};
  std::vector<LabTable> samples;
  for (const std::size_t own : amounts) {
    LabTable& sample = samples.emplace_back(table);
    for (const std::size_t other : amounts) {
      if (other != own) sample.headings.cells[other].clear();
    }
    sample.sample +=
        (table.sample.empty() ? "" : " ") + (table.labels[own].empty() ? table.headings.cells[own] : table.labels[own]);
  }
  return samples;
}

class SieveTable {
 public:
  SieveTable(LabTable table, std::optional<double> unit, const TableChoice& choice)
      : table_(std::move(table)), unit_(unit) {
    const Columns columns = *columns_in(table_.headings.cells, choice);
    size_ = columns.size;
    amount_ = columns.amounts.front();
    kind_ = columns.kind;
    const std::optional<double> stated = length_unit_in(table_.headings[size_]);
    if (stated && unit && std::abs(*stated / *unit - 1) > 1e-9) {
      throw error(fmt::format("{} disagrees with the grading's unit, which is given as {:g} m",
                              excerpt(table_.headings[size_]), *unit));
    }
    if (stated) unit_ = stated;
    const auto [first, end] = table_.reading_range();
    for (std::size_t row = 0; row < table_.rows.size(); ++row) {
      if (row + 1 >= first)
        take_row(table_.rows[row], table_.rows[first], row >= first && row < end, row + 1 == first || row == end);
    }
    if (points_.size() < 2) throw error("there must be two sieves or more under the headings");
    if (!pan_ && kind_ == SieveColumn::retained)
      check_for_pan(points_.front().first < points_.back().first ? first - 1 : end);
    std::ranges::sort(points_);
  }

  SieveCurve curve() {
    const double whole = kind_ == SieveColumn::retained ? accumulate() : whole_of_cumulative();
    const bool coarser = kind_ == SieveColumn::percent_coarser || kind_ == SieveColumn::mass_coarser;
    for (auto& [size, amount] : points_) amount = std::clamp(coarser ? 1 - amount / whole : amount / whole, 0.0, 1.0);
    const auto fall = std::ranges::adjacent_find(points_, std::greater(), &std::pair<double, double>::second);
    if (fall != points_.end()) {
      throw error(fmt::format(
          "by the column {}, less passes {:.4g} mm than {:.4g} mm: check its values, or say what it holds, as in {}",
          amount_name(), 1e3 * fall[1].first, 1e3 * fall[0].first, as_key("retained")));
    }
    if (!(points_.front().second < points_.back().second))
      throw error("nothing lies between the finest sieve and the coarsest");
    const char* meaning =
        kind_ == SieveColumn::retained ? "stays on each" : (coarser ? "is coarser than each" : "passes each");
    return {points_, fmt::format("read {} sieves{}, with {} as what {}{}.{}", points_.size(),
                                 table_.sample.empty() ? "" : " of " + excerpt(table_.sample), amount_name(), meaning,
                                 remark_, left_out_)};
  }

 private:
  [[nodiscard]] InputError error(std::string_view problem) const {
    return table_.source.error(table_.headings, problem);
  }
  [[nodiscard]] std::string amount_name() const {
    return table_.headings[amount_].empty() ? fmt::format("column {}", amount_ + 1) : excerpt(table_.headings[amount_]);
  }
  [[nodiscard]] std::string as_key(std::string_view quantity) const {
    return fmt::format("columns = {{ {} = {} }}", quantity, amount_ + 1);
  }

  // `inside` is among the sieves, and `beside` next to them.
  void take_row(const SheetRow& row, const SheetRow& first, bool inside, bool beside) {
    const bool has_size = table_.is_reading(row);
    if (row.is_comment && !has_size) return;
    // What the first sieve's row says too is the sample's name.
    const auto is_labelled = [&](bool (*names)(std::string_view)) {
      return std::ranges::any_of(row.cells, [&](const std::string& cell) {
        return names(cell) && (!has_size || std::ranges::count(first.cells, cell) == 0);
      });
    };
    if (is_labelled(names_total)) return;
    const bool has_amount = starts_as_number(row[amount_]);
    if (!has_size && is_labelled(names_pan)) {
      if (has_amount) pan_ = pan_.value_or(0) + amount(row);
    } else if (has_size || (has_amount && (inside || (beside && names_sieve(row[size_]))))) {
      take_sieve(row);
    } else if (has_amount && beside && !row[size_].empty()) {
      left_out_ += fmt::format(" The row {} is taken for no sieve, and left out.", excerpt(row[size_]));
    }
  }

  // A mass that is passed over would shift the whole curve.
  void check_for_pan(std::size_t beyond_finest) const {
    if (beyond_finest >= table_.rows.size()) return;
    const SheetRow& row = table_.rows[beyond_finest];
    const bool is_other = std::ranges::any_of(row.cells, [](const std::string& cell) {
      return names_total(cell) || Words(cell).holds({"mass", "weight", ":"});
    });
    if (starts_as_number(row[amount_]) && !row.is_comment && !is_other)
      throw table_.source.error(row, R"(this row has no size: label it "Pan" if it is the pan, and otherwise "Total")");
  }

  [[nodiscard]] double number(const SheetRow& row, std::size_t column, std::string_view name) const {
    const double value = table_.source.number(row, column, name);
    if (value < 0)
      throw table_.source.error(row, fmt::format("{} is {}, but cannot be negative", name, excerpt(row[column])));
    return value;
  }

  double amount(const SheetRow& row) {
    const std::string_view text = row[amount_];
    if (kind_ == SieveColumn::retained && is_blank(text)) return 0;
    const double value = number(row, amount_, "the amount");
    const bool percent = kind_ == SieveColumn::percent_passing || kind_ == SieveColumn::percent_coarser;
    if (percent && value > 100.5) {
      throw table_.source.error(
          row, fmt::format("{} is over 100%: if these are masses, add \"(g)\" to their heading", excerpt(text)));
    }
    has_percent_signs_ = has_percent_signs_ || text.ends_with('%');
    return text.ends_with("kg") ? 1000 * value : value;
  }

  static bool is_blank(std::string_view cell) { return cell.empty() || cell == "-" || cell == "\u2013"; }

  void take_sieve(const SheetRow& row) {
    if (row[size_].empty()) throw table_.source.error(row, R"(this row has no size: if it is the pan, label it "Pan")");
    const double size = number(row, size_, "the size");
    const bool has_unit = unit_start(row[size_]) != std::string_view::npos;
    const std::optional<double> unit = has_unit ? length_unit_in(row[size_]) : unit_;
    if (!unit) throw table_.source.error(row, R"(the sizes have no unit: give the grading one, such as unit = "mm")");
    // A form lists sieves that were not used.
    if (kind_ != SieveColumn::retained && is_blank(row[amount_])) return;
    const std::pair point(size * *unit, amount(row));
    const auto same = std::ranges::find(points_, point.first, &std::pair<double, double>::first);
    if (size == 0) {
      pan_ = pan_.value_or(0) + point.second;
    } else if (same == points_.end()) {
      points_.push_back(point);
    } else if (*same != point || kind_ == SieveColumn::retained) {
      throw table_.source.error(row,
                                fmt::format("the size {} comes twice. If these are several samples, name the column "
                                            "that tells them apart, as in columns = {{ sample = 1 }}",
                                            excerpt(row[size_])));
    }
  }

  // Spreadsheets keep percentages as fractions.
  double whole_of_percentages(double most) {
    if (most > 1.005 || has_percent_signs_) return 100;
    remark_ = ", in fractions of 1";
    return 1;
  }

  // From what lies on each sieve to what passes it.
  double accumulate() {
    double sum = pan_.value_or(0);
    for (const auto& [size, amount] : points_) sum += amount;
    if (!has_percent_signs_ && !names_percent(table_.headings[amount_])) {
      remark_ = fmt::format(", out of their sum of {:.6g}{}", sum, pan_ ? " with the pan" : " with no pan");
    } else if (const double whole = whole_of_percentages(sum); sum > 1.05 * whole) {
      throw error(fmt::format("the percentages under {} add up to {:.4g}: if they are cumulative, give {}",
                              amount_name(), sum, as_key("cumulative_retained")));
    } else if (!pan_ && sum < 0.9999 * whole) {
      pan_ = whole - sum;
    }
    sum = pan_.value_or(0);
    for (auto& [size, amount] : points_) amount = std::exchange(sum, sum + amount);
    return sum;
  }

  double whole_of_cumulative() {
    const double most = std::max({points_.front().second, points_.back().second, pan_.value_or(0)});
    if (kind_ != SieveColumn::mass_passing && kind_ != SieveColumn::mass_coarser) return whole_of_percentages(most);
    remark_ = fmt::format(", out of the largest, {:.6g}", most);
    return most;
  }

  LabTable table_;
  std::optional<double> unit_;
  std::size_t size_ = 0;
  std::size_t amount_ = 0;
  SieveColumn kind_ = SieveColumn::other;
  std::vector<std::pair<double, double>> points_;
  std::optional<double> pan_;
  bool has_percent_signs_ = false;
  std::string remark_;  // on what the whole is
  std::string left_out_;
};

}  // namespace

SieveCurve read_sieve_curve(const std::filesystem::path& path, std::optional<double> metres_per_unit,
                            const TableChoice& choice) {
  const TableKind kind{
      [&](const Headings& headings) {
        const std::optional<Columns> columns = columns_in(headings, choice);
        return columns ? std::optional(columns->size) : std::nullopt;
      },
      R"x(A sieve table needs such as "Size (mm)", and "% passing" or "Mass retained". Name others by heading or by )x"
      R"(number, as in columns = { size = "D", passing = 2 }.)",
      "this AGS4 file holds no sieve curve: it has no data in the group GRAT"};
  std::vector<LabTable> samples;
  for (const LabTable& table : read_samples(path, kind, choice))
    std::ranges::move(one_for_each_amount(table, choice), std::back_inserter(samples));
  return SieveTable(pick_sample(std::move(samples), choice.sample, path), metres_per_unit, choice).curve();
}

}  // namespace riprap
