#include "run/envelopes.hpp"

#include <algorithm>

namespace riprap {
namespace {

struct Group {
  SweptEnvelope envelope;
  std::vector<double> normal_stresses;
  std::vector<double> shear_stresses;
};

// The stress that the last shear ran under. An earlier consolidation's makes another soil, with its own envelope.
std::string stress_path(const Case& spec) {
  std::string consolidation;
  std::string path;
  for (const StageSpec& stage : spec.stages) {
    if (std::holds_alternative<ConsolidateSpec>(stage.kind)) consolidation = stage.name;
    if (std::holds_alternative<ShearSpec>(stage.kind)) path = "stage." + consolidation + ".stress";
  }
  return path;
}

}  // namespace

std::vector<SweptEnvelope> envelopes_of(const Study& study, const std::vector<Outcome>& outcomes) {
  std::vector<Group> groups;
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    const Outcome& outcome = outcomes[index];
    const StudyRun& run = study.runs[index];
    const bool finished = outcome.status == Status::ok || outcome.status == Status::suspect;
    if (!finished || !outcome.results.contains("peak_shear_stress")) continue;
    std::vector<Setting> shared = run.swept;
    std::erase_if(shared, [&](const Setting& setting) { return setting.path == stress_path(run.spec); });
    const auto found =
        std::ranges::find(groups, to_text(shared), [](const Group& one) { return to_text(one.envelope.shared); });
    Group& group = found != groups.end() ? *found : groups.emplace_back(Group{{.shared = shared}});
    group.envelope.folders.push_back(run.folder);
    group.normal_stresses.push_back(outcome.results.at("normal_stress"));
    group.shear_stresses.push_back(outcome.results.at("peak_shear_stress"));
  }
  std::vector<SweptEnvelope> envelopes;
  for (Group& group : groups) {
    const std::optional<Envelope> line = fit_envelope(group.normal_stresses, group.shear_stresses);
    if (!line) continue;
    group.envelope.line = *line;
    envelopes.push_back(std::move(group.envelope));
  }
  return envelopes;
}

}  // namespace riprap
