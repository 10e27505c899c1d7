#pragma once

#include <map>
#include <string>

#include "icc/predictor/trials.hpp"
#include "icc/services/explain_rows.hpp"
#include "icc/services/review.hpp"
#include "report/charts.hpp"
#include "report/svg.hpp"

namespace icc {

/// By file name, less ".svg".
using Figures = std::map<std::string, Svg>;

Figures report_figures(const Review& review);
/// `render_page`, with those.
std::string page_with(const Figures& figures, const Review& review);

Svg gap_panel(const Gaps& gaps, Gap gap);
Svg gaps_figure(const std::vector<Gaps>& all);
Svg change_figure(const Diff& diff);
Svg waterfalls_figure(const ExplainedRows& rows);
Svg reasons_figure(const RowSummary& summary);
/// One for each number, steepest first.
std::vector<Svg> curve_panels(const std::vector<Move>& curves);

/// The spread of the scores, relevance by epoch, learning curves, and the line between the networks.
Figures trial_figures(const Trials& trials, const Names& inputs, const std::string& metric);

}  // namespace icc
