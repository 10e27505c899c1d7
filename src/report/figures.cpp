#include "report/figures.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "icc/model/blanks.hpp"
#include "icc/report/render.hpp"
#include "report/charts.hpp"
#include "report/graph_drawing.hpp"
#include "report/views.hpp"

namespace icc {
namespace {

constexpr Point page{760, 0};
constexpr size_t most = Review::most_in_figure;

std::string largest_of(size_t count) {
  return count > most ? std::format(" (the largest {} of {})", most, count) : "";
}

Svg shares_figure(const Explanation& explanation) {
  const std::vector<Share>& leading = explanation.shares.begin()->second.variables;
  const std::vector<Share> columns = shares_by_column(explanation.shares.begin()->second);
  std::vector<size_t> order;
  for (const size_t column : by_falling_share(columns)) {
    for (const auto& name : {columns[column].name, missing_name(columns[column].name)}) {
      const auto found = std::ranges::find(leading, name, &Share::name);
      if (found != leading.end()) order.push_back(found - leading.begin());
    }
  }
  order.resize(std::min(order.size(), most));
  Names labels;
  for (const size_t row : order) labels.push_back(leading[row].name);
  Names legend;
  std::vector<Series> series;
  for (const auto& [aggregate, result] : explanation.shares) {
    legend.push_back(name_of(aggregate));
    series.emplace_back();
    for (const size_t row : order) series.back().add(result.variables[row]);
  }
  const std::string axis = "share of the variance of " + explanation.about.output +
                           largest_of(leading.size()) +
                           (leading.front().range ? "; grey: its range over graphs" : "");
  return arrange({bar_chart({"", axis, page}, labels, series)}, 1, legend);
}

Svg graph_figure(const Review& review) {
  const IccResult& result = review.explanation.shares.at(Aggregate::shapley);
  const std::vector<Share>& features = result.variables;
  const Dag& graph = review.graph;
  std::map<std::string, double> shares;
  Names leading;
  for (const size_t i : by_falling_share(features)) {
    shares[features[i].name] = features[i].value;
    if (leading.size() < most) leading.push_back(features[i].name);
  }
  std::vector<Tier> tiers;
  Names rest = leading;
  for (const Share& block : result.blocks) {
    if (!is_tier(block, result)) continue;
    Tier& tier = tiers.emplace_back(std::format("{}: {}", block.name, fixed(block.value)));
    for (const auto& name : leading) {
      const Names& members = result[name].members;
      const auto is_it = [&](const auto& member) {
        return name == member || name == missing_name(member) || position_of(members, member);
      };
      if (std::ranges::any_of(block.members, is_it) && std::erase(rest, name) > 0)
        tier.members.push_back(name);
    }
  }
  if (!tiers.empty()) return draw_tiers(tiers, rest, shares);
  return draw_graph(features.size() > most ? graph.subgraph(graph.indices(leading)) : graph,
                    review.undirected, shares);
}

Svg effects_figure(std::vector<Move> moves, const std::string& output) {
  std::ranges::stable_sort(moves, std::greater{}, [](const Move& move) {
    return std::abs(move.direct.value) + std::fmax(0, std::abs(move.indirect.value));
  });
  Names labels;
  std::vector<Series> series(2);
  for (const Move& move : moves | std::views::take(most)) {
    labels.push_back(move_label(move) + class_label(move.class_name));
    series[0].add(move.direct);
    series[1].add(move.indirect);
  }
  const std::string axis = "change in " + output + largest_of(moves.size());
  return arrange({bar_chart({"", axis, page}, labels, series)}, 1, {"direct", "indirect"});
}

Svg columns_figure(const std::vector<ColumnFit>& columns) {
  std::vector<Svg> panels;
  for (const auto& [name, labels, densities, holds_dates] : columns) {
    const Frame frame{.title = name, .size = {252, 176}, .has_dates = holds_dates};
    const std::vector<Series> series{{to_vector(densities.real)}, {to_vector(densities.generated)}};
    const bool has_bars = std::ssize(labels) == densities.grid.numel();
    panels.push_back(has_bars ? bar_chart(frame, labels, series)
                              : line_chart(frame, to_vector(densities.grid), series));
  }
  return arrange(panels, 3, {"real", "generated"});
}

Svg components_figure(const Densities& densities) {
  const Frame frame{
      "Density on the first two principal components", "first component (the second is upwards)", {480, 380}};
  return arrange({contour_chart(frame, to_vector(densities.grid[0]), to_vector(densities.grid[1]),
                                {to_vector(densities.real), to_vector(densities.generated)})},
                 1, {"real", "generated"});
}

Names method_names(const Comparison& comparison) {
  Names names;
  for (const Rating& method : comparison.methods) names.push_back(method.ranking.method);
  return names;
}

Svg attributions_figure(const Comparison& comparison) {
  Names variables = comparison.variables;
  variables.resize(std::min(variables.size(), most));
  std::vector<Numbers> columns;
  for (const Rating& method : comparison.methods) {
    Numbers& column = columns.emplace_back();
    for (const auto& variable : variables) column.push_back(method.ranking.score(variable).value_or(NAN));
  }
  return heat_map(variables, method_names(comparison), columns);
}

Svg faithfulness_figure(const Comparison& comparison) {
  const auto panel = [&](const std::string& title, GapCurve Faithfulness::* curve) {
    std::vector<Series> series;
    for (const Rating& method : comparison.methods) {
      series.emplace_back();
      for (const RowMean& gap : (method.faithfulness.*curve).by_k) series.back().values.push_back(gap.value);
    }
    Numbers k(series.front().values.size());
    std::iota(k.begin(), k.end(), 1);
    return line_chart({title, "k"}, k, series);
  };
  return arrange({panel("PGI: noise on the top k inputs", &Faithfulness::pgi),
                  panel("PGU: noise on the rest", &Faithfulness::pgu)},
                 2, method_names(comparison));
}

Svg distances_figure(const FlowFit& fit) {
  Names labels;
  std::vector<Series> series(2);
  for (const Distance& column : fit.columns | std::views::take(most)) {
    labels.push_back(column.name);
    series[0].values.push_back(column.value);
    series[1].values.push_back(column.floor);
  }
  return arrange({bar_chart({"", "1-Wasserstein distance to the test rows", page}, labels, series)}, 1,
                 {"generated rows", "real rows"});
}

struct MainFigure {
  Svg operator()(const Fit& fit) const { return distances_figure(fit.diagnosis.flow.distances); }
  Svg operator()(const Check& check) const { return distances_figure(check.diagnosis.flow.distances); }
  Svg operator()(const Explanation& explanation) const { return shares_figure(explanation); }
  Svg operator()(const ExplainedRows& rows) const { return waterfalls_figure(rows); }
  Svg operator()(const Gaps& gaps) const { return gaps_figure({gaps}); }
  Svg operator()(const Diff& diff) const { return change_figure(diff); }
  Svg operator()(const Effects& effects) const {
    return effects_figure(effects.telling_moves(), effects.about.output);
  }
  Svg operator()(const Comparison& comparison) const { return attributions_figure(comparison); }
  Svg operator()(const Review& review) const { return shares_figure(review.explanation); }
  Svg operator()(const TrialResults& results) const {
    return trial_figures(results.trials, results.inputs, results.metric).at("accuracy");
  }
};

}  // namespace

std::string render_chart(const Result& result) { return std::visit(MainFigure{}, result).render(); }

Figures report_figures(const Review& review) {
  Figures figures{{"shares", shares_figure(review.explanation)},
                  {"graph", graph_figure(review)},
                  {"effects", effects_figure(review.shown_effects.telling_moves(), review.about.output)},
                  {"columns", columns_figure(review.columns)},
                  {"components", components_figure(review.components)}};
  if (const auto panels = curve_panels(review.shown_effects.curves); !panels.empty())
    figures.emplace("curves", arrange(panels, 3, {"total", "direct"}));
  if (review.comparison) {
    figures.emplace("attributions", attributions_figure(*review.comparison));
    figures.emplace("faithfulness", faithfulness_figure(*review.comparison));
  }
  if (!review.gaps.empty()) figures.emplace("gaps", gaps_figure(review.gaps));
  if (review.diff) figures.emplace("change", change_figure(*review.diff));
  if (review.row_summary) figures.emplace("reasons", reasons_figure(*review.row_summary));
  return figures;
}

}  // namespace icc
