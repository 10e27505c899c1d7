#include <format>

#include "icc/cli/analyses.hpp"
#include "icc/cli/commands.hpp"
#include "icc/loaded/loaded_model.hpp"
#include "icc/report/documents.hpp"
#include "icc/report/views.hpp"

namespace icc {
namespace {

/// Each kind of warning opens with its own words, so that a thorough check can replace a quick one's.
constexpr std::string_view poor_flow = "the flow fits poorly";
constexpr std::string_view wrong_graph = "the data contradict the graph";

std::string first_few(Names names) {
  constexpr size_t few = 3;
  const size_t count = names.size();
  names.resize(std::min(count, few));
  return join(names, "; ") + (count > few ? std::format("; and {} more", count - few) : "");
}

Json score_section(const Run& run, const Split& split, Warnings& warnings) {
  if (!run.has_target()) return Json::object();
  const auto metrics = score_predictor(*run.model, run.outcome, split.training, split.test);
  const bool is_own = dynamic_cast<const LoadedModel*>(run.model.get()) != nullptr;
  if (!is_useful(metrics)) {
    warnings.push_back(std::format("the predictor is no better than a constant guess ({} {} against {}){}",
                                   metrics[0].name, significant(metrics[0].value),
                                   significant(metrics[0].constant),
                                   is_own ? "; check its inputs and their order" : ""));
  }
  Json section;
  to_json(section, metrics);
  section.update({{"rows", split.test.rows()}, {"held_out", !is_own}});
  return section;
}

Json flow_section(const Run& run, const Split& split, const FlowFitOptions& options, Warnings& warnings) {
  const FlowFit fit = measure_flow_fit(run.flow.members(), split, options);
  Names poor;
  const auto judge = [&](const Distance& distance, const std::string& name) {
    if (distance.is_poor())
      poor.push_back(std::format("{} is at distance {} against a floor of {}", name, fixed(distance.value),
                                 fixed(distance.floor)));
  };
  judge(fit.joint, "the joint distribution");
  for (const auto& column : fit.columns) judge(column, column.name);
  if (!poor.empty()) warnings.push_back(std::format("{}: {}; see icc check", poor_flow, first_few(poor)));
  Json section = fit;
  section.update({{"test_rows", split.test.rows()}, {"draws", options.draws}});
  return section;
}

Json graph_section(const Run& run, const GraphCheckOptions& options, Warnings& warnings) {
  GraphCheck check = check_graph(run.graph(), run.data, options);
  Names pairs;
  for (const auto& violation : check.violations)
    pairs.push_back(
        std::format("{} and {} ({})", violation.first, violation.second, fixed(violation.strength, 2)));
  if (!pairs.empty())
    warnings.push_back(std::format("{}, which misses a dependence between {}; see icc check", wrong_graph,
                                   first_few(pairs)));
  return check;
}

Json prediction_moments(const Session& session) {
  constexpr int64_t rows = 20'000;
  const ExplainedOutput output = session.output();
  const Dataset real = Split(session.run.data).test.slice(0, rows).select(session.run.graph().names());
  const Tensor on_real = predict_rows(output, real);
  const Tensor on_generated = predict_rows(
      output, {real.variables, sample_rows(session.flows, rows, session.seed("moments"), session.device())});
  const auto moments = [](const Tensor& values) {
    return Json{{"mean", values.mean().item<double>()}, {"variance", values.var().item<double>()}};
  };
  Json outputs = Json::array();
  for (int64_t i = 0; i < on_real.size(0); ++i) {
    outputs.push_back({{"output", on_real.size(0) == 1 ? output.description() : output.classes()[i]},
                       {"real", moments(on_real[i])},
                       {"generated", moments(on_generated[i])}});
  }
  return outputs;
}

void check(const Settings& settings) { run_analysis(settings, check_run, view_check); }

}  // namespace

Diagnosis diagnose(const Run& run, const FlowFitOptions& flow, const GraphCheckOptions& graph) {
  const Split split(run.data);
  Diagnosis diagnosis;
  auto& [document, warnings] = diagnosis;
  document["predictor"] = score_section(run, split, warnings);
  document["flow"] = flow_section(run, split, flow, warnings);
  document["graph"] = graph_section(run, graph, warnings);
  return diagnosis;
}

std::string distances_csv(const Json& document) {
  Json records = document["flow"]["columns"];
  records.insert(records.begin(), document["flow"]["joint"]);
  return render_csv(records);
}

Result check_run(const Session& session) {
  log_line(session.settings, "Checking the predictor, the flow and the graph");
  const FlowFitOptions flow{
      .most_rows = session.settings["sample"], .seed = session.seed("check"), .threads = session.threads()};
  const Diagnosis diagnosis = diagnose(session.run, flow, {.threads = session.threads()});
  Json document = session.document();
  document["warnings"] = merge_warnings(session.run.warnings, diagnosis.warnings);
  document.update(diagnosis.document);
  document["flow"]["prediction"] = prediction_moments(session);
  return {document, {{"check.json", to_text(document)}, {"check.csv", distances_csv(document)}}};
}

Warnings merge_warnings(Warnings earlier, const Warnings& later) {
  std::erase_if(earlier, [&](const std::string& warning) {
    return warning.starts_with(poor_flow) || warning.starts_with(wrong_graph) || position_of(later, warning);
  });
  earlier.insert(earlier.end(), later.begin(), later.end());
  return earlier;
}

Command check_command() {
  const Options own{{"sample",
                     Option::Type::integer,
                     "The most test rows in a Wasserstein distance",
                     FlowFitOptions().most_rows,
                     {},
                     2,
                     5000}};
  return {"check", "Test the predictor, the flow and the graph against the data", own + output_options(),
          check};
}

}  // namespace icc
