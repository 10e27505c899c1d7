#include "icc/model/blanks.hpp"
#include "model/filler.hpp"
#include "services/diagnose.hpp"

namespace icc {
namespace {

/// [nodes, rows], blank where `rows` lack a variable, and in the target, which must not help to predict
/// itself.
Tensor evidence(const Run& run, const Dataset& rows) {
  std::vector<Tensor> columns;
  for (const auto& name : run.graph().names()) {
    const bool is_known = name != run.outcome.name && position_of(names_of(rows.variables), name);
    columns.push_back(is_known ? rows.column(name) : at::full_like(rows.values[0], NAN));
  }
  return at::stack(columns);
}

/// Values or probabilities, as a mean over the flows' fills.
Tensor mean_outputs(const Session& session, const Dataset& rows) {
  const Run& run = *session.run;
  const Variables variables = run.data.slice(0, 0).select(run.graph().names()).variables;
  std::vector<Tensor> outputs(session.flows.size());
  parallel_for(std::ssize(outputs), session.context, [&](int64_t flow) {
    const at::NoGradGuard no_grad;
    const Tensor filled =
        fill_blanks(*session.flows[flow], evidence(run, rows), session.seed("scores").child(flow));
    const Tensor raw = predict_rows(*run.model, {variables, filled});
    outputs[flow] = run.outcome.is_classifier() ? run.outcome.probabilities(raw) : raw;
  });
  return at::stack(outputs).mean(0);
}

}  // namespace

Scores score(const Session& session, const Dataset& test) {
  const Run& run = *session.run;
  if (!run.has_target() || run.model->reads_outcome()) return {};
  const Dataset training = run.split().training;
  const bool held_out = dynamic_cast<const Mlp*>(run.model.get()) != nullptr;
  const Dataset labelled = where_seen(test, run.outcome.name);
  if (!has_blanks(labelled.values) || !needs_filling(labelled.select(run.model->inputs())).any().item<bool>())
    return {score_predictor(*run.model, run.outcome, training, patched(labelled)), labelled.rows(), held_out};

  const Dataset some = labelled.slice(0, 3000);
  Outcome averaged = run.outcome;
  if (averaged.is_classifier()) averaged.link = Link::probability;
  return {score_outputs(mean_outputs(session, some), averaged, training, some), some.rows(), held_out};
}

}  // namespace icc
