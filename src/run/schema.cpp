#include "run/schema.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "core/forms.hpp"
#include "run/case_file.hpp"

namespace riprap {
namespace {

using Json = nlohmann::ordered_json;
using Headings = std::vector<std::string>;

// A key that holds a table has the keys of the section that is named after it, as "a grading" and "[[stage]]" are.
// These are the exceptions. An empty `within` stands for any section.
struct Home {
  std::string_view key;
  std::string_view within;
  Headings headings;
};

const std::vector<Home>& unusual_homes() {
  static const std::vector<Home> homes = {
      {"body", "the top level", {"[[body]]", R"(a body of model "bonded")", R"(a body of model "eulerian")"}},
      {"packing", "", {"a packing", "a lattice"}},
      {"crushable", "", {"crushable grains"}},
      {"until", "", {"a bound"}},
      {"load", R"(a body of model "bonded")", {"a region's load"}},
      {"clamp", R"(a body of model "eulerian")", {"an Eulerian clamp"}},
      {"fit", R"(a shape of type "clump")", {"a shape"}},
      {"spheres", R"(a shape of type "clump")", {"a clump's sphere"}},
      {"angle", "", {"a joint's angle"}},
      {"second_angle", "", {"a joint's angle"}},
      {"travel", "", {"a joint's travel"}},
      {"second_travel", "", {"a joint's travel"}}};
  return homes;
}

// A joint with one coordinate has that coordinate's keys in its own table.
std::string_view borrowed_by(std::string_view heading) {
  if (heading == R"(a joint of type "hinge")") return "a joint's angle";
  const bool travels = heading == R"(a joint of type "slider")" || heading == R"(a joint of type "distance")";
  return travels ? "a joint's travel" : "";
}

// "a joint's angle" gives "joint_s_angle", and "[[stage]]" gives "stage".
std::string identifier(std::string_view heading) {
  if (heading.starts_with("a ") || heading.starts_with("an ")) heading.remove_prefix(heading.find(' '));
  std::string name;
  for (const unsigned char c : heading) {
    if (std::isalnum(c) != 0) {
      name += static_cast<char>(std::tolower(c));
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  return name.substr(0, name.find_last_not_of('_') + 1);
}

// The word in quotes of `a stage of type "hold"`; empty if the heading is not of a type.
std::string type_in(const std::string& heading) {
  if (heading.find("type ") == std::string::npos || !heading.ends_with('"')) return {};
  const std::size_t start = heading.find('"') + 1;
  return heading.substr(start, heading.size() - start - 1);
}

Json one_of(Json alternatives) { return alternatives.size() == 1 ? alternatives[0] : Json{{"anyOf", alternatives}}; }

Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }

Json references(const Headings& headings) {
  Json all = Json::array();
  for (const std::string& heading : headings) all.push_back({{"$ref", "#/definitions/" + identifier(heading)}});
  return all;
}

class SchemaWriter {
 public:
  [[nodiscard]] Json whole() const {
    Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A Riprap case"}};
    schema.update(table_of({&sections_.front()}));
    schema["description"] = "For riprap " RIPRAP_VERSION ". A quantity is a bare number in SI, or text with its unit.";
    for (const Section& section : std::span(sections_).subspan(1)) {
      if (type_in(section.heading).empty()) schema["definitions"][identifier(section.heading)] = definition(section);
    }
    return schema;
  }

 private:
  // A table with a `type` is one of its types, each with the common keys and its own.
  [[nodiscard]] Json definition(const Section& common) const {
    Json types = Json::array();
    for (const Section& section : sections_) {
      const std::string type = type_in(section.heading);
      if (type.empty() || !identifier(section.heading).starts_with(identifier(common.heading) + "_")) continue;
      std::vector parts{&common, &section};
      const auto borrowed = std::ranges::find(sections_, borrowed_by(section.heading), &Section::heading);
      if (borrowed != sections_.end()) parts.insert(parts.begin() + 1, &*borrowed);
      Json table = table_of(parts);
      const Json word = table["properties"]["type"];
      // Only the default type may go unnamed.
      if (word.contains("default") && word["default"] != type) table["required"].push_back("type");
      table["properties"]["type"] = {{"description", section.introduction}, {"enum", Json::array({type})}};
      types.push_back(table);
    }
    return types.empty() ? table_of({&common}) : one_of(types);
  }

  [[nodiscard]] Json table_of(const std::vector<const Section*>& parts) const {
    Json table = {{"description", parts.back()->introduction}, {"type", "object"}, {"additionalProperties", false}};
    for (const Section* section : parts) {
      for (const KeyDescription& key : section->keys) {
        Json property = value_of(key, section->heading);
        // What stands beside a reference is ignored.
        if (property.contains("$ref")) property = {{"allOf", Json::array({property})}};
        property["description"] = key.meaning + " Takes " + key.form + ".";
        if (key.fallback == "required") table["required"].push_back(key.name);
        if (key.fallback.starts_with('`')) {
          const Json fallback = Json::parse(key.fallback.substr(1, key.fallback.size() - 2), nullptr, false);
          if (!fallback.is_discarded()) property["default"] = fallback;
        }
        table["properties"][key.name] = property;
      }
    }
    return table;
  }

  [[nodiscard]] Json value_of(const KeyDescription& key, std::string_view within) const {
    if (key.form.ends_with("formula in time")) {
      Json signal = references({"Table in time", "Formula in time"});
      signal.push_back({{"type", Json::array({"number", "string"})}});
      return key.form.starts_with('[') ? list_of(one_of(signal)) : one_of(signal);
    }
    Json own = key.schema.empty() ? Json::object() : Json::parse(key.schema);
    const bool table = key.schema == form::table().schema;
    const bool tables = key.schema == form::tables().schema;
    if (table && has_section("[" + key.name + ".NAME]")) {
      own["additionalProperties"] = references({key.name + ".NAME"})[0];
      return own;
    }
    const Headings homes = homes_of(key.name, within);
    const bool may_be_table = table || tables || (key.schema.empty() && key.form.find("name") == std::string::npos);
    if (homes.empty() || !may_be_table) return own;
    Json inner = one_of(references(homes));
    if (tables || key.form.starts_with("a list")) return list_of(inner);
    return key.form.ends_with("a list of them") ? one_of(Json::array({inner, list_of(inner)})) : inner;
  }

  [[nodiscard]] Headings homes_of(const std::string& key, std::string_view within) const {
    for (const Home& home : unusual_homes()) {
      if (home.key == key && (home.within.empty() || home.within == within)) return home.headings;
    }
    for (const Section& section : sections_) {
      const bool dotted = section.heading.find("." + key + "]") != std::string::npos;
      if (dotted || identifier(section.heading) == key) return {section.heading};
    }
    return {};
  }

  [[nodiscard]] bool has_section(const std::string& heading) const {
    return std::ranges::count(sections_, heading, &Section::heading) > 0;
  }

  std::vector<Section> sections_ = case_sections();
};

}  // namespace

std::string case_schema() { return SchemaWriter().whole().dump(2) + "\n"; }

}  // namespace riprap
