#include "run/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <iterator>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/suggest.hpp"
#include "io/toml.hpp"
#include "run/case_file.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;
using Type = Value::Type;

[[noreturn]] void refuse(const Setting& setting, std::string_view message) {
  throw InputError(fmt::format("{}: {}: {}", setting.value.origin, setting.path, message));
}

std::string read_bytes(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) throw InputError(fmt::format("{} is a folder, not a case file.", file.string()));
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw InputError(fs::exists(file, ignored)
                         ? fmt::format("{} cannot be read. Check its permissions.", file.string())
                         : fmt::format("There is no case file {}. `riprap new` prints examples.", file.string()));
  }
  std::string bytes;
  for (std::array<char, 65536> block{}; stream.read(block.data(), block.size()).gcount() > 0;) {
    bytes.append(block.data(), stream.gcount());
    if (static_cast<double>(bytes.size()) > limits::case_bytes)
      throw InputError(
          fmt::format("{} is over {} MB, which is too large for a case.", file.string(), limits::case_bytes / 1e6));
  }
  return bytes;
}

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

Setting parse_setting(const std::string& argument) {
  const std::string origin = "--set " + argument;
  const std::size_t equals = argument.find('=');
  const std::string text = equals == std::string::npos ? "" : trimmed(argument.substr(equals + 1));
  if (text.empty()) throw InputError(origin + ": expected PATH=VALUE, such as specimen.state=loose.");
  Setting setting{trimmed(argument.substr(0, equals)), text};
  setting.value.origin = origin;
  const bool bare = std::string_view("[{\"'").find(text.front()) == std::string_view::npos;
  // In TOML a # would start a comment and cut the text short.
  const auto parsed = bare && text.find('#') != std::string::npos ? std::nullopt : parse_toml_value(text, origin);
  if (!parsed && !bare) {
    refuse(setting, R"(this is not a TOML value. Shield it from the shell, as in 'shape={ type = "sphere" }'.)");
  }
  if (parsed) setting.value = *parsed;
  return setting;
}

// A part in double quotes may hold dots.
std::vector<std::string> parts_of(const Setting& setting) {
  std::vector<std::string> parts(1);
  bool quoted = false;
  for (const char c : setting.path) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == '.' && !quoted) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  if (quoted || parts.size() > limits::nesting || std::ranges::any_of(parts, &std::string::empty)) {
    refuse(setting, "expected a dotted path, such as stage.triaxial.strain.");
  }
  return parts;
}

// The item of this name, made if it may be.
Value& step_into(Value& parent, const std::string& name, bool last, const Setting& setting) {
  const bool is_list = parent.type == Type::list && (parent.items.empty() || parent.items.front().type == Type::table);
  if (parent.type != Type::table && !is_list) {
    refuse(setting, fmt::format("{} has no part called {}. Set it as a whole.", parent.key, name));
  }
  const std::vector<std::string> names = item_names(parent);
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return *std::next(parent.items.begin(), found - names.begin());
  if (is_list || (parent.key == "material" && !last)) {
    refuse(setting, fmt::format("there is no {} named {}. {}", parent.key, name, suggest(name, names)));
  }
  Value& made =
      parent.put(name, name == "stage" || name == "body" || name == "joint" || name == "spring" || name == "load"
                           ? Value::empty_list()
                           : Value{});
  made.origin = setting.value.origin;
  return made;
}

void apply(const Setting& setting, Value& document) {
  const std::vector<std::string> parts = parts_of(setting);
  Value* target = &document;
  for (std::size_t i = 0; i < parts.size(); ++i) target = &step_into(*target, parts[i], i + 1 == parts.size(), setting);
  const std::string key = target->key;
  *target = setting.value;
  target->key = key;
  target->overrides = true;
}

// A path without quotes reaches here as tables within tables.
void collect_axes(const Value& table, const std::string& prefix, std::vector<Setting>& axes) {
  for (const Value& item : table.items) {
    const Setting axis{prefix + item.key, item};
    if (item.type == Type::table) {
      collect_axes(item, axis.path + ".", axes);
      continue;
    }
    if (item.type != Type::list || item.items.empty()) refuse(axis, "a sweep needs a list of values, such as [1, 2].");
    if (std::ranges::count(axes, axis.path, &Setting::path) > 0) refuse(axis, "this path is swept twice.");
    axes.push_back(axis);
  }
}

// Takes the sweep out of the document. Each axis's value is a list.
std::vector<Setting> take_axes(Value& document, const std::vector<Setting>& settings) {
  std::vector<Setting> axes;
  if (const Value* sweep = document.find("sweep")) {
    if (sweep->type != Type::table) refuse({"sweep", *sweep}, R"(expected [sweep], with "dotted.path" = [values].)");
    collect_axes(*sweep, "", axes);
    document.erase("sweep");
  }
  for (const Setting& setting : settings) {
    std::erase_if(axes, [&](const Setting& axis) { return (axis.path + ".").starts_with(setting.path + "."); });
  }
  return axes;
}

std::vector<std::vector<Setting>> combinations(const std::vector<Setting>& axes) {
  std::vector<std::vector<Setting>> all(1);
  for (const Setting& axis : axes) {
    if (static_cast<double>(all.size() * axis.value.items.size()) > limits::runs) {
      refuse(axis, fmt::format("this takes the sweep past {} runs. Split it.", limits::runs));
    }
    std::vector<std::vector<Setting>> longer;
    for (const auto& combination : all) {
      for (const Value& value : axis.value.items) longer.emplace_back(combination).push_back({axis.path, value});
    }
    all = std::move(longer);
  }
  return all;
}

// "2-state-loose". The number keeps the names apart and in order, whatever is cut from the values.
std::string folder_name(std::size_t number, std::size_t count, const std::vector<Setting>& swept) {
  constexpr std::size_t longest = 80;
  std::string name = fmt::format("{:0{}}", number, std::to_string(count).size());
  for (const Setting& setting : swept) {
    for (const char c : fmt::format("-{}-{}", parts_of(setting).back(), to_text(setting.value))) {
      if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '_') {
        name += c;
      } else if (name.back() != '-') {
        name += '-';
      }
    }
  }
  name.resize(std::min(name.size(), longest));
  return name.substr(0, name.find_last_not_of("-.") + 1);
}

}  // namespace

Study read_study(const fs::path& file, const std::vector<std::string>& settings) {
  return study_of(parse_toml(read_bytes(file), file.string()), file, settings);
}

Study study_of(Value document, const fs::path& file, const std::vector<std::string>& settings) {
  std::vector<Setting> fixed;
  for (const std::string& argument : settings) {
    const Setting setting = parse_setting(argument);
    if (parts_of(setting).front() == "sweep") {
      apply(setting, document);
    } else {
      fixed.push_back(setting);
    }
  }

  Study study{file};
  const auto all = combinations(take_axes(document, fixed));
  for (const std::vector<Setting>& swept : all) {
    // Whole tables first, so that a change to one of their keys holds.
    std::vector<Setting> changes = fixed;
    changes.insert(changes.end(), swept.begin(), swept.end());
    std::ranges::stable_sort(changes, {}, [](const Setting& setting) { return parts_of(setting).size(); });
    Value changed = document;
    for (const Setting& setting : changes) apply(setting, changed);
    study.runs.push_back({read_case(std::move(changed), file.parent_path()),
                          swept.empty() ? "" : folder_name(study.runs.size() + 1, all.size(), swept), swept});
  }
  return study;
}

std::string to_text(const std::vector<Setting>& settings) {
  std::string text;
  for (const Setting& setting : settings) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", setting.path, to_text(setting.value));
  }
  return text;
}

}  // namespace riprap
