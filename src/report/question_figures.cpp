#include <algorithm>
#include <format>
#include <ranges>

#include "report/figures.hpp"
#include "report/views.hpp"

namespace icc {
namespace {

/// Narrow enough to be read on a telephone.
constexpr Point panel{380, 0};

Svg parts_panel(const std::string& title, const About& about, const std::vector<NamedEstimate>& parts) {
  Names labels;
  Series series;
  for (const NamedEstimate& part : parts) {
    labels.push_back(part.name);
    series.add(part);
  }
  return bar_chart({title, about.output, panel}, labels, {series});
}

Svg waterfall_of(const ExplainedRows& rows, int64_t row) {
  const auto& [aggregate, result] = *rows.contributions.begin();
  // Of several classes, the one that the row is given.
  const auto output = result.predictions.select(1, row).argmax().item<int64_t>();
  const auto mean = result.mean[output].item<double>();
  double rest = result.predictions[output][row].item<double>() - mean;
  Names labels;
  Numbers steps;
  for (const Reason& reason : rows.reasons(aggregate, output, row, rows.options.top)) {
    labels.push_back(reason_label(reason));
    rest -= steps.emplace_back(reason.value);
  }
  if (const size_t others = result.players.size() - steps.size(); others > 0) {
    labels.push_back(others == 1 ? "one other" : std::format("{} others", others));
    steps.push_back(rest);
  }
  const std::string title = std::format("{} {}", rows.ids.empty() ? "Row" : rows.options.id, rows.label(row));
  return waterfall(
      {title, rows.about.output + (rows.classes.size() > 1 ? ": " + rows.classes[output] : ""), panel},
      labels, mean, steps);
}

}  // namespace

Svg gap_panel(const Gaps& gaps, Gap gap) {
  constexpr size_t most_mediators = 4;
  gap.via.resize(std::min(gap.via.size(), most_mediators));
  return parts_panel(groups_label(gaps, gap), gaps.about, parts_of(gap));
}

Svg gaps_figure(const std::vector<Gaps>& all) {
  std::vector<Svg> panels;
  for (const Gaps& gaps : all) {
    for (const Gap& gap : gaps.gaps | std::views::take(12)) panels.push_back(gap_panel(gaps, gap));
  }
  return arrange(panels, 2);
}

Svg change_figure(const Diff& diff) {
  std::vector<NamedEstimate> parts = parts_of(diff);
  parts.resize(std::min<size_t>(parts.size(), 8));
  return parts_panel("The change, and its parts", diff.about, parts);
}

Svg waterfalls_figure(const ExplainedRows& rows) {
  std::vector<Svg> panels;
  for (const int64_t row : rows.drawn) panels.push_back(waterfall_of(rows, row));
  return arrange(panels, 2);
}

Svg reasons_figure(const RowSummary& summary) {
  Names labels;
  Series sizes;
  for (const auto& [name, size] : summary.sizes.scores | std::views::take(12)) {
    labels.push_back(name);
    sizes.values.push_back(size);
  }
  return bar_chart({"Mean size of each contribution", summary.about.output, panel}, labels, {sizes});
}

std::vector<Svg> curve_panels(const std::vector<Move>& curves) {
  std::map<std::string, std::vector<Move>> by_title;
  for (const Move& move : curves) by_title[move.feature + class_label(move.class_name)].push_back(move);
  std::vector<std::pair<double, Svg>> panels;
  // One scale for all, or a curve that is flat would look as steep as any.
  Numbers extent;
  for (const Move& move : curves)
    extent.insert(extent.end(), {move.total.low, move.total.high, move.direct.value});
  for (const auto& [title, moves] : by_title) {
    const bool has_dates = std::holds_alternative<std::string>(moves.front().to);
    Numbers x;
    std::vector<Series> series(2);
    double size = 0;
    for (const Move& move : moves) {
      x.push_back(has_dates ? Variable{"", Kind::date}.parse(std::get<std::string>(move.to))
                            : std::get<double>(move.to));
      series[0].add(move.total);
      series[1].values.push_back(move.direct.value);
      size = std::fmax(size, std::fmax(std::abs(move.total.value), std::abs(move.direct.value)));
    }
    const Frame frame{title, "effect, against " + text_of(moves.front().from), {252, 180}, has_dates, extent};
    panels.emplace_back(size, line_chart(frame, x, series));
  }
  std::ranges::stable_sort(panels, std::greater{}, &std::pair<double, Svg>::first);
  const auto largest = panels | std::views::take(Review::most_in_figure) | std::views::values;
  return {largest.begin(), largest.end()};
}

}  // namespace icc
