#include "icc/attribution/explain_rows.hpp"

#include <bit>
#include <format>

#include "icc/cli/analyses.hpp"
#include "icc/report/views.hpp"
#include "icc/run/problem.hpp"

namespace icc {
namespace {

/// One record for each row and output.
Json row_records(const RowExplanations& result, const std::vector<int64_t>& numbers, const Names& classes) {
  const Tensor flags = result.impossible.cpu();
  const auto impossible = flags.accessor<bool, 2>();
  const auto means = to_vector(result.mean);
  const auto predictions = to_vector(result.predictions.t());
  const auto contributions = to_vector(result.contributions.permute({2, 0, 1}));
  const auto errors = to_vector(result.errors.permute({2, 0, 1}));
  Json records = Json::array();
  for (size_t i = 0; i < predictions.size(); ++i) {
    const auto row = static_cast<int64_t>(i / means.size());
    Json record{{"row", numbers[row]}};
    if (means.size() > 1) record["class"] = classes[i % means.size()];
    record.update(
        {{"prediction", predictions[i]}, {"mean", means[i % means.size()]}, {"impossible", Json::array()}});
    for (int64_t player = 0; const auto& name : result.players) {
      record["contributions"][name] = contributions[(i * result.players.size()) + player];
      record["stderr"][name] = errors[(i * result.players.size()) + player];
      if (impossible[player++][row]) record["impossible"].push_back(name);
    }
    records.push_back(std::move(record));
  }
  return records;
}

}  // namespace

Result explain_given_rows(const Session& session) {
  const Settings& settings = session.settings;
  const ExplainedOutput output = session.output();
  const Players players(*session.flows.front(), output);
  const Variables variables = session.run.data.slice(0, 0).select(players.graph.names()).variables;
  const MoreRows rows = read_rows_like(table_file(settings, "rows"), variables, "", session.device());

  Json document = session.document();
  for (const auto& warning : rows.warnings) document["warnings"].push_back(warning);
  Json records = Json::array();
  int64_t flagged = 0;
  for (const Aggregate aggregate : chosen_aggregates(settings)) {
    const std::string& name = aggregate_names()[static_cast<size_t>(aggregate)];
    const RowOptions options{
        aggregate,
        settings.get<int64_t>("walks", static_cast<int64_t>(std::bit_floor(
                                           std::clamp<uint64_t>(12'000 / players.size(), 256, 2048)))),
        session.seed(name), session.threads()};
    const RowExplanations result = explain_rows(
        output, session.flows, rows.data, options,
        begin_stage(settings, std::format("Explaining {} rows ({})", with_commas(rows.data.rows()), name)));
    document[name] = {{"walks", result.walks}, {"rows", row_records(result, rows.numbers, output.classes())}};
    for (const auto& record : document[name]["rows"])
      records.emplace_back(Json{{"aggregate", name}}).update(record);
    flagged = result.impossible.any(0).sum().item<int64_t>();
  }
  if (flagged > 0) {
    document["warnings"].push_back(
        std::format("the flow finds a value impossible on {} of the rows, listed under 'impossible'; their "
                    "contributions are extrapolated",
                    with_commas(flagged)));
  }
  return {document, {{"explain-rows.json", to_text(document)}, {"explain-rows.csv", render_csv(records)}}};
}

}  // namespace icc
