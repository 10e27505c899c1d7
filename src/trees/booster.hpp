#pragma once

#include <functional>
#include <optional>

#include "icc/predictor/outcome.hpp"
#include "trees/forest.hpp"

namespace icc {

/// What a file of XGBoost or LightGBM holds.
struct Booster {
  struct Feature {
    std::string name{};  ///< Empty if it was fitted to an unnamed matrix.
    bool is_category = false;
    std::optional<Names> levels{};  ///< Those that it codes as 0, 1, ..., if the file says.
    double greatest = 0;            ///< Of its values in training, if the file says.
  };

  std::vector<Feature> features;
  /// LightGBM lists the levels of each category of a data frame, in order, but not whose they are.
  std::vector<Names> unassigned_levels;
  Forest forest;
  bool is_xgboost = false;  ///< It rounds its inputs to floats, and refuses a level that it does not know.
  /// From the sums of the trees to what the library's own predict gives.
  std::function<Tensor(const Tensor&)> finish = [](const Tensor& sums) { return sums; };
  std::optional<Link> link = Link::value;  ///< None for fractions, which may or may not be probabilities.
  /// If training stopped early and went on past its best round: the trees up to that one.
  std::optional<size_t> best_trees;
  bool predicts_with_best = false;
};

/// These throw InputError for what icc does not support, and another std::exception for a damaged file.
Booster read_lightgbm(std::string_view text);
/// JSON or UBJSON.
Booster read_xgboost(std::string bytes);

}  // namespace icc
