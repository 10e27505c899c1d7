#pragma once

#include "icc/report/sheet.hpp"

/// Each command's JSON document as tables for people.
namespace icc {

Sheets view_train(const Json& document);
Sheets view_explain(const Json& document);
Sheets view_rows(const Json& document);
Sheets view_check(const Json& document);
Sheets view_effects(const Json& document);
Sheets view_compare(const Json& document);
Sheets view_trials(const Json& document);

/// "shapley" and "topological", in the order of `Aggregate`.
const Names& aggregate_names();
/// Those that the document has.
Names aggregates_in(const Json& document);
/// The positions of `features`, largest "share" first.
std::vector<size_t> by_falling_share(const Json& features);
/// Such as "sex: male → female".
std::string contrast_label(const Json& effect);

/// What each command spent, which by default follows the size of the problem.
Names explain_budgets(const Json& document);
std::string effects_budget(const Json& document);
std::string compare_budget(const Json& document);

}  // namespace icc
