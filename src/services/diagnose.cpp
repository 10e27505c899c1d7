#include "services/diagnose.hpp"

#include <algorithm>

#include "icc/predictor/mlp.hpp"

namespace icc {
namespace {

std::vector<OutputMoments> prediction_moments(const Session& session) {
  constexpr int64_t rows = 20'000;
  const ExplainedOutput& output = session.output;
  const Dataset real = session.run->whole_split().test.slice(0, rows).select(session.run->graph().names());
  const Tensor on_real = predict_rows(output, real);
  const Tensor on_generated = predict_rows(
      output,
      {real.variables, sample_rows(session.flows, rows, session.seed("moments"), session.context.device)});
  std::vector<OutputMoments> outputs;
  for (int64_t i = 0; i < on_real.size(0); ++i)
    outputs.push_back(compare_moments(on_real.size(0) == 1 ? output.description() : output.classes()[i],
                                      on_real[i], on_generated[i]));
  return outputs;
}

}  // namespace

Diagnosis diagnose(const Session& session, int64_t flow_rows, const GraphCheckOptions& graph) {
  const Run& run = *session.run;
  return {score(session, run.split().test),
          {measure_flow_fit(session.flows, run.whole_split(),
                            {.most_rows = flow_rows, .seed = session.seed("check")}, session.context),
           prediction_moments(session)},
          check_graph(run.graph(), run.whole(), graph, session.context),
          run.bystander(),
          run.tiers.empty() ? 0 : 0.1};
}

Warnings verdicts(const Diagnosis& diagnosis) {
  Warnings warnings;
  if (const auto& metrics = diagnosis.predictor.metrics; !metrics.empty() && !is_useful(metrics)) {
    warnings.emplace_back(warning::UselessPredictor{metrics[0].name, metrics[0].value, metrics[0].constant,
                                                    !diagnosis.predictor.held_out});
  }

  warning::PoorFlow flow;
  const auto judge = [&](const Distance& distance, const std::string& name) {
    if (distance.is_poor()) flow.misfits.push_back({name, distance.value, distance.floor});
  };
  judge(diagnosis.flow.distances.joint, "");
  for (const auto& column : diagnosis.flow.distances.columns) judge(column, column.name);
  if (!flow.misfits.empty()) warnings.emplace_back(flow);

  warning::WrongGraph graph;
  for (const auto& violation : diagnosis.graph.violations) {
    if (std::ranges::count(violation.variables, diagnosis.bystander) == 0 &&
        violation.strength >= diagnosis.tolerated_strength)
      graph.links.push_back({violation.variables[0], violation.variables[1], violation.strength});
  }
  if (!graph.links.empty()) warnings.emplace_back(graph);
  return warnings;
}

bool is_verdict(const Warning& warning) {
  return code_of(warning) == warning::PoorFlow::code || code_of(warning) == warning::WrongGraph::code;
}

void adopt_warnings(About& about, const About& source) {
  Warnings lasting = source.warnings;
  std::erase_if(lasting, is_verdict);
  add_new(about.warnings, lasting);
}

}  // namespace icc
