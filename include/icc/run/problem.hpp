#pragma once

#include <memory>
#include <string>

#include "icc/core/seed.hpp"
#include "icc/graph/read_graph.hpp"
#include "icc/loaded/infer_outcome.hpp"
#include "icc/table/read_table.hpp"

namespace icc {

struct ProblemSpec {
  TableFile table;
  GraphFile graph;
  OutcomeHints outcome{};
  Names inputs{};
  Variables types{};
  Path predictor{};           ///< Empty to train an MLP.
  std::string predictions{};  ///< A column to check a loaded model against.
  Seed seed{};
  at::Device device = at::kCPU;
};

/// A table, a graph and perhaps a model, checked against each other and ready for slow work.
struct Problem {
  Dag graph;
  Dataset data;  ///< Laid out as in `Run`.
  Names inputs;
  Outcome outcome;
  std::shared_ptr<LoadedModel> model;  ///< Null if an MLP is to be trained.
  Warnings warnings;
};

/// Throws InputError for anything wrong with the input.
Problem read_problem(const ProblemSpec& spec);

/// Further rows, typed as `variables` are.
struct MoreRows {
  Dataset data;
  std::vector<int64_t> numbers;  ///< Each row's number in its file.
  Warnings warnings;
};
MoreRows read_rows_like(const TableFile& file, const Variables& variables, const std::string& target,
                        at::Device device);

}  // namespace icc
