#pragma once

#include <string>
#include <vector>

#include "icc/core/text.hpp"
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
};

struct Frame {
  std::string title;
  std::string x_label{};
  Point size{380, 260};
  bool has_dates = false;  ///< Whether x counts days since 1970 began.
};

/// Each series against `x`, with its interval as a band.
Svg line_chart(const Frame& frame, const Numbers& x, const std::vector<Series>& series);
/// Level lines of each surface, which is given row by row with a row for each x.
Svg contour_chart(const Frame& frame, const Numbers& x, const Numbers& y,
                  const std::vector<Numbers>& surfaces);
/// A row of horizontal bars for each label, with intervals as whiskers. Its height follows from the rows.
Svg bar_chart(const Frame& frame, const Names& labels, const std::vector<Series>& series);
/// Shaded cells, with `columns[c][r]` from 0 to 1, or NaN for none.
Svg heat_map(const Names& row_labels, const Names& column_labels, const std::vector<Numbers>& columns);

}  // namespace icc
