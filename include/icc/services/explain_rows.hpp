#pragma once

#include "icc/attribution/explain_rows.hpp"
#include "icc/services/explain.hpp"
#include "icc/services/table_source.hpp"

namespace icc {

struct ExplainRowsOptions {
  TableSource rows{};  ///< With the predictor's inputs and their ancestors.
  TableFormat format{};
  std::optional<Aggregate> aggregate{};  ///< By default both.
  std::optional<int64_t> walks{};        ///< For each row. By default from 256 to 2,048, by the graph's size.
  Focus focus{};
};

struct ExplainedRows {
  About about;
  ExplainRowsOptions options;
  std::string rows_hash;         ///< Of the table's file, if it has one.
  std::vector<int64_t> numbers;  ///< Each row's, in its table.
  Names classes;                 ///< Of the outputs.
  ByAggregate<RowExplanations> contributions;
};

/// Why each row got its prediction.
ExplainedRows explain_rows(const Run& run, const ExplainRowsOptions& options, const Context& context = {});

}  // namespace icc
