#include "icc/graph/dag.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "core/limits.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

using Neighbours = std::map<std::string, std::set<std::string>>;

/// Every node in `unplaced` still has a cause there, so walking up the causes must come round.
[[noreturn]] void reject_cycle(const Neighbours& unplaced, const std::vector<Edge>& edges) {
  Names cycle;
  std::string node = unplaced.begin()->first;
  for (; !position_of(cycle, node); node = *unplaced.at(node).begin()) cycle.push_back(node);
  cycle.erase(cycle.begin(), std::ranges::find(cycle, node));
  std::ranges::reverse(cycle);

  const Edge& closing = *std::ranges::find_if(edges | std::views::reverse, [&](const Edge& edge) {
    const auto at = position_of(cycle, edge.cause);
    return at && cycle[(*at + 1) % cycle.size()] == edge.effect;
  });
  std::ranges::rotate(cycle, std::ranges::find(cycle, closing.effect));
  throw InputError(
      std::format("{}{} -> {} closes the cycle {} -> {}", closing.source.empty() ? "" : closing.source + ": ",
                  closing.cause, closing.effect, join(cycle, " -> "), closing.effect),
      cycle.size() == 1
          ? "remove this edge"
          : std::format(
                "remove or reverse one of these edges, or explain them as one with --blocks 'loop={}'",
                join(cycle, ",")));
}

/// Saved runs rely on the order that this gives, so it folds the case of A to Z alone.
std::string sort_key(std::string name) {
  for (char& letter : name)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return name;
}

Nodes reachable(const std::vector<Nodes>& neighbours, Nodes frontier) {
  std::set<int64_t> seen(frontier.begin(), frontier.end());
  while (!frontier.empty()) {
    const int64_t node = frontier.back();
    frontier.pop_back();
    for (const int64_t next : neighbours[node]) {
      if (seen.insert(next).second) frontier.push_back(next);
    }
  }
  return {seen.begin(), seen.end()};
}

}  // namespace

Dag::Dag(const Names& nodes, const std::vector<Edge>& edges) {
  Neighbours causes;
  for (const auto& node : nodes) causes[node];
  for (const auto& edge : edges) {
    causes[edge.cause];
    causes[edge.effect].insert(edge.cause);
  }
  if (std::ssize(causes) > limits::variables) {
    throw InputError(std::format("the graph has {} variables; the limit is {}",
                                 with_commas(std::ssize(causes)), with_commas(limits::variables)));
  }

  std::map<std::string, int64_t> numbers;
  for (Neighbours unplaced = causes; !unplaced.empty();) {
    const auto ready = std::ranges::min_element(unplaced, {}, [](const auto& entry) {
      return std::pair(!entry.second.empty(), sort_key(entry.first));
    });
    if (!ready->second.empty()) reject_cycle(unplaced, edges);
    numbers[ready->first] = size();
    names_.push_back(ready->first);
    unplaced.erase(ready);
    for (auto& [name, waiting_for] : unplaced) waiting_for.erase(names_.back());
  }

  parents_.resize(names_.size());
  children_.resize(names_.size());
  for (int64_t node = 0; node < size(); ++node) {
    for (const auto& cause : causes[name(node)]) {
      parents_[node].push_back(numbers[cause]);
      children_[numbers[cause]].push_back(node);
    }
    std::ranges::sort(parents_[node]);
  }
}

Nodes Dag::nodes() const {
  Nodes all(size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<Edge> Dag::edges() const {
  std::vector<Edge> edges;
  for (int64_t node = 0; node < size(); ++node) {
    for (const int64_t child : children(node)) edges.push_back({name(node), name(child)});
  }
  return edges;
}

int64_t Dag::index(std::string_view name) const {
  if (const auto node = position_in_any_case(names_, name)) return *node;
  throw InputError(std::format("'{}' is not a variable of the graph", name), suggestion(name, names_));
}

Nodes Dag::indices(const Names& names) const {
  Nodes nodes;
  for (const auto& name : names) nodes.push_back(index(name));
  return nodes;
}

Names Dag::names(const Nodes& nodes) const {
  Names names;
  for (const int64_t node : nodes) names.push_back(name(node));
  return names;
}

Nodes Dag::with_ancestors(const Nodes& nodes) const { return reachable(parents_, nodes); }

Nodes Dag::with_descendants(const Nodes& nodes) const { return reachable(children_, nodes); }

Dag Dag::subgraph(const Nodes& nodes) const {
  const std::set<int64_t> kept(nodes.begin(), nodes.end());
  std::vector<Edge> edges;
  for (const int64_t node : nodes) {
    for (const int64_t parent : parents(node)) {
      if (kept.contains(parent)) edges.push_back({name(parent), name(node)});
    }
  }
  return {names(nodes), edges};
}

}  // namespace icc
