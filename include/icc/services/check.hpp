#pragma once

#include "icc/diagnostics/flow_fit.hpp"
#include "icc/diagnostics/graph_check.hpp"
#include "icc/diagnostics/moments.hpp"
#include "icc/graph_file/graph_file.hpp"
#include "icc/predictor/score.hpp"
#include "icc/services/analysis.hpp"

namespace icc {

struct CheckOptions {
  int64_t sample = FlowFitOptions().most_rows;  ///< The most test rows in a Wasserstein distance.
  Focus focus{};
};

struct Scores {
  std::vector<Metric> metrics;  ///< None if the table has no target.
  int64_t rows = 0;
  bool held_out = false;  ///< Whether the predictor is known not to have seen them.
};

struct FlowCheck {
  FlowFit distances;
  std::vector<OutputMoments> prediction;
};

struct Diagnosis {
  Scores predictor;
  FlowCheck flow;
  GraphCheck graph;
  std::string bystander{};  ///< The target, if it causes nothing. Then its missing edges bear on no share.
  /// Under tiers icc chose the edges itself, and a weak one that it left out is no fault in what the user
  /// said.
  double tolerated_strength = 0;
};

struct Check {
  About about;
  CheckOptions options;
  Diagnosis diagnosis;
};

/// Tests the predictor, the flow and the graph against the data.
Check check(const Run& run, const CheckOptions& options = {}, const Context& context = {});

/// The run's graph with the edges that the data need. Those whose direction is in doubt are undirected.
GraphFile mended_graph(const Run& run, const Check& check);

/// Puts the check's verdicts in the place of the run's, but for one that rests on more rows than the check's.
void heed(Run& run, const Check& check);

}  // namespace icc
