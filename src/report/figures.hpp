#pragma once

#include <map>
#include <string>

#include "icc/predictor/trials.hpp"
#include "icc/services/review.hpp"
#include "report/svg.hpp"

namespace icc {

/// By file name, less ".svg".
using Figures = std::map<std::string, Svg>;

Figures report_figures(const Review& review);

/// The spread of the scores, relevance by epoch, learning curves, and the line between the networks.
Figures trial_figures(const Trials& trials, const Names& inputs, const std::string& metric);

}  // namespace icc
