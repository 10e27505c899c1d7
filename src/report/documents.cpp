#include "report/documents.hpp"

#include "report/views.hpp"

namespace icc {
namespace {

/// One record for each row and output.
Json row_records(const RowExplanations& result, const std::vector<int64_t>& numbers, const Names& classes) {
  const auto impossible = result.impossible.accessor<bool, 2>();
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

Json new_document() { return {{"format", 1}}; }

Json document_of(const Fit& fit) {
  const Run& run = fit.run;
  Json document = new_document();
  write_warnings(document, run.warnings);
  document.update({{"output", default_output(run)},
                   {"seed", run.seed},
                   {"options", Json::parse(run.config)},
                   {"rows", run.data.rows()}});
  for (const auto& variable : run.data.variables) {
    if (variable.is_indicator()) continue;
    const auto [blanks, is_given] = blanks_of(variable, run);
    document["columns"].push_back({{"name", variable.name},
                                   {"type", variable.kind},
                                   {"role", role_of(variable, run)},
                                   {"levels", variable.levels},
                                   {"unit", variable.unit},
                                   {"blanks", blanks},
                                   {"blanks_given", is_given}});
  }
  document["mechanisms"] = run.flow.summaries;
  if (fit.network) document["network"] = *fit.network;
  document.update(Json(fit.diagnosis));
  if (fit.shifted) document["shifted"] = *fit.shifted;
  return document;
}

Json document_of(const ExplainedRows& rows) {
  Json document = document_of(rows.about);
  document.update({{"options", rows.options}, {"rows_hash", rows.rows_hash}});
  for (const auto& [aggregate, result] : rows.contributions)
    document[name_of(aggregate)] = {{"walks", result.walks},
                                    {"rows", row_records(result, rows.numbers, rows.classes)}};
  return document;
}

Json document_of(const Review& review) {
  Json document = document_of(review.about);
  document.update({{"finding", headline(review.explanation)}, {"report", review.page.string()}});
  for (const auto& [kind, saved_in, changes, options] : sources_of(review))
    document["sources"][kind] = {{"saved_in", saved_in}, {"options", options}};
  return document;
}

Json document_of(const TrialResults& results) {
  Json document = document_of<TrialResults>(results);
  document["options"] = Json::parse(results.config);
  return document;
}

std::string render_json(const Result& result) {
  return to_text(std::visit([](const auto& held) { return document_of(held); }, result));
}

}  // namespace icc
