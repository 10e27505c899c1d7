#pragma once

#include "icc/services/review.hpp"
#include "run/warning_keys.hpp"
#include "services/parameters.hpp"

/// Results as JSON. Scripts read these keys, and so do later releases, so none is ever renamed.
namespace icc {

/// The name under which each kind of result is saved.
inline std::string kind_of(Of<Explanation>) { return "explain"; }
inline std::string kind_of(Of<ExplainedRows>) { return "explain-rows"; }
inline std::string kind_of(Of<Effects>) { return "effects"; }
inline std::string kind_of(Of<Gaps>) { return "gap"; }
inline std::string kind_of(Of<Diff>) { return "diff"; }
inline std::string kind_of(Of<Check>) { return "check"; }
inline std::string kind_of(Of<Comparison>) { return "compare"; }
inline std::string kind_of(Of<Review>) { return "report"; }

constexpr std::string_view row_summary_name = "explain-rows-summary";

void to_json(Json& json, const Scores& scores);
void from_json(const Json& json, Scores& scores);
void to_json(Json& json, const Ranking& ranking);
void from_json(const Json& json, Ranking& ranking);
void to_json(Json& json, const Faithfulness& faithfulness);
void from_json(const Json& json, Faithfulness& faithfulness);

/// Each aggregate's result under its name.
template <typename Owner, typename Result>
struct AggregateKeys {
  ByAggregate<Result> Owner::* member;

  void write(Json& json, const Owner& owner) const {
    for (const auto& [aggregate, result] : owner.*member) json[name_of(aggregate)] = result;
  }
  void read(const Json& json, Owner& owner) const {
    for (const auto& [aggregate, name] : spellings(Aggregate{})) {
      if (json.contains(name)) json[name].get_to((owner.*member)[aggregate]);
    }
  }
};

inline auto keys(Of<About>) {
  return std::tuple{WarningKeys{&About::warnings}, Key{"run", &About::run}, Key{"output", &About::output},
                    Key{"flows", &About::flows}, Key{"seed", &About::seed}};
}
inline auto keys(Of<Range>) { return std::tuple{Key{"low", &Range::low}, Key{"high", &Range::high}}; }
inline auto keys(Of<Estimate>) {
  return std::tuple{Key{"value", &Estimate::value}, Key{"stderr", &Estimate::standard_error},
                    Key{"low", &Estimate::low}, Key{"high", &Estimate::high}, Key{"range", &Estimate::range}};
}

inline auto keys(Of<NamedEstimate>) {
  return std::tuple{Key{"name", &NamedEstimate::name}, Inherited<Estimate>{}};
}

inline auto keys(Of<NoiseOptions>) {
  return std::tuple{Key{"noise", &NoiseOptions::kind}, Key{"noise_scale", &NoiseOptions::scale},
                    Key{"draws", &NoiseOptions::draws}};
}
inline auto keys(Of<RatingSample>) {
  return std::tuple{Key{"rows", &RatingSample::rows}, Key{"test_rows", &RatingSample::test_rows},
                    Key{"seed", &RatingSample::seed}, Merged{&RatingSample::noise},
                    Key{"shap_rows", &RatingSample::shap_rows}};
}
inline auto keys(Of<Rating>) { return std::tuple{Merged{&Rating::ranking}, Merged{&Rating::faithfulness}}; }
inline auto keys(Of<Ratings>) {
  return std::tuple{Merged{&Ratings::sample}, Key{"methods", &Ratings::methods}};
}

inline auto keys(Of<Share>) {
  return std::tuple{
      Key{"name", &Share::name},         Key{"share", &Share::value}, Key{"stderr", &Share::standard_error},
      Key{"low", &Share::low},           Key{"high", &Share::high},   Key{"range", &Share::range},
      Sparse{"members", &Share::members}};
}
inline auto keys(Of<IccResult>) {
  return std::tuple{Key{"features", &IccResult::variables},
                    Key{"groups", &IccResult::groups},
                    Key{"blocks", &IccResult::blocks},
                    Key{"evaluations", &IccResult::evaluations},
                    Key{"converged", &IccResult::converged},
                    Key{"precision", &IccResult::worst_error},
                    Key{"constant_flows", &IccResult::constant_models}};
}
inline auto keys(Of<Direction>) {
  return std::tuple{Key{"first", &Direction::first}, Key{"second", &Direction::second},
                    Key{"gap", &Direction::gap}};
}
inline auto keys(Of<ExplainedTarget>) {
  return std::tuple{Key{"name", &ExplainedTarget::name}, Key{"r2", &ExplainedTarget::fraction}};
}

inline auto keys(Of<Explanation>) {
  return std::tuple{Merged{&Explanation::about},
                    Key{"options", &Explanation::options},
                    Key{"networks", &Explanation::networks},
                    Key{"graphs", &Explanation::graphs},
                    Key{"mended_graphs", &Explanation::mended_graphs},
                    Sparse{"directions", &Explanation::directions},
                    Sparse{"true_values", &Explanation::true_values},
                    Key{"target", &Explanation::target},
                    Sparse{"outcome", &Explanation::outcome},
                    AggregateKeys{&Explanation::shares},
                    Key{"faithfulness", &Explanation::faithfulness}};
}

inline auto keys(Of<LevelRows>) {
  return std::tuple{Key{"from", &LevelRows::from}, Key{"to", &LevelRows::to}};
}
inline auto keys(Of<Move>) {
  return std::tuple{Key{"feature", &Move::feature},
                    Key{"from", &Move::from},
                    Key{"to", &Move::to},
                    Key{"class", &Move::class_name},
                    Key{"total", &Move::total},
                    Key{"direct", &Move::direct},
                    Key{"indirect", &Move::indirect},
                    Key{"interaction", &Move::interaction},
                    Key{"rows", &Move::rows}};
}
inline auto keys(Of<Effects>) {
  return std::tuple{Merged{&Effects::about},
                    Key{"options", &Effects::options},
                    Key{"draws", &Effects::draws},
                    Key{"effects", &Effects::moves},
                    Sparse{"curves", &Effects::curves},
                    Sparse{"widest", &Effects::widest}};
}

inline auto keys(Of<Gap>) {
  return std::tuple{Key{"from", &Gap::from},
                    Key{"to", &Gap::to},
                    Key{"class", &Gap::class_name},
                    Key{"rows", &Gap::rows},
                    Key{"from_mean", &Gap::from_mean},
                    Key{"to_mean", &Gap::to_mean},
                    Key{"observed", &Gap::observed},
                    Key{"direct", &Gap::direct},
                    Key{"indirect", &Gap::indirect},
                    Key{"confounded", &Gap::confounded},
                    Key{"via", &Gap::via},
                    Key{"ratio", &Gap::ratio},
                    Key{"overlap", &Gap::overlap}};
}

inline auto keys(Of<Gaps>) {
  return std::tuple{Merged{&Gaps::about}, Key{"options", &Gaps::options}, Key{"feature", &Gaps::feature},
                    Key{"subject", &Gaps::subject}, Key{"gaps", &Gaps::gaps}};
}

inline auto keys(Of<ShareChange>) {
  return std::tuple{Key{"name", &ShareChange::name}, Key{"old", &ShareChange::before},
                    Key{"new", &ShareChange::after}, Inherited<Estimate>{}};
}

inline auto keys(Of<Diff>) {
  return std::tuple{Merged{&Diff::about},
                    Key{"options", &Diff::options},
                    Key{"old_run", &Diff::old_run},
                    Key{"subject", &Diff::subject},
                    Key{"same_table", &Diff::same_table},
                    Key{"old_mean", &Diff::old_mean},
                    Key{"new_mean", &Diff::new_mean},
                    Key{"change", &Diff::change},
                    Key{"model", &Diff::model},
                    Key{"mechanisms", &Diff::mechanisms},
                    Key{"shares", &Diff::shares}};
}

inline auto keys(Of<Oddity>) {
  return std::tuple{Key{"name", &Oddity::name}, Key{"actual", &Oddity::actual},
                    Key{"chance", &Oddity::chance}};
}

inline auto keys(Of<RowSummary>) {
  return std::tuple{Merged{&RowSummary::about}, Key{"rows", &RowSummary::rows},
                    Key{"sizes", &RowSummary::sizes}};
}

inline auto keys(Of<Distance>) {
  return std::tuple{Key{"name", &Distance::name}, Key{"distance", &Distance::value},
                    Key{"floor", &Distance::floor}, Key{"floor_sd", &Distance::floor_sd}};
}
inline auto keys(Of<FlowFit>) {
  return std::tuple{Key{"rows", &FlowFit::rows}, Key{"joint", &FlowFit::joint},
                    Key{"columns", &FlowFit::columns}, Key{"test_rows", &FlowFit::test_rows},
                    Key{"draws", &FlowFit::draws}};
}
inline auto keys(Of<Moments>) {
  return std::tuple{Key{"mean", &Moments::mean}, Key{"variance", &Moments::variance}};
}
inline auto keys(Of<OutputMoments>) {
  return std::tuple{Key{"output", &OutputMoments::output}, Key{"real", &OutputMoments::real},
                    Key{"generated", &OutputMoments::generated}, Key{"misfit", &OutputMoments::misfit}};
}
inline auto keys(Of<FlowCheck>) {
  return std::tuple{Merged{&FlowCheck::distances}, Key{"prediction", &FlowCheck::prediction}};
}
inline auto keys(Of<Violation>) {
  return std::tuple{Key{"variables", &Violation::variables}, Key{"given", &Violation::given},
                    Key{"p", &Violation::p}, Key{"strength", &Violation::strength}};
}
inline auto keys(Of<GraphCheck>) {
  return std::tuple{Key{"pairs", &GraphCheck::pairs}, Key{"rows", &GraphCheck::rows},
                    Key{"violations", &GraphCheck::violations}};
}
inline auto keys(Of<Diagnosis>) {
  return std::tuple{Key{"predictor", &Diagnosis::predictor}, Key{"flow", &Diagnosis::flow},
                    Key{"graph", &Diagnosis::graph}, Sparse{"bystander", &Diagnosis::bystander}};
}
inline auto keys(Of<Check>) {
  return std::tuple{Merged{&Check::about}, Key{"options", &Check::options}, Merged{&Check::diagnosis}};
}

inline auto keys(Of<Comparison>) {
  return std::tuple{Merged{&Comparison::about},
                    Key{"options", &Comparison::options},
                    Key{"explain_options", &Comparison::explain_options},
                    Key{"seconds", &Comparison::seconds},
                    Key{"skipped", &Comparison::skipped},
                    Key{"variables", &Comparison::variables},
                    Key{"sample", &Comparison::sample},
                    Key{"methods", &Comparison::methods}};
}

inline auto keys(Of<Convergence>) {
  return std::tuple{Key{"steps", &Convergence::steps}, Key{"ending", &Convergence::ending}};
}
inline auto keys(Of<MechanismSummary>) {
  return std::tuple{
      Key{"name", &MechanismSummary::variable}, Key{"law", &MechanismSummary::law},
      Merged{&MechanismSummary::convergence},   Key{"refits", &MechanismSummary::refits},
      Key{"waves", &MechanismSummary::waves},   Key{"thresholds", &MechanismSummary::thresholds},
      Key{"tables", &MechanismSummary::tables}, Key{"leftover", &MechanismSummary::leftover}};
}
inline auto keys(Of<ShiftedScore>) {
  return std::tuple{Key{"metric", &ShiftedScore::metric}, Key{"value", &ShiftedScore::value}};
}
inline auto keys(Of<Spread>) {
  return std::tuple{Key{"median", &Spread::median}, Key{"mean", &Spread::mean}, Key{"sd", &Spread::sd},
                    Key{"q05", &Spread::q05}, Key{"q95", &Spread::q95}};
}
inline auto keys(Of<ArmSummary>) {
  return std::tuple{Key{"validation", &ArmSummary::validation}, Key{"shifted", &ArmSummary::shifted},
                    Key{"failed", &ArmSummary::failed}};
}
inline auto keys(Of<TrialResults>) {
  return std::tuple{WarningKeys{&TrialResults::warnings}, Key{"trials", &TrialResults::count},
                    Key{"metric", &TrialResults::metric}, Key{"plain", &TrialResults::plain},
                    Key{"guided", &TrialResults::guided}};
}

}  // namespace icc
