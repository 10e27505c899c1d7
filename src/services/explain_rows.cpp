#include "icc/services/explain_rows.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "icc/predictor/given_blanks.hpp"
#include "loaded/loaded_model.hpp"
#include "services/parameters.hpp"
#include "services/row_pieces.hpp"
#include "services/session.hpp"
#include "services/tables.hpp"

namespace icc {

namespace {

/// Filling them in would explain a prediction that the model never makes.
void refuse_new_blanks(const Run& run, const Dataset& rows) {
  const Predictor& model = GivenBlanks::unwrapped(*run.model);
  if (dynamic_cast<const LoadedModel*>(&model) == nullptr) return;
  Names fresh = blank_variables(rows.select(model.inputs()));
  std::erase_if(fresh, [&](const auto& name) { return has_blanks(run.data.column(name)); });
  const Names taken = columns_taking_blanks(model, binding_sample(run.data, model.inputs()), fresh);
  if (taken.empty()) return;
  throw InputError(std::format("the rows have blanks in {}, which the model takes, but the run's table had "
                               "none to learn their causes from",
                               join(taken)),
                   "train on a table that has such blanks, or leave those rows out");
}

std::vector<int64_t> rows_to_draw(const ExplainedRows& result) {
  constexpr int64_t few = 6;
  if (result.options.waterfalls.empty())
    return to_vector<int64_t>(at::arange(std::min(few, result.values.rows()), at::kLong));
  std::vector<int64_t> rows;
  for (const auto& label : result.options.waterfalls) {
    const size_t before = rows.size();
    for (int64_t row = 0; row < result.values.rows(); ++row) {
      if (result.label(row) == label) rows.push_back(row);
    }
    if (rows.size() == before)
      throw InvalidOption("waterfall",
                          std::format("names '{}', which is no row's {}", label,
                                      result.ids.empty() ? "number" : result.options.id),
                          result.ids.empty() ? "to name rows by a column, say which with --id" : "");
  }
  return rows;
}

}  // namespace

ExplainedRows explain_rows(const Run& run, const ExplainRowsOptions& options, const Context& context) {
  const Session session(run, options.focus, context);
  const TableReader table("rows", validated(options).rows, options.format, session.context);
  auto [rows, ids] = table.rows_like(run.data, needed_variables(session), "", options.id);
  refuse_new_blanks(run, rows);
  ExplainedRows result{session.about,     options,        table.hash(), session.output.classes(),
                       rows.to(at::kCPU), std::move(ids), {},           run.flow.blocks};
  result.drawn = rows_to_draw(result);
  Warnings& warnings = result.about.warnings;
  const Interventions held = interventions(run, options.held, warnings);
  if (const auto filled = needs_filling(rows.select(session.output.inputs())).sum().item<int64_t>();
      filled > 0)
    warnings.emplace_back(warning::FilledRows{filled});

  context.begin(std::format("Explaining {} rows", with_commas(rows.rows())));
  explain_in_pieces(session, rows, held, result);
  const Tensor& impossible = result.contributions.begin()->second.impossible;
  if (const auto flagged = impossible.any(0).sum().item<int64_t>(); flagged > 0)
    warnings.emplace_back(warning::ImpossibleRows{flagged});
  return result;
}

}  // namespace icc
