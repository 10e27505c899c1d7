#include <format>
#include <ranges>

#include "icc/model/blanks.hpp"
#include "report/views.hpp"

namespace icc {
namespace {

Sheet predictor_sheet(const Scores& scores) {
  if (scores.metrics.empty()) return {"There is no model and target to score"};
  Sheet sheet{std::format("Predictor, on {} test rows", with_commas(scores.rows)),
              {"metric", "model", "constant guess"}};
  for (const auto& [name, value, constant, higher_is_better] : scores.metrics) {
    sheet.rows.push_back({position_of({"rmse", "mae", "auc", "r2"}, name) ? uppercase(name) : name,
                          significant(value), significant(constant)});
  }
  if (!scores.held_out)
    sheet.notes.emplace_back("These scores flatter your model if it was fitted on this table.");
  return sheet;
}

Sheet flow_sheet(const FlowFit& fit, bool with_columns) {
  Sheet sheet{"Flow: 1-Wasserstein distance to the test rows",
              {"", "distance", "floor", "floor's sd", "ratio"}};
  const auto add = [&](const Distance& distance, const std::string& name) {
    sheet.rows.push_back({name, fixed(distance.value, 4), fixed(distance.floor, 4),
                          fixed(distance.floor_sd, 4),
                          distance.floor > 0 ? fixed(distance.value / distance.floor, 2) : ""});
  };
  add(fit.joint, "(joint)");
  if (with_columns) {
    for (const Distance& column : fit.columns) add(column, column.name);
  }
  const std::string rows =
      fit.rows == fit.test_rows ? "all" : "subsamples of " + with_commas(fit.rows) + " of the";
  sheet.notes = {std::format(
      "The floor is what real training rows score. Means of {} draws on {} {} test rows, min-max scaled.",
      fit.draws, rows, with_commas(fit.test_rows))};
  return sheet;
}

Sheet moment_sheet(const std::vector<OutputMoments>& outputs) {
  Sheet sheet{"The prediction on real and on generated rows",
              {"output", "real mean", "generated mean", "real variance", "generated variance"}};
  for (const auto& it : outputs) {
    sheet.rows.push_back({it.output, significant(it.real.mean), significant(it.generated.mean),
                          significant(it.real.variance), significant(it.generated.variance)});
  }
  return sheet;
}

Sheet graph_sheet(const GraphCheck& graph) {
  constexpr size_t most_shown = 30;
  Sheet sheet{std::format("Graph: {} of the {} independences it implies fail on {} rows",
                          graph.violations.size(), with_commas(graph.pairs), with_commas(graph.rows)),
              {"variable", "linked with", "given", "strength", "p"}};
  for (const auto& [variables, given, p, strength] : graph.violations | std::views::take(most_shown))
    sheet.rows.push_back(
        {variables[1], variables[0], join(given), fixed(strength, 2), std::format("{:.1e}", p)});
  if (graph.violations.size() > most_shown)
    sheet.notes.push_back(std::format("These are the strongest {}.", most_shown));
  sheet.notes.emplace_back(
      graph.violations.empty()
          ? "Passing does not prove the graph: data cannot always tell which way an edge points."
          : "One missing edge or common cause can link many pairs. "
            "Strength is a partial correlation; p is corrected for all tests.");
  return sheet;
}

}  // namespace

std::string default_output(const Run& run) {
  return ExplainedOutput(run.model, run.outcome, {}).description();
}

std::string role_of(const Variable& variable, const Run& run) {
  if (variable.name == run.outcome.name) return run.model->reads_outcome() ? "outcome" : "target";
  return position_of(run.direct_causes(), variable.name) ? "input" : "graph only";
}

std::pair<int64_t, bool> blanks_of(const Variable& variable, const Run& run) {
  return {run.data.column(variable.name).isnan().sum().item<int64_t>(),
          position_of(run.direct_causes(), missing_name(variable.name)).has_value()};
}

Sheets view(const Fit& fit) {
  constexpr size_t most_levels = 6;
  Sheet columns{std::format("Columns, in {} rows", with_commas(fit.run.data.rows())),
                {"name", "type", "role", "blanks", "levels"}};
  Names given;
  for (const Variable& variable : fit.run.data.variables) {
    if (variable.is_indicator()) continue;
    const auto [blanks, is_given] = blanks_of(variable, fit.run);
    if (is_given) given.push_back(variable.name);
    if (!variable.level_columns.empty())
      columns.notes.push_back(std::format("{} stands for the one-hot columns {}.", variable.name,
                                          join(fit.run.merged_variables().at(variable.name))));
    const std::string unit = variable.unit.empty() ? "" : std::format(" ({})", variable.unit);
    Names levels = variable.levels;
    std::ranges::replace(levels, "", blank_level);
    const size_t count = levels.size();
    levels.resize(std::min(count, most_levels));
    columns.rows.push_back(
        {variable.name, name_of(variable.kind) + unit, role_of(variable, fit.run), with_commas(blanks),
         join(levels) + (count > most_levels ? std::format(", ... ({} in all)", count) : "")});
  }
  if (!given.empty())
    columns.notes.push_back(std::format("The model is given the blanks of {}.", join(given)));
  if (const Names inputs = fit.run.true_valued_inputs(); !inputs.empty())
    columns.notes.push_back(true_values_note(inputs));
  for (const auto& [name, members] : fit.run.flow.blocks)
    columns.notes.push_back(std::format("The block {} is {}.", name, join(members)));
  Sheet predictor = predictor_sheet(fit.diagnosis.predictor);
  predictor.notes.push_back(std::format("The output to explain is {}.", default_output(fit.run)));
  if (const auto& target = fit.run.explained_target) predictor.notes.push_back(explained_note(*target));
  if (fit.shifted)
    predictor.notes.push_back(std::format("On the shifted table its {} is {}.", fit.shifted->metric,
                                          significant(fit.shifted->value)));
  return {columns, predictor, flow_sheet(fit.diagnosis.flow.distances, false)};
}

Sheets view(const Diagnosis& diagnosis) {
  return {predictor_sheet(diagnosis.predictor), flow_sheet(diagnosis.flow.distances, true),
          moment_sheet(diagnosis.flow.prediction), graph_sheet(diagnosis.graph)};
}

Sheets view(const TrialResults& results) {
  Sheet sheet{std::format("{} over {} trials", results.metric == "rmse" ? "RMSE" : "Accuracy", results.count),
              {"network", "rows", "median", "mean", "sd", "5%", "95%"}};
  for (const auto& [network, arm] : {std::pair{"plain", results.plain}, {"guided", results.guided}}) {
    for (const auto& [rows, spread] : {std::pair{"validation", arm.validation}, {"shifted", arm.shifted}}) {
      Names& cells = sheet.rows.emplace_back(Names{network, rows});
      for (const double value : {spread.median, spread.mean, spread.sd, spread.q05, spread.q95})
        cells.push_back(significant(value));
    }
  }
  sheet.notes = {
      std::format("Failed trials: {} plain, {} guided. A trial fails if it gains under half of what the best "
                  "gains over a constant guess.",
                  results.plain.failed, results.guided.failed)};
  return {sheet};
}

}  // namespace icc
