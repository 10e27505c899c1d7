#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "icc/attribution/estimate_icc.hpp"
#include "icc/graph_file/graph_file.hpp"
#include "icc/predictor/outcome.hpp"
#include "icc/run/program.hpp"
#include "icc/services/table_source.hpp"

namespace icc {

/// What is to be explained. Each part may be a file or in memory, and an empty path stands for none.
struct Problem {
  TableSource data{};
  std::variant<Path, GraphFile> graph{};
  std::string target{};   ///< A model of your own does not need it to be a column.
  std::string outcome{};  ///< In place of a target and a model: a column to explain as it is.
  Names inputs{};         ///< By default a loaded model's own, or every variable but the target.
  Variables types{};      ///< Those that are not to be inferred.
  Groups groups{};
  /// Such as "sex,age < education < *": no variable causes one in an earlier tier, and * is the model's other
  /// inputs. With tiers, the data add edges to the graph, which may be left out.
  std::string tiers{};
  Groups blocks{};                                ///< Variables that may share hidden causes.
  std::map<std::string, std::string> formulas{};  ///< For the columns that others give exactly.
  TableFormat format{};

  /// Your own model. Without one, icc trains an MLP.
  std::variant<Path, std::shared_ptr<const Predictor>> predictor{};
  Program program{};  ///< Or a program that runs it.
  std::map<std::string, Names>
      codes{};  ///< For a column that it takes as codes: the levels from 0 up, or each as level:code.
  std::string predictions{};   ///< A column to check it against.
  std::optional<Link> link{};  ///< What it returns, if that cannot be told.
  Names classes{};             ///< In its order, if it does not name them.

  Path flow_of{};            ///< A run on the same table and graph, whose flow is taken as it is.
  TableSource validation{};  ///< In place of a part of the data.
  TableSource shifted{};     ///< From a shifted distribution, to score the predictor on.

  [[nodiscard]] const std::string& explained() const { return outcome.empty() ? target : outcome; }
  [[nodiscard]] bool brings_predictor() const { return is_given(predictor) || !program.command.empty(); }
};

}  // namespace icc
