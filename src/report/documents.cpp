#include "icc/report/documents.hpp"

namespace icc {

void to_json(Json& json, const Estimate& estimate) {
  json = {{"value", estimate.value},
          {"stderr", estimate.standard_error},
          {"low", estimate.low},
          {"high", estimate.high}};
}

void to_json(Json& json, const Share& share) {
  json = {{"name", share.name},
          {"share", share.value},
          {"stderr", share.standard_error},
          {"low", share.low},
          {"high", share.high}};
}

void to_json(Json& json, const std::vector<Metric>& metrics) {
  json = Json::object();
  Json constant = Json::object();
  for (const auto& metric : metrics) {
    json[metric.name] = metric.value;
    constant[metric.name] = metric.constant;
  }
  json["constant"] = constant;
}

void to_json(Json& json, const Distance& distance) {
  json = {{"name", distance.name},
          {"distance", distance.value},
          {"floor", distance.floor},
          {"floor_sd", distance.floor_sd}};
}

void to_json(Json& json, const FlowFit& fit) {
  json = {{"rows", fit.rows}, {"joint", fit.joint}, {"columns", fit.columns}};
}

void to_json(Json& json, const Violation& violation) {
  json = {{"variables", Names{violation.first, violation.second}},
          {"given", violation.given},
          {"p", violation.p},
          {"strength", violation.strength}};
}

void to_json(Json& json, const GraphCheck& check) {
  json = {{"pairs", check.pairs}, {"rows", check.rows}, {"violations", check.violations}};
}

void to_json(Json& json, const Faithfulness& faithfulness) {
  json = Json::object();
  for (const auto& [name, curve] :
       {std::pair<std::string, GapCurve>{"pgi", faithfulness.pgi}, {"pgu", faithfulness.pgu}}) {
    json[name + "_auc"] = curve.auc.value;
    json[name + "_auc_stderr"] = curve.auc.standard_error;
    json[name + "_sum"] = curve.sum.value;
    json[name + "_sum_stderr"] = curve.sum.standard_error;
    for (const auto& [value, error] : curve.by_k) {
      json[name].push_back(value);
      json[name + "_stderr"].push_back(error);
    }
  }
}

Json value_json(const Variable& variable, double value) {
  return variable.is_category() ? Json(variable.spell(value)) : Json(value);
}

}  // namespace icc
