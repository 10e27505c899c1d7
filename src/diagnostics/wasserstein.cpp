#include "diagnostics/wasserstein.hpp"

#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>

#include "tensor/distinct.hpp"

namespace icc {
namespace {

/// The distinct rows, and how many times each occurs.
std::pair<Tensor, std::vector<int64_t>> piles(const Tensor& values) {
  const auto [representatives, kinds] = distinct_rows(values);
  return {take_rows(values, representatives), to_vector<int64_t>(kinds.bincount())};
}

}  // namespace

double joint_wasserstein(const Variables& variables, const Tensor& first, const Tensor& second) {
  const auto [sources, supplies] = piles(first.cpu());
  const auto [sinks, demands] = piles(second.cpu());
  const auto source_count = static_cast<int>(supplies.size());
  const auto sink_count = static_cast<int>(demands.size());
  Tensor costs = at::zeros({source_count, sink_count}, at::kDouble);
  for (int64_t i = 0; i < std::ssize(variables); ++i) {
    const Tensor gaps = (sources[i].unsqueeze(1) - sinks[i]).abs_();
    costs += variables[i].lacks_order() ? gaps.sign_() : gaps;
  }
  const double unit = costs.max().item<double>() / 1e9;  // The simplex needs whole costs.
  if (unit == 0) return 0;
  const auto whole_costs = to_vector<int64_t>(costs.div_(unit).round_());

  std::vector<std::pair<int, int>> arcs;
  arcs.reserve(whole_costs.size());
  for (int source = 0; source < source_count; ++source) {
    for (int sink = 0; sink < sink_count; ++sink) arcs.emplace_back(source, source_count + sink);
  }
  using Graph = lemon::StaticDigraph;
  Graph graph;
  graph.build(source_count + sink_count, arcs.begin(), arcs.end());
  Graph::ArcMap<int64_t> cost(graph);
  for (int arc = 0; arc < graph.arcNum(); ++arc) cost[Graph::arc(arc)] = whole_costs[arc];
  Graph::NodeMap<int64_t> supply(graph);
  for (int node = 0; node < graph.nodeNum(); ++node)
    supply[Graph::node(node)] = node < source_count ? supplies[node] : -demands[node - source_count];

  lemon::NetworkSimplex<Graph, int64_t> simplex(graph);
  TORCH_CHECK(simplex.costMap(cost).supplyMap(supply).run() == simplex.OPTIMAL,
              "the two sets of rows differ in length");
  return simplex.totalCost<double>() * unit / static_cast<double>(first.size(1));
}

double column_wasserstein(const Variable& variable, const Tensor& first, const Tensor& second) {
  if (!variable.lacks_order()) return (first.msort() - second.msort()).abs().mean().item<double>();
  const auto counts = [&](const Tensor& column) {
    return column.to(at::kLong).bincount({}, std::ssize(variable.levels));
  };
  return (counts(first) - counts(second)).abs().sum().item<double>() / 2 / static_cast<double>(first.numel());
}

}  // namespace icc
