#include "icc/services/explain_rows.hpp"

#include <bit>
#include <format>

#include "icc/model/blanks.hpp"
#include "services/parameters.hpp"
#include "services/session.hpp"
#include "services/tables.hpp"

namespace icc {

ExplainedRows explain_rows(const Run& run, const ExplainRowsOptions& options, const Context& context) {
  const Session session(run, options.focus, context);
  ExplainedRows result{session.about, validated(options), {}, {}, session.output.classes(), {}};
  const Dag& graph = run.graph();
  const Names players = graph.names(graph.with_ancestors(graph.indices(session.output.inputs())));
  const TableReader table("rows", options.rows, options.format, session.context);
  const Dataset rows = table.rows_like(run.data, players, "");
  result.rows_hash = table.hash();
  result.numbers = to_vector<int64_t>(at::arange(1, rows.rows() + 1, at::kLong));
  if (const auto filled = needs_filling(rows.select(session.output.inputs())).sum().item<int64_t>();
      filled > 0)
    result.about.warnings.emplace_back(warning::FilledRows{filled});

  const auto affordable =
      static_cast<int64_t>(std::bit_floor(std::clamp<size_t>(12'000 / players.size(), 256, 2048)));
  for (const Aggregate aggregate : chosen(options.aggregate)) {
    context.begin(std::format("Explaining {} rows ({})", with_commas(rows.rows()), name_of(aggregate)));
    result.contributions[aggregate] = explain_rows(
        session.output, session.flows, rows,
        {aggregate, options.walks.value_or(affordable), session.seed(name_of(aggregate))}, session.context);
  }
  const Tensor& impossible = result.contributions.begin()->second.impossible;
  if (const auto flagged = impossible.any(0).sum().item<int64_t>(); flagged > 0)
    result.about.warnings.emplace_back(warning::ImpossibleRows{flagged});
  return result;
}

}  // namespace icc
