#include "icc/services/check.hpp"

#include "graph/block_of.hpp"
#include "services/diagnose.hpp"
#include "services/parameters.hpp"

namespace icc {
namespace {

bool is_about_flow(const Warning& warning) { return code_of(warning) == warning::PoorFlow::code; }

}  // namespace

Check check(const Run& run, const CheckOptions& options, const Context& context) {
  const Session session(run, options.focus, context);
  Check result{session.about, validated(options), {}};
  context.begin("Checking the predictor, the flow and the graph");
  result.diagnosis = diagnose(session, options.sample, {});
  Run checked = run;
  heed(checked, result);
  result.about.warnings = checked.warnings;
  // What it finds on fewer rows is still worth saying here.
  if (std::ranges::none_of(checked.warnings, is_about_flow))
    add_new(result.about.warnings, verdicts(result.diagnosis));
  return result;
}

GraphFile mended_graph(const Run& run, const Check& check) {
  const auto first_mended = std::ranges::find(run.alternatives, 0, &Alternative::weight);
  const Dag& graph = first_mended == run.alternatives.end() ? run.graph() : first_mended->flow.graph;
  std::vector<Edge> all = graph.edges();
  std::vector<Edge> doubtful = run.doubtful_edges(graph, true);
  for (const auto& violation :
       first_mended == run.alternatives.end() ? check.diagnosis.graph.violations : std::vector<Violation>{}) {
    const Edge& edge = all.emplace_back(violation.variables[0], violation.variables[1]);
    if (!position_of(graph.names(graph.with_ancestors({graph.index(edge.effect)})), edge.cause))
      doubtful.push_back(edge);
  }

  // A one-hot set goes back to its columns.
  const auto columns_of = [&](const std::string& name) {
    return run.data.variable(name).level_columns.empty() ? Names{name} : run.merged_variables().at(name);
  };
  GraphFile file;
  for (const auto& name : graph.names()) {
    if (run.data.variable(name).level_columns.empty()) file.nodes.push_back(name);
  }
  for (const Edge& edge : all) {
    if (position_of(columns_of(edge.cause), edge.effect)) continue;
    const auto is_same = [&](const Edge& other) {
      return other.cause == edge.cause && other.effect == edge.effect;
    };
    auto& unconfounded = std::ranges::any_of(doubtful, is_same) ? file.undirected : file.edges;
    auto& links = is_within_block(run.flow.blocks, edge) ? file.confounded : unconfounded;
    for (const auto& cause : columns_of(edge.cause)) {
      for (const auto& effect : columns_of(edge.effect)) links.push_back({cause, effect});
    }
  }
  return file;
}

void heed(Run& run, const Check& check) {
  const int64_t rows = check.diagnosis.flow.distances.rows;
  const auto gives_way = [&](const Warning& warning) {
    return is_verdict(warning) && (rows >= run.checked_rows || !is_about_flow(warning));
  };
  std::erase_if(run.warnings, gives_way);
  std::ranges::copy_if(verdicts(check.diagnosis), std::back_inserter(run.warnings), gives_way);
  run.checked_rows = std::max(run.checked_rows, rows);
}

}  // namespace icc
