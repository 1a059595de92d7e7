#include "run/sweep_index.hpp"

#include <nlohmann/json.hpp>

#include "io/text_file.hpp"
#include "run/ensembles.hpp"
#include "run/envelopes.hpp"
#include "run/summary.hpp"

namespace riprap {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Value& value) {
  if (value.type == Value::Type::flag) return value.flag;
  if (value.type == Value::Type::integer) return value.integer;
  if (value.type == Value::Type::number) return value.number;
  if (value.type == Value::Type::text) return value.text;
  Json json = value.type == Value::Type::list ? Json::array() : Json::object();
  for (const Value& item : value.items) (json.is_array() ? json.emplace_back() : json[item.key]) = to_json(item);
  return json;
}

Json to_json(const std::vector<Setting>& settings) {
  Json values = Json::object();
  for (const Setting& setting : settings) values[setting.path] = to_json(setting.value);
  return values;
}

Json to_json(const SweptCriterion& swept) {
  constexpr int intervals = 20;
  Json json = {{"runs", swept.family.folders()}, {"constant", swept.criterion.constant}};
  for (int i = 0; i <= intervals; ++i) {
    const double b = static_cast<double>(i) / intervals;
    json["b"].push_back(b);
    json["friction_angle_deg"].push_back(degrees(swept.criterion.friction_angle(b)));
  }
  return json;
}

Json to_json(const Ensemble& ensemble) {
  Json json = {{"runs", ensemble.family.folders()},
               {"values", to_json(ensemble.family.shared)},
               {"mean", Json::object()},
               {"standard_deviation", Json::object()}};
  for (const auto& [name, spread] : ensemble.results) {
    json["mean"][name] = spread.mean;
    json["standard_deviation"][name] = spread.standard_deviation;
  }
  return json;
}

}  // namespace

void write_sweep_index(const Study& study, const std::vector<Outcome>& outcomes, const std::filesystem::path& folder) {
  Json runs = Json::array();
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Json values = to_json(study.runs[i].swept);
    runs.push_back({{"folder", study.runs[i].folder}, {"values", values}, {"status", status_word(outcomes[i].status)}});
  }
  Json index = {{"format", 1}, {"title", study.runs.front().spec.title}, {"runs", runs}};
  for (const SweptEnvelope& envelope : envelopes_of(study, outcomes)) {
    index["envelopes"].push_back({{"runs", envelope.family.folders()},
                                  {"friction_angle_deg", degrees(envelope.line.friction_angle)},
                                  {"intercept", envelope.line.intercept}});
  }
  for (const SweptCriterion& swept : criteria_of(study, outcomes)) index["lade_duncan"].push_back(to_json(swept));
  for (const Ensemble& ensemble : ensembles_of(study, outcomes)) index["ensembles"].push_back(to_json(ensemble));
  write_file_atomically(folder / "sweep.json", index.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace riprap
