#pragma once

#include <map>
#include <memory>

#include "icc/attribution/estimate_icc.hpp"
#include "icc/core/path.hpp"
#include "icc/core/warning.hpp"
#include "icc/flow/causal_flow.hpp"
#include "icc/predictor/mlp.hpp"
#include "icc/predictor/outcome.hpp"

namespace icc {

/// A flow under another graph that is possible.
struct Alternative {
  CausalFlow flow;
  /// Its part in each mean over the graphs; the run's own flow has the rest. It is 0 for a graph that mends
  /// the user's, which counts only towards ranges.
  double weight = 0;
};

/// How much of its target's variance a network explains on the test rows: R².
struct ExplainedTarget {
  std::string name;
  double fraction = 0;
};

/// Everything that fitting makes and the analyses read. They run on the device that holds it.
struct Run {
  Dataset data;  ///< The graph's variables in its order, then the target if it is not one; rows shuffled.
  Cuts cuts;
  /// If the graph's variables have blanks: the first rows of each part of `data`, with one draw for each
  /// blank.
  Tensor filled;
  Cuts filled_cuts;
  CausalFlow flow;
  std::vector<Alternative> alternatives;
  std::vector<Names> tiers;
  std::shared_ptr<const Predictor> model;
  /// If icc trained the model: others trained alike, one for each flow after the first. Shares pair each flow
  /// with its own, so their intervals cover a network's luck. All else is about the model.
  std::vector<std::shared_ptr<const Mlp>> siblings;
  Outcome outcome;
  std::optional<ExplainedTarget> explained_target;  ///< If icc trained the model.
  Groups groups;
  uint64_t seed = 0;
  Warnings warnings;
  double misfit = 0;         ///< Of the prediction's moments, as in `OutputMoments`. It widens the intervals.
  int64_t checked_rows = 0;  ///< The test rows behind the verdict on the flow's fit.
  std::string config;        ///< The options that shaped it, as JSON.
  std::map<std::string, std::string> hashes;  ///< Of the input files.
  std::string id;  ///< Once it is saved. Its results carry this, so that no other run takes them for its own.

  [[nodiscard]] const Dag& graph() const { return flow.graph; }
  [[nodiscard]] Split split() const { return {data, cuts}; }
  /// For what needs rows with no blanks in the graph's variables.
  [[nodiscard]] Dataset whole() const { return {data.variables, filled.defined() ? filled : data.values}; }
  [[nodiscard]] Split whole_split() const { return {whole(), filled.defined() ? filled_cuts : cuts}; }
  /// The rows of `whole`, as they were read.
  [[nodiscard]] Dataset unfilled() const;
  /// Its own, then each alternative.
  [[nodiscard]] std::vector<const CausalFlow*> flows() const;
  /// The target, if it is in the graph and bears on no share.
  [[nodiscard]] std::string bystander() const;
  [[nodiscard]] at::Device device() const { return data.values.device(); }
  [[nodiscard]] bool has_target() const {
    return position_of(names_of(data.variables), outcome.name).has_value();
  }
  /// The graph's variables, less the target unless it causes an input.
  [[nodiscard]] Names explained_variables() const;
  /// The blocks, and the columns of each one-hot set under the set's name.
  [[nodiscard]] Groups merged_variables() const;
  /// The edges of `reference` that some other possible graph runs against. Those that mend the user's count
  /// only `with_mended`.
  [[nodiscard]] std::vector<Edge> doubtful_edges(const Dag& reference, bool with_mended) const;
  /// The model's inputs, or an outcome's parents.
  [[nodiscard]] Names direct_causes() const;
  /// Those that have blanks which it is not given. It is explained on their true values.
  [[nodiscard]] Names true_valued_inputs() const;
};

/// Where a result was saved.
struct Placement {
  std::string result;  ///< Its folder, within the run.
  Names set_aside;     ///< Where the files have gone that were in its way, and were no saved result's.
};

/// Throws InputError unless a run can be saved in `folder`: it is new or empty, or is a run and `force` is
/// set.
void require_vacancy(const Path& folder, bool force);

}  // namespace icc
