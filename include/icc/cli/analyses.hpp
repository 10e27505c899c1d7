#pragma once

#include "icc/baselines/subject.hpp"
#include "icc/cli/session.hpp"
#include "icc/diagnostics/flow_fit.hpp"
#include "icc/diagnostics/graph_check.hpp"

/// What each command computes, for the commands that build on it.
#include "icc/cli/commands.hpp"
#include "icc/report/sheet.hpp"

namespace icc {

struct Result {
  Json document;
  Files files;  ///< To save in the run.
};

using Analysis = std::function<Result(const Session&)>;

Result explain_shares(const Session& session);
Result explain_given_rows(const Session& session);
Result find_effects(const Session& session);
Result check_run(const Session& session);
/// `explanation` is from `both_aggregates`, or null to leave ICC out.
Result compare_methods(const Session& session, const Json& explanation);

/// A whole command: opens the run, and saves and prints what `analyse` finds.
void run_analysis(const Settings& settings, const Analysis& analyse, Sheets (*view)(const Json&));

/// The document that `command` saved in the run if it `will_do`, or else a new one under its defaults.
/// That is saved too, unless it would replace the user's own.
Json saved_or_new(const Session& session, const Command& command, const Analysis& analyse,
                  const std::function<bool(const Json&)>& will_do);

/// The run's saved shares if they have both aggregates, or else new ones.
Json both_aggregates(const Session& session);
/// The aggregates that --aggregate asks for.
std::vector<Aggregate> chosen_aggregates(const Settings& settings);
/// From a map of names to lists. Throws InputError for a member that is not a variable.
Groups read_groups(const Json& map, const Dag& graph);

/// The predictor's score, the flow's fit and the graph's, with a warning for each that fails.
struct Diagnosis {
  Json document;
  Warnings warnings;
};
Diagnosis diagnose(const Run& run, const FlowFitOptions& flow, const GraphCheckOptions& graph);
/// Both lists, each warning once, but with only the later one's verdicts on the flow and the graph.
Warnings merge_warnings(Warnings earlier, const Warnings& later);
/// The Wasserstein table of a diagnosis.
std::string distances_csv(const Json& document);

/// The options of PGI and PGU.
Options noise_options();
/// One method's score for each input, and the ranking that follows.
struct Ranking {
  std::string method;
  Json scores;
};
/// The ranking of each aggregate in a document of `explain_shares`.
std::vector<Ranking> icc_rankings(const Json& explanation);
/// Measures PGI and PGU in about `budget` predictions: the settings used, and the results under "methods".
/// It adds any warning to `warnings`.
Json rate_rankings(const Session& session, const Subject& subject, const std::vector<Ranking>& rankings,
                   int64_t budget, Warnings& warnings);
/// One line for each of those methods, less its curves and scores.
std::string faithfulness_csv(Json methods);

/// Warns if a number lies outside its column's range, where the models have seen nothing.
void warn_if_outside(const Dataset& data, const std::string& name, double value, Warnings& warnings);

}  // namespace icc
