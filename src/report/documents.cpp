#include "report/documents.hpp"

#include <sstream>

#include "report/row_documents.hpp"
#include "report/views.hpp"

namespace icc {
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

Json document_of(const Gaps& gaps) {
  Json document = document_of<Gaps>(gaps);
  if (gaps.gaps.size() == 1) document.update(Json(gaps.gaps.front()));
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

void write_json(std::ostream& out, const Result& result) {
  const auto write = [&]<typename Kind>(const Kind& held) {
    if constexpr (std::is_same_v<Kind, ExplainedRows>) {
      write_rows_json(out, held);
    } else {
      out << to_text(document_of(held));
    }
  };
  std::visit(write, result);
}

std::string render_json(const Result& result) {
  std::ostringstream text;
  write_json(text, result);
  return text.str();
}

}  // namespace icc
