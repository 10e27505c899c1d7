#include <format>

#include "icc/cli/analyses.hpp"
#include "icc/cli/commands.hpp"
#include "icc/report/documents.hpp"
#include "icc/report/views.hpp"

namespace icc {
namespace {

using Type = Option::Type;

std::string shares_csv(const Json& document) {
  Json records = Json::array();
  for (const auto& aggregate : aggregates_in(document)) {
    for (const std::string kind : {"feature", "group"}) {
      for (const auto& share : document[aggregate][kind + "s"])
        records.emplace_back(Json{{"aggregate", aggregate}, {"kind", kind}}).update(share);
    }
  }
  return render_csv(records);
}

void explain(const Settings& settings) {
  if (settings.has("rows")) {
    settings.refuse({"tolerance", "budget", "groups", "noise", "noise-scale", "noise-draws"}, "with --rows");
    run_analysis(settings, explain_given_rows, view_rows);
  } else {
    settings.refuse({"walks", "encoding", "decimal"}, "without --rows");
    run_analysis(settings, explain_shares, view_explain);
  }
}

}  // namespace

std::vector<Aggregate> chosen_aggregates(const Settings& settings) {
  if (settings.has("aggregate")) return {settings.choice<Aggregate>("aggregate")};
  return {Aggregate::shapley, Aggregate::topological};
}

Groups read_groups(const Json& map, const Dag& graph) {
  Groups groups;
  for (const auto& [name, members] : map.items()) {
    groups[name] = graph.names(graph.indices(as_words(members)));
    if (groups[name].empty()) throw InputError(std::format("the group '{}' is empty", name));
  }
  return groups;
}

Result explain_shares(const Session& session) {
  const Settings& settings = session.settings;
  const ExplainedOutput output = session.output();
  const Names shown = session.run.explained_variables();
  Groups groups = read_groups(settings.get<Json>("groups"), session.run.graph());
  groups.insert(session.run.groups.begin(), session.run.groups.end());

  Json document = session.document();
  Warnings warnings = session.run.warnings;
  for (const Aggregate aggregate : chosen_aggregates(settings)) {
    const std::string& name = aggregate_names()[static_cast<size_t>(aggregate)];
    const IccOptions options{aggregate,       settings["tolerance"], settings.optional<int64_t>("budget"),
                             groups,          session.seed(name),    session.threads(),
                             session.device()};
    IccResult result = estimate_icc(output, session.flows, options,
                                    begin_stage(settings, std::format("Estimating {} shares", name)));
    std::erase_if(result.variables, [&](const Share& share) { return !position_of(shown, share.name); });
    document[name] = {{"features", result.variables},
                      {"groups", result.groups},
                      {"evaluations", result.evaluations},
                      {"converged", result.converged},
                      {"precision", result.worst_error}};
    if (!result.converged) {
      warnings.push_back(
          std::format("the {} shares used up their budget at a standard error of {:.3g}, above the tolerance "
                      "of {:g}; raise --budget for more precision",
                      name, result.worst_error, options.tolerance));
    }
  }

  const Split split(session.run.data);
  const auto rows = std::clamp<int64_t>(1600 / std::ssize(output.inputs()), 10, 200);
  const Subject subject(output, split.training, split.test.slice(0, rows), session.seed("faithfulness"),
                        session.threads());
  document["faithfulness"] = rate_rankings(session, subject, icc_rankings(document), 30'000, warnings);
  document["warnings"] = warnings;
  return {document,
          {{"explain.json", to_text(document)},
           {"explain.csv", shares_csv(document)},
           {"faithfulness.csv", faithfulness_csv(document["faithfulness"]["methods"])}}};
}

Json both_aggregates(const Session& session) {
  return saved_or_new(session, explain_command(), explain_shares,
                      [](const Json& saved) { return aggregates_in(saved).size() == 2; });
}

Command explain_command() {
  const IccOptions defaults;
  const Options own{
      {"aggregate", Type::text, "The orderings to average over [both]", nullptr, aggregate_names()},
      {"tolerance",
       Type::number,
       "Draw until every standard error is below this",
       defaults.tolerance,
       {},
       1e-9,
       1},
      {"budget",
       Type::integer,
       "The most predictions for each aggregate [9 million, plus 100,000 a variable]",
       nullptr,
       {},
       1,
       1e11},
      {"groups", Type::map, "More variables to report as one sum, as in protected=sex,age"},
      {"rows", Type::path, "Explain each row of this table instead"},
      {"walks", Type::integer, "Walks for each of those rows [by the graph's size]", nullptr, {}, 16, 1e6}};
  return {"explain", "Share out the prediction's variance, or explain single rows",
          own + output_options() + table_options() + noise_options(), explain};
}

}  // namespace icc
