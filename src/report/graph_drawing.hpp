#pragma once

#include <map>
#include <string>

#include "icc/graph/dag.hpp"
#include "report/svg.hpp"

namespace icc {

/// The graph in layers, causes on the left, with each node shaded by its share if it has one.
Svg draw_graph(const Dag& graph, const std::map<std::string, double>& shares);

}  // namespace icc
