#include "services/result_keys.hpp"

namespace icc {

void to_json(Json& json, const Scores& scores) {
  json = Json::object();
  if (scores.metrics.empty()) return;
  for (const auto& metric : scores.metrics) json[metric.name] = metric.value;
  for (const auto& metric : scores.metrics) json["constant"][metric.name] = metric.constant;
  json.update({{"rows", scores.rows}, {"held_out", scores.held_out}});
}

void from_json(const Json& json, Scores& scores) {
  if (json.empty()) return;
  scores = {{}, json.at("rows"), json.at("held_out")};
  for (const auto& [name, constant] : json.at("constant").items())
    scores.metrics.push_back({name, number_in(json.at(name)), number_in(constant),
                              name == "accuracy" || name == "auc" || name == "r2"});
}

void to_json(Json& json, const Ranking& ranking) {
  json = {{"name", ranking.method}, {"scores", Json::object()}};
  for (const auto& [variable, score] : ranking.scores) json["scores"][variable] = score;
}

void from_json(const Json& json, Ranking& ranking) {
  ranking.method = json.at("name");
  for (const auto& [variable, score] : json.at("scores").items())
    ranking.scores.emplace_back(variable, number_in(score));
}

void to_json(Json& json, const Faithfulness& faithfulness) {
  for (const auto& [name, curve] :
       {std::pair<std::string, GapCurve>{"pgi", faithfulness.pgi}, {"pgu", faithfulness.pgu}}) {
    json[name + "_auc"] = curve.auc.value;
    json[name + "_auc_stderr"] = curve.auc.standard_error;
    json[name + "_sum"] = curve.sum.value;
    json[name + "_sum_stderr"] = curve.sum.standard_error;
    json[name] = json[name + "_stderr"] = Json::array();
    for (const auto& [value, error] : curve.by_k) {
      json[name].push_back(value);
      json[name + "_stderr"].push_back(error);
    }
  }
}

void from_json(const Json& json, Faithfulness& faithfulness) {
  const auto mean = [&](const std::string& key) {
    return RowMean{number_in(json.at(key)), number_in(json.at(key + "_stderr"))};
  };
  for (const auto& [name, curve] :
       {std::pair<std::string, GapCurve*>{"pgi", &faithfulness.pgi}, {"pgu", &faithfulness.pgu}}) {
    *curve = {{}, mean(name + "_auc"), mean(name + "_sum")};
    for (size_t k = 0; k < json.at(name).size(); ++k)
      curve->by_k.push_back({number_in(json[name][k]), number_in(json.at(name + "_stderr").at(k))});
  }
}

}  // namespace icc
