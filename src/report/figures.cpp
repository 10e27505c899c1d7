#include "icc/report/figures.hpp"

#include <algorithm>
#include <numeric>

#include "icc/diagnostics/density.hpp"
#include "icc/report/charts.hpp"
#include "icc/report/graph_drawing.hpp"
#include "icc/report/views.hpp"

namespace icc {
namespace {

constexpr Point page{760, 0};

void append(Series& series, const Json& estimate, const std::string& key) {
  series.values.push_back(estimate[key]);
  series.low.push_back(estimate["low"]);
  series.high.push_back(estimate["high"]);
}

std::string largest_of(size_t count) {
  return count > most_in_figure ? std::format(" (the largest {} of {})", most_in_figure, count) : "";
}

Svg column_panel(const Variable& variable, const Tensor& real, const Tensor& generated) {
  constexpr int64_t most_bars = 6;
  const Frame frame{.title = variable.name, .size = {252, 176}};
  const auto [distinct, unused, counts] =
      at::_unique2(real, /*sorted=*/true, /*return_inverse=*/false, /*return_counts=*/true);
  if (!variable.is_category() && distinct.numel() > most_bars) {
    const Densities densities = column_densities(real, generated);
    return line_chart(frame, to_vector(densities.grid),
                      {{to_vector(densities.real)}, {to_vector(densities.generated)}});
  }
  const Tensor commonest = distinct.index_select(
      0, counts.argsort(/*stable=*/true, 0, /*descending=*/true).slice(0, 0, most_bars).msort());
  const Densities frequencies = level_frequencies(commonest, real, generated);
  Names labels;
  for (const double value : to_vector(commonest)) labels.push_back(variable.spell(value));
  return bar_chart(frame, labels, {{to_vector(frequencies.real)}, {to_vector(frequencies.generated)}});
}

}  // namespace

Svg shares_figure(const Json& explanation) {
  const Names aggregates = aggregates_in(explanation);
  const Json& leading = explanation[aggregates.front()]["features"];
  Names labels;
  std::vector<Series> series(aggregates.size());
  for (const auto order = by_falling_share(leading);
       const size_t row : order | std::views::take(most_in_figure)) {
    labels.push_back(leading[row]["name"]);
    for (size_t i = 0; i < aggregates.size(); ++i)
      append(series[i], explanation[aggregates[i]]["features"][row], "share");
  }
  const std::string axis =
      "share of the variance of " + explanation["output"].get<std::string>() + largest_of(leading.size());
  return arrange({bar_chart({"", axis, page}, labels, series)}, 1, aggregates);
}

Svg effects_figure(const Json& effects) {
  std::vector<Json> largest = effects["effects"];
  std::ranges::stable_sort(largest, std::greater{}, [](const Json& effect) {
    return std::abs(effect["direct"]["value"].get<double>()) +
           std::abs(effect["indirect"]["value"].get<double>());
  });
  Names labels;
  std::vector<Series> series(2);
  for (const Json& effect : largest | std::views::take(most_in_figure)) {
    // A number has one contrast, which the table spells out; here its digits would crowd out the name.
    labels.push_back(
        (effect["to"].is_number() ? effect["feature"].get<std::string>() : contrast_label(effect)) +
        (effect.contains("class") ? " [" + effect["class"].get<std::string>() + "]" : ""));
    append(series[0], effect["direct"], "value");
    append(series[1], effect["indirect"], "value");
  }
  const std::string axis = "change in " + effects["output"].get<std::string>() + largest_of(largest.size());
  return arrange({bar_chart({"", axis, page}, labels, series)}, 1, {"direct", "indirect"});
}

Svg attributions_figure(const Json& comparison) {
  Names variables = comparison["variables"];
  variables.resize(std::min(variables.size(), most_in_figure));
  Names methods;
  std::vector<Numbers> columns;
  for (const auto& method : comparison["methods"]) {
    methods.push_back(method["name"]);
    Numbers& column = columns.emplace_back();
    for (const auto& variable : variables) column.push_back(method["scores"].value(variable, std::nan("")));
  }
  return heat_map(variables, methods, columns);
}

Svg faithfulness_figure(const Json& comparison) {
  Names methods;
  std::vector<Series> pgi;
  std::vector<Series> pgu;
  for (const auto& method : comparison["methods"]) {
    methods.push_back(method["name"]);
    pgi.push_back({method["pgi"]});
    pgu.push_back({method["pgu"]});
  }
  Numbers k(pgi.front().values.size());
  std::iota(k.begin(), k.end(), 1);
  return arrange({line_chart({"PGI: noise on the top k inputs", "k"}, k, pgi),
                  line_chart({"PGU: noise on the rest", "k"}, k, pgu)},
                 2, methods);
}

Svg graph_figure(const Dag& graph, const Json& explanation) {
  const Json& features = explanation["shapley"]["features"];
  std::map<std::string, double> shares;
  Names leading;
  for (const size_t i : by_falling_share(features)) {
    shares[features[i]["name"]] = features[i]["share"];
    if (leading.size() < most_in_figure) leading.push_back(features[i]["name"]);
  }
  return draw_graph(features.size() > most_in_figure ? graph.subgraph(graph.indices(leading)) : graph,
                    shares);
}

Svg columns_figure(const Dataset& real, const Tensor& generated, const Json& check) {
  const Json& distances = check["flow"]["columns"];
  const auto excess = [&](int64_t i) {
    return distances[i]["distance"].get<double>() - distances[i]["floor"].get<double>();
  };
  Nodes shown(real.variables.size());
  std::iota(shown.begin(), shown.end(), 0);
  if (shown.size() > most_in_figure) std::ranges::stable_sort(shown, std::greater{}, excess);
  std::vector<Svg> panels;
  for (const int64_t i : shown | std::views::take(most_in_figure))
    panels.push_back(column_panel(real.variables[i], real.values[i], generated[i]));
  return arrange(panels, 3, {"real", "generated"});
}

Svg components_figure(const Dataset& real, const Tensor& generated) {
  const Densities densities = principal_densities(real, generated);
  const Frame frame{
      "Density on the first two principal components", "first component (the second is upwards)", {480, 380}};
  return arrange({contour_chart(frame, to_vector(densities.grid[0]), to_vector(densities.grid[1]),
                                {to_vector(densities.real), to_vector(densities.generated)})},
                 1, {"real", "generated"});
}

}  // namespace icc
