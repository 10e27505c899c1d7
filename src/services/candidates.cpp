#include "services/candidates.hpp"

#include <algorithm>

#include "diagnostics/completion.hpp"
#include "icc/diagnostics/graph_check.hpp"
#include "icc/model/blanks.hpp"

namespace icc {
namespace {

constexpr int64_t most_graphs = 16;
constexpr int64_t most_mended_graphs = 8;

std::vector<Candidate> tallied(const std::vector<Dag>& graphs, double total) {
  std::vector<Candidate> candidates;
  for (const Dag& graph : graphs) {
    auto same = std::ranges::find(candidates, graph, &Candidate::graph);
    if (same == candidates.end()) same = candidates.insert(same, {graph, 0});
    same->weight += total / static_cast<double>(graphs.size());
  }
  return candidates;
}

std::vector<Dag> from_tiers(const Sketch& sketch, const PartialOrder& precedence, const Dataset& data,
                            const Context& context) {
  Completion completion(sketch.graph, sketch.blocks, data, sketch.bystander(), context);
  const auto under = [&](const Names& order) {
    std::vector<Edge> edges = completion.under(order).edges();
    for (const Edge& link : sketch.undirected)
      edges.push_back(position_of(order, link.cause) < position_of(order, link.effect)
                          ? link
                          : Edge{link.effect, link.cause});
    return with_blocks(sketch.graph.names(), edges, sketch.blocks);
  };
  const std::vector<Names> orders = precedence.orders(under(precedence.order()).edges(), most_graphs);
  std::vector<Dag> graphs;
  for (const Names& order : orders) {
    graphs.push_back(under(order));
    context.report(static_cast<double>(graphs.size()) / static_cast<double>(orders.size()));
  }
  return graphs;
}

/// A discovery tool's undirected edges hide no collider, but a person's may. So the data get the last word.
std::vector<Dag> from_undirected(const Sketch& sketch, const PartialOrder& precedence, const Dataset& data,
                                 const Context& context) {
  const auto directed = [&](bool any_collider, int64_t most) {
    std::vector<Dag> graphs =
        extremes_of(orientations(sketch.graph, sketch.undirected, precedence, any_collider), most);
    for (Dag& graph : graphs) graph = with_blocks(graph.names(), graph.edges(), sketch.blocks);
    return graphs;
  };
  const auto faults = [&](const Dag& graph) {
    return check_graph(graph, data, {.most_rows = 5000, .level = 0.001}, context).violations.size();
  };
  std::vector<Dag> best = directed(false, most_graphs);
  size_t fewest = faults(best.front());
  const size_t usual = fewest;
  for (const Dag& graph : usual == 0 ? std::vector<Dag>{} : directed(true, 2 * most_graphs)) {
    const size_t own = faults(graph);
    if (own < fewest) best.clear();
    fewest = std::min(fewest, own);
    if (own == fewest && own < usual) best.push_back(graph);
  }
  return extremes_of(best, most_graphs);
}

}  // namespace

std::vector<Candidate> candidates_for(const Sketch& sketch, const Dataset& data, const Context& context) {
  if (sketch.tiers.empty() && sketch.undirected.empty()) return {{sketch.graph}};
  context.begin("Finding the graphs that are possible");
  const PartialOrder precedence(sketch.graph, sketch.tiers, sketch.blocks);
  const Dataset whole = patched(data.slice(0, 10'000));
  return tallied(sketch.tiers.empty() ? from_undirected(sketch, precedence, whole, context)
                                      : from_tiers(sketch, precedence, whole, context),
                 1);
}

std::vector<Candidate> mended(const Dag& graph, const Groups& blocks, const Dataset& data,
                              const std::string& bystander, const Context& context) {
  const PartialOrder precedence(graph, {}, blocks);
  Completion completion(graph, blocks, data, bystander, context);
  std::vector<Dag> graphs{completion.under(precedence.order())};
  if (graphs.front() == graph) return {};
  for (const Names& order : precedence.orders(graphs.front().edges(), most_mended_graphs))
    graphs.push_back(completion.under(order));
  return tallied(graphs, 0);
}

}  // namespace icc
