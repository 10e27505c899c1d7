#pragma once

#include <map>
#include <string>

#include "icc/graph/dag.hpp"
#include "icc/io/json.hpp"
#include "icc/model/dataset.hpp"
#include "icc/predictor/trials.hpp"
#include "icc/report/svg.hpp"

namespace icc {

/// By file name, less ".svg".
using Figures = std::map<std::string, Svg>;

/// Of more variables than this, a figure shows those that matter most.
constexpr size_t most_in_figure = 40;

/// From the documents of explain, effects and compare.
Svg shares_figure(const Json& explanation);
Svg graph_figure(const Dag& graph, const Json& explanation);
Svg effects_figure(const Json& effects);
Svg attributions_figure(const Json& comparison);
Svg faithfulness_figure(const Json& comparison);

/// Real against generated rows, smoothed or counted so that no row shows. `generated` is laid out as `real`.
Svg columns_figure(const Dataset& real, const Tensor& generated, const Json& check);
Svg components_figure(const Dataset& real, const Tensor& generated);

/// The spread of the scores, relevance by epoch, learning curves, and the line between the networks.
Figures trial_figures(const Trials& trials, const Names& inputs, const std::string& metric);

}  // namespace icc
