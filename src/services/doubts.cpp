#include <regex>

#include "icc/model/blanks.hpp"
#include "model/outliers.hpp"
#include "services/prepare.hpp"

namespace icc {
namespace {

/// A run of nines, or -1, that many rows hold and that stands well apart from the rest.
bool doubt_code(const Variable& variable, const Tensor& column, Warnings& warnings) {
  static const std::regex shape(R"(-1|-?9+|-?9+[678]|-?9+\.9+)");
  if (variable.kind != Kind::number) return false;
  for (const auto end : {column.min().item<double>(), column.max().item<double>()}) {
    if (!std::regex_match(exactly(end), shape)) continue;
    const Tensor rest = column.masked_select(column != end);
    const int64_t count = column.numel() - rest.numel();
    if (count < 5 || rest.numel() == 0) continue;
    const auto low = rest.min().item<double>();
    const auto high = rest.max().item<double>();
    const bool is_apart = low < high && std::max(low - end, end - high) > std::max((high - low) / 2, 2.0);
    const bool is_only_negative = end < 0 && low >= 0 && high > 10;
    if (!is_apart && !is_only_negative) continue;
    warnings.emplace_back(warning::LikelyCode{variable.name, end, count});
    return true;
  }
  return false;
}

void doubt_few_values(const Variable& target, const Tensor& column, Warnings& warnings) {
  constexpr int64_t few = 12;
  if (target.kind != Kind::number || !column.equal(column.round())) return;
  if (const int64_t values = std::get<0>(at::_unique(column)).numel(); values <= few)
    warnings.emplace_back(warning::TargetAsNumber{target.name, values});
}

void doubt_outliers(const Variable& variable, const Tensor& column, Warnings& warnings) {
  const auto bulk = bulk_apart_from_outliers(variable, column);
  if (!bulk) return;
  const Tensor outliers = column.masked_select((column < bulk->low).logical_or(column > bulk->high));
  if (outliers.numel() * 10 > column.numel()) return;  // So many are a kind of row, not a slip.
  warnings.emplace_back(warning::Outliers{variable.name, outliers.numel(),
                                          variable.spell(outliers[0].item<double>()),
                                          variable.shown(bulk->low), variable.shown(bulk->high)});
}

void doubt_rare_class(const Outcome& outcome, const Dataset& training, Warnings& warnings) {
  const Tensor labels = outcome.class_indices(training.variable(outcome.name), training.column(outcome.name));
  const auto counts = to_vector<int64_t>(labels.bincount({}, std::ssize(outcome.classes)));
  const int64_t others = training.rows() - std::ranges::max(counts);
  if (others >= 100 || others * 10 > training.rows()) return;
  warnings.emplace_back(warning::RareClass{outcome.name, others});
}

}  // namespace

Warnings doubts_about(const Prepared& problem, const Variables& declared) {
  Warnings warnings;
  for (int64_t i = 0; const auto& variable : problem.data.variables) {
    const Tensor column = seen(problem.data.values[i++]);
    if (!doubt_code(variable, column, warnings)) doubt_outliers(variable, column, warnings);
  }
  if (problem.model) return warnings;
  const std::string& target = problem.outcome.name;
  if (problem.outcome.is_classifier()) {
    doubt_rare_class(problem.outcome, where_seen(Split(problem.data).training.select({target}), target),
                     warnings);
  } else if (!position_in_any_case(names_of(declared), target)) {
    doubt_few_values(problem.data.variable(target), seen(problem.data.column(target)), warnings);
  }
  return warnings;
}

}  // namespace icc
