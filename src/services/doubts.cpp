#include "model/outliers.hpp"
#include "services/prepare.hpp"

namespace icc {
namespace {

void doubt_outliers(const Variable& variable, const Tensor& column, Warnings& warnings) {
  const auto bulk = bulk_apart_from_outliers(variable, column);
  if (!bulk) return;
  const Tensor outliers = column.masked_select((column < bulk->low).logical_or(column > bulk->high));
  if (outliers.numel() * 10 > column.numel()) return;  // So many are a kind of row, not a slip.
  warnings.emplace_back(warning::Outliers{variable.name, outliers.numel(),
                                          variable.spell(outliers[0].item<double>()), bulk->low, bulk->high});
}

void doubt_rare_class(const Outcome& outcome, const Dataset& training, Warnings& warnings) {
  const Tensor labels = outcome.class_indices(training.variable(outcome.name), training.column(outcome.name));
  const auto counts = to_vector<int64_t>(labels.bincount({}, std::ssize(outcome.classes)));
  const int64_t others = training.rows() - std::ranges::max(counts);
  if (others >= 100 || others * 10 > training.rows()) return;
  warnings.emplace_back(warning::RareClass{outcome.name, others});
}

}  // namespace

Warnings doubts_about(const Prepared& problem) {
  Warnings warnings;
  for (int64_t i = 0; const auto& variable : problem.data.variables)
    doubt_outliers(variable, problem.data.values[i++], warnings);
  if (!problem.model && problem.outcome.is_classifier())
    doubt_rare_class(problem.outcome, Split(problem.data).training, warnings);
  return warnings;
}

}  // namespace icc
