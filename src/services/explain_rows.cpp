#include "icc/services/explain_rows.hpp"

#include <bit>
#include <format>

#include "services/parameters.hpp"
#include "services/session.hpp"
#include "services/tables.hpp"

namespace icc {

ExplainedRows explain_rows(const Run& run, const ExplainRowsOptions& options, const Context& context) {
  const Session session(run, options.focus, context);
  ExplainedRows result{session.about, validated(options), {}, {}, session.output.classes(), {}};
  const Dag& graph = run.graph();
  const Names players = graph.names(graph.with_ancestors(graph.indices(session.output.inputs())));
  const MoreRows rows = TableReader("rows", options.rows, options.format, session.context)
                            .rows_like(run.data.slice(0, 0).select(players).variables, "");
  if (const Path* file = std::get_if<Path>(&options.rows)) result.rows_hash = sha256_of_file(*file);
  result.numbers = rows.numbers;
  add_new(result.about.warnings, rows.warnings);

  const auto affordable =
      static_cast<int64_t>(std::bit_floor(std::clamp<size_t>(12'000 / players.size(), 256, 2048)));
  for (const Aggregate aggregate : chosen(options.aggregate)) {
    context.begin(std::format("Explaining {} rows ({})", with_commas(rows.data.rows()), name_of(aggregate)));
    result.contributions[aggregate] = explain_rows(
        session.output, session.flows, rows.data,
        {aggregate, options.walks.value_or(affordable), session.seed(name_of(aggregate))}, session.context);
  }
  const Tensor& impossible = result.contributions.begin()->second.impossible;
  if (const auto flagged = impossible.any(0).sum().item<int64_t>(); flagged > 0)
    result.about.warnings.emplace_back(warning::ImpossibleRows{flagged});
  return result;
}

}  // namespace icc
