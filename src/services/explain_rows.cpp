#include "icc/services/explain_rows.hpp"

#include <bit>
#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "icc/predictor/given_blanks.hpp"
#include "loaded/loaded_model.hpp"
#include "services/parameters.hpp"
#include "services/ranges.hpp"
#include "services/session.hpp"
#include "services/tables.hpp"

namespace icc {

namespace {

/// Their set has all their part.
void drop_one_hot_columns(RowExplanations& found, const Run& run) {
  Nodes kept;
  Names names;
  for (int64_t i = 0; i < std::ssize(found.players); ++i) {
    if (!one_hot_set_of(run, found.players[i]).empty()) continue;
    kept.push_back(i);
    names.push_back(found.players[i]);
  }
  found.players = names;
  for (Tensor* by_player : {&found.contributions, &found.errors, &found.impossible})
    *by_player = by_player->index_select(-2, index_tensor(kept));
}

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

}  // namespace

ExplainedRows explain_rows(const Run& run, const ExplainRowsOptions& options, const Context& context) {
  const Session session(run, options.focus, context);
  ExplainedRows result{session.about, validated(options), {}, {}, session.output.classes(), {}};
  const Dag& graph = run.graph();
  const Names players = graph.names(graph.with_ancestors(graph.indices(session.output.inputs())));
  const TableReader table("rows", options.rows, options.format, session.context);
  const Dataset rows = table.rows_like(run.data, players, "");
  refuse_new_blanks(run, rows);
  result.rows_hash = table.hash();
  result.numbers = to_vector<int64_t>(at::arange(1, rows.rows() + 1, at::kLong));
  if (const auto filled = needs_filling(rows.select(session.output.inputs())).sum().item<int64_t>();
      filled > 0)
    result.about.warnings.emplace_back(warning::FilledRows{filled});

  if (const Names open = open_variables(run); !open.empty())
    result.about.warnings.emplace_back(warning::NotIdentified{"the contributions", open});

  const auto affordable =
      static_cast<int64_t>(std::bit_floor(std::clamp<size_t>(12'000 / players.size(), 256, 2048)));
  for (const Aggregate aggregate : chosen(options.aggregate)) {
    context.begin(std::format("Explaining {} rows ({})", with_commas(rows.rows()), name_of(aggregate)));
    result.contributions[aggregate] = explain_rows(
        session.output, session.flows, rows,
        {aggregate, options.walks.value_or(affordable), session.seed(name_of(aggregate))}, session.context);
  }
  for (auto& [aggregate, found] : result.contributions) drop_one_hot_columns(found, run);
  const Tensor& impossible = result.contributions.begin()->second.impossible;
  if (const auto flagged = impossible.any(0).sum().item<int64_t>(); flagged > 0)
    result.about.warnings.emplace_back(warning::ImpossibleRows{flagged});
  return result;
}

}  // namespace icc
