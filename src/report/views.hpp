#pragma once

#include "icc/report/render.hpp"
#include "report/cells.hpp"
#include "report/sheet.hpp"

/// Each result as tables for people.
namespace icc {

Sheets view(const Fit& fit);
Sheets view(const Explanation& explanation);
Sheets view(const ExplainedRows& rows);
Sheets view(const Effects& effects);
Sheets view(const Gaps& gaps);
Sheets view(const Diff& diff);
Sheets view(const Diagnosis& diagnosis);
inline Sheets view(const Check& check) { return view(check.diagnosis); }
Sheets view(const Comparison& comparison);
Sheets view(const Review& review);
Sheets view(const TrialResults& results);

/// The shares without their ratings.
Sheets view_shares(const Explanation& explanation);

/// The positions of `shares`, largest first.
std::vector<size_t> by_falling_share(const std::vector<Share>& shares);
/// Such as "sex: male → female".
std::string move_label(const Move& move);
/// The variables, with x and missing(x) as one.
std::vector<Share> shares_by_column(const IccResult& result);
/// Unlike a block, it is not among the variables.
bool is_tier(const Share& block, const IccResult& result);
std::string true_values_note(const Names& inputs);
std::string explained_note(const ExplainedTarget& target);
/// Such as "age = 31".
std::string reason_label(const Reason& reason);

/// Such as "sex: female less male".
std::string groups_label(const Gaps& gaps, const Gap& gap);
/// The whole, and then its parts.
std::vector<NamedEstimate> parts_of(const Gap& gap);
std::vector<NamedEstimate> parts_of(const Diff& diff);
constexpr std::string_view model_label = "(the model)";
/// How many cells of the column are blank, and whether the model is given them.
std::pair<int64_t, bool> blanks_of(const Variable& variable, const Run& run);
std::string default_output(const Run& run);
/// "target", "input" or "graph only".
std::string role_of(const Variable& variable, const Run& run);

/// What each analysis spent, which by default follows the size of the problem.
Names budgets(const Explanation& explanation);
std::string budget(const Effects& effects);
std::string budget(const Comparison& comparison);

/// Two plain sentences: what causes the most variance, and what comes next.
std::string headline(const Explanation& explanation);

/// One of the results that a report draws on.
struct Source {
  std::string kind;
  std::string saved_in;
  std::string changes;  ///< The options that are not at their defaults, but for the output and the seed.
  Json options;
};
std::vector<Source> sources_of(const Review& review);
/// A sentence for each source with such options.
Names unusual_sources(const Review& review);
/// Options as they would be typed, such as "--pool medoid".
std::string as_flags(Json options);

}  // namespace icc
