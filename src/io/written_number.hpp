#pragma once

#include <optional>
#include <string_view>

namespace riprap {

// A number as people and spreadsheets write it: 0.5, 0,5, 1 234,5, 1,234.5, +5E-1.
struct WrittenNumber {
  double value = 0;
  char decimal_mark = 0;   // '.', ',' or none
  bool ambiguous = false;  // as in 1,234, where the mark may instead group thousands
};

// Nothing for text that is not wholly a finite number.
std::optional<WrittenNumber> parse_written_number(std::string_view text);

}  // namespace riprap
