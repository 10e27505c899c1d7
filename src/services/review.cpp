#include "icc/services/review.hpp"

#include <numeric>

#include "icc/model/blanks.hpp"
#include "services/diagnose.hpp"
#include "services/parameters.hpp"
#include "services/veil.hpp"

namespace icc {
namespace {

/// Enough rows to draw a density from.
constexpr int64_t drawn_rows = 5000;

/// A comparison holds the shares as they were when it ran.
bool has_same_shares(const Comparison& comparison, const Explanation& explanation) {
  return std::ranges::equal(explanation.rankings(), comparison.methods | std::views::take(2), {}, {},
                            &Rating::ranking);
}

Names rare_classes(const Run& run, const Names& classes) {
  if (classes.size() < 2 || !run.has_target()) return {};
  const Veil veil(
      run.outcome.class_indices(run.data.variable(run.outcome.name), run.data.column(run.outcome.name)));
  Names rare;
  for (double index = 0; const auto& name : classes) {
    if (!veil.is_common(index++)) rare.push_back(name);
  }
  return rare;
}

std::vector<Move> veiled_moves(const std::vector<Move>& moves, const Dataset& data) {
  std::vector<Move> shown;
  std::optional<Veil> veil;
  std::string veiled;
  for (Move move : moves) {
    if (std::exchange(veiled, move.feature) != move.feature || !veil) veil.emplace(data.column(move.feature));
    const Variable& variable = data.variable(move.feature);
    const auto stored = [&](const Value& value) {
      return variable.kind == Kind::number ? std::get<double>(value)
                                           : variable.parse(std::get<std::string>(value));
    };
    const double from = stored(move.from);
    const double to = stored(move.to);
    move.rounded = !veil->is_common(from) || !veil->is_common(to);
    if (move.rounded) {
      if (variable.is_category() || veil->stands_out(from) || veil->stands_out(to)) continue;
      move.rows.reset();
      move.from = variable.shown(veil->rounded(from, std::abs(to - from)));
      move.to = variable.shown(veil->rounded(to, std::abs(to - from)));
    }
    if (move.from != move.to) shown.push_back(move);
  }
  return shown;
}

std::vector<Gaps> veiled_gaps(std::vector<Gaps> all, const Run& run) {
  const Names rare = rare_classes(run, run.outcome.classes);
  for (Gaps& gaps : all) {
    std::erase_if(gaps.gaps, [&](const Gap& gap) {
      return std::min(gap.rows.from, gap.rows.to) < Review::crowd ||
             (gap.class_name && position_of(rare, *gap.class_name));
    });
  }
  std::erase_if(all, [](const Gaps& gaps) { return gaps.gaps.empty(); });
  return all;
}

/// The variables that fit worst, if they are too many to show.
Nodes shown_columns(const FlowFit& fit) {
  Nodes shown(fit.columns.size());
  std::iota(shown.begin(), shown.end(), 0);
  if (shown.size() <= Review::most_in_figure) return shown;
  std::ranges::stable_sort(shown, std::greater{},
                           [&](int64_t i) { return fit.columns[i].value - fit.columns[i].floor; });
  shown.resize(Review::most_in_figure);
  return shown;
}

void draw_distributions(Review& review, const Session& session) {
  constexpr size_t most_bars = 6;
  const Run& run = *session.run;
  const Dataset test = run.whole_split().test.slice(0, drawn_rows).select(run.graph().names()).to(at::kCPU);
  const Dataset real{test.variables, test.values.clone()};
  const Tensor generated =
      sample_rows(session.flows, drawn_rows, session.seed("figures"), run.device()).cpu();
  std::vector<ColumnFit> columns(real.variables.size());
  parallel_for(std::ssize(columns), session.context, [&](int64_t i) {
    const Variable& variable = real.variables[i];
    const Veil veil(seen(run.data.values[i]).slice(0, 0, 10 * drawn_rows));
    if (!variable.is_category()) {
      for (const Tensor& values : {real.values[i], generated[i]}) values.copy_(veil.blurred(values));
    }
    columns[i].name = variable.name;
    columns[i].holds_dates = variable.kind == Kind::date;
    if (!variable.is_category() && std::cmp_greater(veil.distinct_values(), most_bars)) {
      columns[i].densities = column_densities(real.values[i], generated[i]);
      return;
    }
    std::vector<double> values = veil.common_values();
    values.resize(std::min(values.size(), most_bars));
    std::ranges::sort(values);
    for (const double value : values) columns[i].labels.push_back(variable.spell(value));
    columns[i].densities = level_frequencies(at::tensor(values, at::kDouble), real.values[i], generated[i]);
  });
  for (const int64_t i : shown_columns(review.check.diagnosis.flow.distances))
    review.columns.push_back(columns[i]);
  review.components = principal_densities(real, generated);
}

}  // namespace

Review review(const Run& run, const Focus& focus, const Context& context, const Findings& known) {
  Review result;
  result.check = known.check ? *known.check : check(run, {.focus = focus}, context);
  Run checked = run;
  if (!known.check) heed(checked, result.check);
  result.explanation = known.explanation ? *known.explanation : explain(checked, {.focus = focus}, context);
  result.effects = known.effects ? *known.effects : effects(checked, {.focus = focus}, context);
  if (known.comparison && has_same_shares(*known.comparison, result.explanation))
    result.comparison = known.comparison;
  if (!result.comparison && !run.model->reads_outcome())
    result.comparison = compare(checked, {.focus = focus}, context, result.explanation);
  result.gaps = veiled_gaps(known.gaps, run);
  result.diff = known.diff;
  if (known.row_summary && known.row_summary->rows >= Review::crowd) result.row_summary = known.row_summary;

  const Session session(checked, focus, context);
  result.about = session.about;
  result.subject = session.output.in_words();
  result.rows = run.data.rows();
  for (const About* part : {&result.explanation.about, &result.effects.about})
    adopt_warnings(result.about, *part);
  if (result.comparison) adopt_warnings(result.about, result.comparison->about);
  Effects& shown = result.shown_effects = result.effects;
  shown.moves = veiled_moves(shown.moves, run.data);
  for (Move& move : shown.widest) move.rows.reset();
  result.shown_diagnosis = result.check.diagnosis;
  for (const auto& rare : rare_classes(run, session.output.classes())) {
    for (auto* moves : {&shown.moves, &shown.curves, &shown.widest})
      std::erase_if(*moves, [&](const Move& move) { return move.class_name == rare; });
    std::erase_if(result.shown_diagnosis.flow.prediction,
                  [&](const OutputMoments& it) { return it.output == rare; });
  }
  draw_distributions(result, session);
  Groups merged = run.merged_variables();
  for (auto& [name, members] : merged) members.push_back(name);
  result.graph = contracted(run.graph(), merged);
  result.undirected = run.doubtful_edges(run.graph(), false);
  result.config = run.config;
  result.hashes = run.hashes;
  return result;
}

}  // namespace icc
