#include "diagnostics/completion.hpp"

#include <algorithm>

#include "tensor/parallel.hpp"

namespace icc {

Completion::Completion(Dag graph, Groups blocks, const Dataset& data, std::string bystander, Context context)
    : graph_(std::move(graph)),
      blocks_(std::move(blocks)),
      sample_(data.slice(0, 10'000).select(graph_.names()).to(at::kCPU)),
      bystander_(std::move(bystander)),
      context_(std::move(context)),
      test_(sample_, context_),
      selected_(graph_.size()) {}

bool Completion::is_open(int64_t node) const {
  return graph_.name(node) != bystander_ && sample_.variables[node].formula.empty();
}

Dag Completion::under(const Names& order) {
  const Nodes nodes = graph_.indices(order);
  std::vector<std::vector<Edge>> added(nodes.size());
  parallel_for(std::ssize(nodes), context_, [&](int64_t from_end) {
    const at::NoGradGuard no_grad;
    const int64_t place = std::ssize(nodes) - 1 - from_end;  // The longest tasks go first.
    const int64_t node = nodes[place];
    if (!is_open(node)) return;
    Nodes others(nodes.begin(), nodes.begin() + place);
    // A column's blanks say nothing more of its value, which is just filled in there.
    std::erase_if(others, [&](int64_t other) {
      return !is_open(other) || std::ranges::binary_search(graph_.parents(node), other) ||
             sample_.variables[other].blanks_of == graph_.name(node) ||
             sample_.variables[node].blanks_of == graph_.name(other);
    });
    std::ranges::sort(others);
    if (!selected_[node].contains(others)) selected_[node][others] = select(node, others);
    for (const int64_t cause : selected_[node][others])
      added[place].push_back({graph_.name(cause), graph_.name(node)});
  });
  std::vector<Edge> edges = graph_.edges();
  for (const auto& own : added) edges.insert(edges.end(), own.begin(), own.end());
  return with_blocks(graph_.names(), edges, blocks_);
}

Nodes Completion::select(int64_t node, Nodes others) const {
  constexpr size_t most_added = 24;
  constexpr size_t most_for_rough = 12;
  const double level = 0.02 / static_cast<double>(graph_.size());
  Nodes given = graph_.parents(node);
  const auto own = std::ssize(given);
  const auto add = [&](int64_t cause) {
    given.push_back(cause);
    std::erase(others, cause);
  };
  while (given.size() < own + most_added) {
    auto findings = test_.dependences(node, given, others, level);
    if (findings.empty()) break;
    std::ranges::sort(findings, std::greater{}, &IndependenceTest::Finding::z);
    // With many parents already, a needless one costs less than a test for each.
    findings.resize(std::min(findings.size(), 1 + (given.size() / 4)));
    for (const auto& finding : findings) add(finding.other);
  }
  // One that was chosen early may only have stood for those that followed.
  for (int64_t i = std::min<int64_t>(own + 3, std::ssize(given) - 2); i >= own; --i) {
    Nodes rest = given;
    rest.erase(rest.begin() + i);
    if (!test_.dependences(node, rest, {given[i]}, level).empty()) continue;
    others.push_back(given[i]);
    given = rest;
  }
  if (given.size() + others.size() <= most_for_rough)
    std::ranges::for_each(test_.rough_causes(node, given, others), add);
  return {given.begin() + own, given.end()};
}

}  // namespace icc
