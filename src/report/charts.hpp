#pragma once

#include <string>
#include <vector>

#include "icc/core/text.hpp"
#include "icc/model/estimate.hpp"
#include "report/svg.hpp"

namespace icc {

using Numbers = std::vector<double>;

/// Values, and perhaps an interval round each. Series take their colours by position.
struct Series {
  Numbers values;
  Numbers low{};
  Numbers high{};
  Numbers least{};  ///< For bars: a range, drawn as a grey band over each.
  Numbers greatest{};

  void add(const Estimate& estimate);
};

struct Frame {
  std::string title;
  std::string x_label{};
  Point size{380, 260};
  bool has_dates = false;  ///< Whether x counts days since 1970 began.
  Numbers y_extent{};      ///< Values that the y axis must cover, besides the series.
};

/// Each series against `x`, with its interval as a band.
Svg line_chart(const Frame& frame, const Numbers& x, const std::vector<Series>& series);
/// Level lines of each surface, which is given row by row with a row for each x.
Svg contour_chart(const Frame& frame, const Numbers& x, const Numbers& y,
                  const std::vector<Numbers>& surfaces);
/// A row of horizontal bars for each label, with intervals as whiskers. Its height follows from the rows.
Svg bar_chart(const Frame& frame, const Names& labels, const std::vector<Series>& series);
/// A bar for each of the `steps`, from where the last one ended, between marks for `start` and for the end.
Svg waterfall(const Frame& frame, Names labels, double start, const Numbers& steps);
/// Shaded cells, with `columns[c][r]` from 0 to 1, or NaN for none.
Svg heat_map(const Names& row_labels, const Names& column_labels, const std::vector<Numbers>& columns);

}  // namespace icc
