#pragma once

#include "icc/attribution/explain_rows.hpp"
#include "icc/effects/what_if.hpp"
#include "icc/services/explain.hpp"
#include "icc/services/table_source.hpp"

namespace icc {

struct ExplainRowsOptions {
  TableSource rows{};  ///< With the predictor's inputs and their ancestors.
  TableFormat format{};
  std::string id{};    ///< A column that names them.
  int64_t top = 4;     ///< Reasons for each.
  Names waterfalls{};  ///< The rows to draw, by ID or else by number. By default the first few.
  std::map<std::string, std::string> held{};  ///< For counterfactuals: values as the table spells them.
  std::optional<Aggregate> aggregate{};       ///< By default both.
  std::optional<int64_t> walks{};  ///< For each row. By default from 256 to 2,048, by the graph's size.
  Focus focus{};
};

/// A player's contribution to one row, beside the row's value of it.
struct Reason : NamedEstimate {
  std::optional<Value> actual;  ///< None for a blank. A block's is text.
};

/// A value that its causes seldom give.
struct Oddity {
  std::string name;
  Value actual;
  double chance = 1;  ///< Of noise as far out.
};

/// The least and the greatest of some tensor over the graphs that are possible. Undefined if there is one
/// graph.
struct Extremes {
  Tensor low;
  Tensor high;
};

/// All that a report may show of the rows, none of which is any one's.
struct RowSummary {
  About about;
  int64_t rows = 0;
  Ranking sizes;  ///< Each player's mean absolute contribution.
};

/// Its tensors are on the CPU.
struct ExplainedRows {
  About about;
  ExplainRowsOptions options;
  std::string rows_hash;  ///< Of the table's file, if it has one.
  Names classes;          ///< Of the outputs.
  Dataset values;
  Names ids;                   ///< If a column was named.
  std::vector<int64_t> drawn;  ///< The positions of the rows that get a waterfall.
  Groups blocks;
  ByAggregate<RowExplanations> contributions{};
  ByAggregate<Extremes> ranges{};
  Tensor tail_probabilities{};  ///< Beside `values`.
  std::optional<WhatIf> what_if{};
  Extremes what_if_range{};  ///< Of its predictions.

  /// Its ID, or its number in its table.
  [[nodiscard]] std::string label(int64_t row) const {
    return ids.empty() ? std::to_string(row + 1) : ids[row];
  }
  /// Up to `most`, largest first.
  [[nodiscard]] std::vector<Reason> reasons(Aggregate aggregate, int64_t output, int64_t row,
                                            int64_t most) const;
  /// Least likely first. One row in twenty that is like the run's table has any.
  [[nodiscard]] std::vector<Oddity> oddities(int64_t row) const;
  [[nodiscard]] RowSummary summary() const;
};

/// Why each row got its prediction, what is unusual about it, and what it would have got otherwise.
ExplainedRows explain_rows(const Run& run, const ExplainRowsOptions& options, const Context& context = {});

}  // namespace icc
