#include "report/charts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "core/dates.hpp"
#include "report/cells.hpp"
#include "report/sheet.hpp"

namespace icc {
namespace {

constexpr double widest_label = 250;

/// Maps data to pixels.
struct Axis {
  Axis(Numbers covered, double from_pixel, double to_pixel) : start(from_pixel), end(to_pixel) {
    std::erase_if(covered, [](double value) { return !std::isfinite(value); });
    if (!covered.empty())
      std::tie(low, high) = std::pair(std::ranges::min(covered), std::ranges::max(covered));
    is_whole = std::ranges::all_of(covered, [](double value) { return value == std::floor(value); });
    if (high <= low) high = low + std::max(1.0, std::abs(low) / 10);
  }

  double operator()(double value) const {
    return std::lerp(start, end, (std::clamp(value, low, high) - low) / (high - low));
  }

  /// Round numbers at least `spacing` pixels apart.
  [[nodiscard]] Numbers ticks(double spacing) const {
    const double least = std::max((high - low) * spacing / std::abs(end - start), is_whole ? 1.0 : 0.0);
    double step = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {2.0, 2.5, 2.0}) step *= step < least ? factor : 1;
    Numbers values;
    const double first = std::ceil(low / step);
    for (int i = 0; i < 50 && (first + i) * step <= high + (step * 1e-9); ++i)
      values.push_back(((first + i) * step) + 0.0);
    return values;
  }

  double low = 0;
  double high = 0;
  bool is_whole;
  double start;
  double end;
};

std::string tick_label(double value) { return std::format("{:.6g}", value); }

Numbers extent_of(const std::vector<Series>& series) {
  Numbers all;
  for (const auto& [values, low, high, least, greatest] : series) {
    for (const Numbers* part : {&values, &low, &high, &least, &greatest})
      all.insert(all.end(), part->begin(), part->end());
  }
  return all;
}

double label_room(const Names& labels, double most) {
  double room = 0;
  for (const auto& label : labels) room = std::max(room, text_width(label));
  return std::min(room, most);
}

void draw_x_axis(Svg& svg, const Frame& frame, const Axis& x, double top, double bottom) {
  svg.text({svg.width() / 2, 12}, frame.title, {.anchor = "middle", .bold = true}, svg.width() - 12);
  const double widest =
      std::max(text_width(std::format("{:.2g}", x.low), 10), text_width(std::format("{:.2g}", x.high), 10));
  for (const double tick : x.ticks(frame.has_dates ? 75 : widest + 20)) {
    svg.line({{x(tick), top}, {x(tick), bottom}}, {"#e4e4e4"});
    svg.text({x(tick), bottom + 11}, frame.has_dates ? spell_moment({tick}) : tick_label(tick),
             {.anchor = "middle", .size = 10});
  }
  svg.text({(x.start + x.end) / 2, bottom + 27}, frame.x_label, {.anchor = "middle", .size = 11},
           x.end - x.start);
}

/// An empty plot with both axes drawn.
struct Plot {
  Plot(const Frame& frame, const Numbers& xs, const Numbers& ys)
      : svg(frame.size.x, frame.size.y),
        x(xs, 52, frame.size.x - 18),
        y(ys, frame.size.y - (frame.x_label.empty() ? 26 : 40), 28) {
    draw_x_axis(svg, frame, x, y.end, y.start);
    for (const double tick : y.ticks(18)) {
      svg.line({{x.start, y(tick)}, {x.end, y(tick)}}, {"#e4e4e4"});
      svg.text({x.start - 5, y(tick)}, tick_label(tick), {.anchor = "end", .size = 10});
    }
    svg.rectangle({x.start, y.end}, {x.end - x.start, y.start - y.end}, "none", "#999");
  }

  [[nodiscard]] Points pixels(const Numbers& xs, const Numbers& ys) const {
    Points points;
    for (size_t i = 0; i < ys.size(); ++i) {
      if (std::isfinite(ys[i])) points.push_back({x(xs[i]), y(ys[i])});
    }
    return points;
  }

  Svg svg;
  Axis x;
  Axis y;
};

/// Marching squares: where the level crosses each cell's sides.
Points level_line(const Plot& plot, const Numbers& x, const Numbers& y, const Numbers& surface,
                  double level) {
  Points ends;
  for (size_t i = 0; i + 1 < x.size(); ++i) {
    for (size_t j = 0; j + 1 < y.size(); ++j) {
      const std::array<std::pair<size_t, size_t>, 5> corners{
          {{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}, {i, j}}};
      for (size_t side = 0; side < 4; ++side) {
        const auto [i0, j0] = corners.at(side);
        const auto [i1, j1] = corners.at(side + 1);
        const double from = surface[(i0 * y.size()) + j0] - level;
        const double to = surface[(i1 * y.size()) + j1] - level;
        if ((from < 0) == (to < 0)) continue;
        ends.push_back({plot.x(std::lerp(x[i0], x[i1], from / (from - to))),
                        plot.y(std::lerp(y[j0], y[j1], from / (from - to)))});
      }
    }
  }
  return ends;
}

}  // namespace

void Series::add(const Estimate& estimate) {
  values.push_back(estimate.value);
  low.push_back(estimate.low);
  high.push_back(estimate.high);
  least.push_back(estimate.range.value_or(Range{NAN, NAN}).low);
  greatest.push_back(estimate.range.value_or(Range{NAN, NAN}).high);
}

Svg line_chart(const Frame& frame, const Numbers& x, const std::vector<Series>& series) {
  Numbers ys = extent_of(series);
  ys.insert(ys.end(), frame.y_extent.begin(), frame.y_extent.end());
  const Axis tight(ys, 0, 1);
  const double margin = (tight.high - tight.low) / 25;
  ys.insert(ys.end(), {tight.low - margin, tight.high + margin});
  Plot plot(frame, x, ys);
  for (size_t i = 0; i < series.size(); ++i) {
    Points band = plot.pixels(x, series[i].low);
    const Points upper = plot.pixels(x, series[i].high);
    band.insert(band.end(), upper.rbegin(), upper.rend());
    if (!band.empty()) plot.svg.polygon(band, series_stroke(i).colour, 0.2);
    plot.svg.line(plot.pixels(x, series[i].values), series_stroke(i));
  }
  return plot.svg;
}

Svg contour_chart(const Frame& frame, const Numbers& x, const Numbers& y,
                  const std::vector<Numbers>& surfaces) {
  Plot plot(frame, x, y);
  const double peak = std::ranges::max(surfaces.front());
  for (size_t i = 0; i < surfaces.size(); ++i) {
    for (const double fraction : {0.05, 0.2, 0.45, 0.75})
      plot.svg.segments(level_line(plot, x, y, surfaces[i], fraction * peak), {series_stroke(i).colour, 1.3});
  }
  return plot.svg;
}

Svg bar_chart(const Frame& frame, const Names& labels, const std::vector<Series>& series) {
  constexpr double thickness = 9;
  const double pitch = (thickness * static_cast<double>(series.size())) + 7;
  const double top = frame.title.empty() ? 4 : 28;
  const double bottom = top + (pitch * static_cast<double>(labels.size()));
  const double room = label_room(labels, std::min(widest_label, frame.size.x * 0.4));
  Svg svg(frame.size.x, bottom + (frame.x_label.empty() ? 26 : 40));
  Numbers extent = extent_of(series);
  extent.push_back(0);
  const Axis x(extent, room + 14, frame.size.x - 18);
  draw_x_axis(svg, frame, x, top, bottom);
  for (size_t row = 0; row < labels.size(); ++row) {
    double y = top + (pitch * static_cast<double>(row)) + 3.5;
    svg.text({room + 6, y - 3.5 + (pitch / 2)}, labels[row], {.anchor = "end"}, room);
    for (size_t i = 0; i < series.size(); ++i, y += thickness) {
      const auto& [values, low, high, least, greatest] = series[i];
      if (std::isnan(values[row])) continue;
      svg.rectangle({x(0), y}, {x(values[row]) - x(0), thickness - 1}, series_stroke(i).colour);
      if (!least.empty() && !std::isnan(least[row])) {
        const Point start{x(least[row]), y - 1};
        const Point end{x(greatest[row]), y + thickness};
        svg.polygon({start, {end.x, start.y}, end, {start.x, end.y}}, "#444", 0.25);
      }
      if (low.empty()) continue;
      const double left = x(low[row]);
      const double right = x(high[row]);
      svg.segments(
          {{left, y + 4}, {right, y + 4}, {left, y + 1}, {left, y + 7}, {right, y + 1}, {right, y + 7}}, {});
    }
  }
  svg.line({{x(0), top}, {x(0), bottom}}, {"#666"});
  return svg;
}

Svg waterfall(const Frame& frame, Names labels, double start, const Numbers& steps) {
  constexpr double pitch = 20;
  constexpr double top = 28;
  Numbers levels{start};
  for (const double step : steps) levels.push_back(levels.back() + step);
  labels.insert(labels.begin(), "mean");
  labels.emplace_back("prediction");
  const double bottom = top + (pitch * static_cast<double>(labels.size()));
  const double room = label_room(labels, frame.size.x * 0.42);
  Svg svg(frame.size.x, bottom + 44);
  const Axis x(levels, room + 18, frame.size.x - 58);
  draw_x_axis(svg, frame, x, top, bottom);
  const int decimals = decimals_for(x.high - x.low);
  for (size_t row = 0; row < labels.size(); ++row) {
    const double y = top + (pitch * (static_cast<double>(row) + 0.5));
    const double from = levels[std::max<size_t>(row, 1) - 1];
    const double to = levels[std::min(row, steps.size())];
    const bool is_step = row > 0 && row <= steps.size();
    svg.text({room + 6, y}, labels[row], {.anchor = "end", .bold = !is_step}, room + 6);
    svg.line({{x(to), y - 6}, {x(to), y + (row > steps.size() ? 6 : pitch - 6)}},
             {"#222", is_step ? 0.7 : 2});
    if (is_step)
      svg.rectangle({x(from), y - 6}, {x(to) - x(from), 12}, series_stroke(to > from ? 1 : 0).colour);
    svg.text({svg.width() - 6, y},
             (is_step && to > from ? "+" : "") + fixed(is_step ? to - from : to, decimals),
             {.anchor = "end", .size = 11, .bold = !is_step});
  }
  return svg;
}

Svg heat_map(const Names& row_labels, const Names& column_labels, const std::vector<Numbers>& columns) {
  const Point cell{58, 20};
  const Point origin{label_room(row_labels, 190) + 12, 34};
  const auto corner = [&](size_t column, size_t row) {
    return Point{origin.x + (cell.x * static_cast<double>(column)),
                 origin.y + (cell.y * static_cast<double>(row))};
  };
  const Point extent = corner(columns.size(), row_labels.size());
  Svg svg(extent.x + 4, extent.y + 4);
  double largest = 1e-9;
  for (const auto& column : columns) largest = std::max(largest, Axis(column, 0, 1).high);
  for (size_t row = 0; row < row_labels.size(); ++row)
    svg.text({origin.x - 6, corner(0, row).y + (cell.y / 2)}, row_labels[row], {.anchor = "end"},
             origin.x - 12);
  for (size_t column = 0; column < columns.size(); ++column) {
    const double centre = corner(column, 0).x + (cell.x / 2);
    double y = origin.y - 9;
    for (const Names words = split(column_labels[column], '-');
         const auto& word : words | std::views::reverse) {
      svg.text({centre, std::exchange(y, y - 12)}, word, {.anchor = "middle", .size = 9.5});
    }
    for (size_t row = 0; row < row_labels.size(); ++row) {
      const double value = columns[column][row];
      if (std::isnan(value)) continue;
      svg.rectangle(corner(column, row), cell, shade(value / largest), "#ddd");
      svg.text({centre, corner(column, row).y + (cell.y / 2)}, fixed(value),
               {.anchor = "middle", .size = 11, .colour = ink_on_shade(value / largest)});
    }
  }
  return svg;
}

}  // namespace icc
