#pragma once

#include "icc/attribution/estimate_icc.hpp"
#include "icc/baselines/faithfulness.hpp"
#include "icc/diagnostics/flow_fit.hpp"
#include "icc/diagnostics/graph_check.hpp"
#include "icc/io/json.hpp"
#include "icc/predictor/score.hpp"

/// Results as JSON. Scripts read these keys, and text, CSV and HTML are all rendered from them.
namespace icc {

void to_json(Json& json, const Estimate& estimate);
void to_json(Json& json, const Share& share);
void to_json(Json& json, const std::vector<Metric>& metrics);
void to_json(Json& json, const Distance& distance);
void to_json(Json& json, const FlowFit& fit);
void to_json(Json& json, const Violation& violation);
void to_json(Json& json, const GraphCheck& check);
void to_json(Json& json, const Faithfulness& faithfulness);

/// A stored value as a JSON number, or as its level.
Json value_json(const Variable& variable, double value);

}  // namespace icc
