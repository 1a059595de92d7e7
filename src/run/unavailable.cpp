#include "run/unavailable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace riprap {
namespace {

using Test = std::function<bool(const Value&)>;

struct Feature {
  std::string_view path;  // a * stands for each table of a list or of a table
  Test used;
  std::string_view subject;  // {} stands for the value
};

bool present(const Value& /*value*/) { return true; }
bool several(const Value& value) { return value.type == Value::Type::list && value.items.size() > 1; }

Test among(const std::vector<std::string>& words) {
  return [=](const Value& value) { return std::ranges::find(words, value.text) != words.end(); };
}

Test other_than(double usual) {
  return [=](const Value& value) { return value.is_number() ? value.number != usual : value.text != to_text(usual); };
}

// A feature's row goes when it is built. Whole features come before their keys, to name the larger cause.
std::vector<Feature> features() {
  const Test shapes = among({"box", "cylinder", "voronoi", "clump"});
  return {
      {"dimension", other_than(3), "A case in {} dimensions"},
      {"contact.model", among({"hard"}), "Hard contact"},
      {"joint", present, "A joint"},
      {"body.*.model", among({"bonded", "eulerian"}), "The body model {}"},
      {"apparatus.type", among({"periodic", "shear-box", "cylinder", "membrane"}), "The apparatus {}"},
      {"stage.*.type", among({"shear", "oedometer", "cyclic", "hold"}), "The stage {}"},
      {"stage.*.b", other_than(0), "A true triaxial test (b other than 0)"},
      {"specimen.shape", several, "A list of several shapes"},
      {"specimen.shape.type", shapes, "The shape {}"},
      {"specimen.shape.*.type", shapes, "The shape {}"},
      {"body.*.shape", several, "A list of several shapes"},
      {"body.*.shape.type", shapes, "The shape {}"},
      {"body.*.shape.*.type", shapes, "The shape {}"},
      {"specimen.void_ratio", present, "Preparation to a void ratio"},
      {"specimen.relative_density", present, "Preparation to a relative density"},
      {"specimen.grading.file", present, "A grading from a file"},
      {"apparatus.split", present, "The shear box"},
      {"apparatus.gap", present, "The shear box"},
      {"apparatus.lateral", present, "The shear box"},
      {"body.*.resolution", present, "A deformable body"},
      {"body.*.clamp", present, "A deformable body"},
      {"material.*.law", present, "A law for a deformable body"},
      {"run.integrator", present, "A choice of integrator"},
      {"run.tolerance", present, "A solver tolerance"},
  };
}

void refuse(const Entry& entry, std::string_view path, const Feature& feature) {
  if (path.empty()) {
    if (!feature.used(entry.value())) return;
    const std::string subject = fmt::format(fmt::runtime(feature.subject), to_text(entry.value()));
    entry.fail(fmt::format("{} is not available in this version ({}).", subject, RIPRAP_VERSION));
  }
  const std::string_view head = path.substr(0, path.find('.'));
  const std::string_view tail = path.substr(std::min(head.size() + 1, path.size()));
  if (head == "*") {
    for (const Entry& item : entry.items()) refuse(item, tail, feature);
  } else if (entry.has(head)) {
    refuse(entry.at(head), tail, feature);
  }
}

}  // namespace

void refuse_unavailable(const Entry& root) {
  if (root.has("format") && root.at("format").value().number > 1) {
    root.at("format").fail(fmt::format("this case is in format {}, and riprap {} reads format 1. Use a newer riprap.",
                                       root.at("format").value().number, RIPRAP_VERSION));
  }
  for (const Feature& feature : features()) refuse(root, feature.path, feature);
}

}  // namespace riprap
