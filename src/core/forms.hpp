#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "core/keys.hpp"
#include "core/units.hpp"

// The usual things that a key accepts.
namespace riprap::form {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

// Its ends belong to it unless they are open.
struct Range {
  double low = -unbounded;
  double high = unbounded;
  bool open_low = false;
  bool open_high = false;
};

// A bare number in SI, or a string with a unit.
Form<double> quantity(const Dimension& dimension, const Range& range = {});
Form<double> positive(const Dimension& dimension);
Form<double> not_negative(const Dimension& dimension);
Form<std::int64_t> integer(std::int64_t low, std::int64_t high = std::numeric_limits<std::int64_t>::max());

Form<Vec3> triple(const Form<double>& component);
Form<Vec3> direction();                                       // scaled to unit length
Form<std::vector<double>> list(const Form<double>& element);  // a lone value is a list of one

Form<bool> flag();
Form<std::string> text();
Form<std::string> name();  // fit for a dotted path and for a CSV header

// These give the position of the word. A reference names something that the case itself defines.
Form<int> choice(const std::vector<std::string>& words);
Form<int> reference(const std::string& what, const std::vector<std::string>& names);

Form<double> length_unit();                        // gives metres
Form<std::filesystem::path> file();                // absolute; it exists
Form<std::vector<std::filesystem::path>> files();  // the same, sorted, from paths and patterns

// These leave the reading to the caller.
Form<Entry> table();
Form<std::vector<Entry>> tables();
Form<Entry> anything(const std::string& description);

}  // namespace riprap::form
