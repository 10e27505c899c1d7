#pragma once

#include <map>
#include <string>

#include "icc/graph/dag.hpp"
#include "report/svg.hpp"

namespace icc {

/// The graph in layers, causes on the left, with each node shaded by its share if it has one.
Svg draw_graph(const Dag& graph, const std::vector<Edge>& undirected,
               const std::map<std::string, double>& shares);

struct Tier {
  std::string title;
  Names members{};
};

/// A box for each tier, causes on top, and one for the `rest` if there are any. The edges differ from order
/// to order.
Svg draw_tiers(std::vector<Tier> tiers, const Names& rest, const std::map<std::string, double>& shares);

}  // namespace icc
