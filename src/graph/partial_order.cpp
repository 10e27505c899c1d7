#include <algorithm>
#include <format>
#include <functional>
#include <random>
#include <ranges>
#include <set>

#include "graph/block_of.hpp"
#include "icc/core/error.hpp"
#include "icc/graph/partial.hpp"

namespace icc {
namespace {

bool precedes(const Dag& graph, int64_t first, int64_t second) {
  return first != second && std::ranges::binary_search(graph.with_descendants({first}), second);
}

/// Williams's square, in which each row's reverse is a row too. For up to three, that is every order.
int64_t square_rows(int64_t size) { return size % 2 == 0 ? size : 2 * size; }
int64_t square_entry(int64_t size, int64_t row, int64_t place) {
  if (row % square_rows(size) >= size) place = size - 1 - place;
  return (row + (place % 2 == 0 ? size - (place / 2) : (place + 1) / 2)) % size;
}

std::vector<Names> joined_sets(const std::vector<Edge>& links) {
  std::vector<std::pair<std::string, Names>> pairs;
  for (const Edge& link : links) pairs.push_back({"", {link.cause, link.effect}});
  std::vector<Names> sets;
  for (const auto& [name, members] : closed_blocks(pairs, {})) sets.push_back(members);
  return sets;
}

int64_t colliders_in(const Dag& graph) {
  int64_t count = 0;
  for (const int64_t node : graph.nodes()) {
    for (const int64_t later : graph.parents(node)) {
      count += std::ranges::count_if(graph.parents(node), [&](int64_t earlier) {
        return earlier < later && !std::ranges::binary_search(graph.parents(later), earlier);
      });
    }
  }
  return count;
}

/// Each next variable is one with the most neighbours before it, which makes no collider where none need be.
Names search_order(Names waiting, const std::vector<Edge>& links, std::mt19937_64& random) {
  std::map<std::string, int> before;
  Names order;
  while (!waiting.empty()) {
    std::ranges::rotate(waiting, waiting.begin() + static_cast<int64_t>(random() % waiting.size()));
    const auto next = std::ranges::max_element(waiting, {}, [&](const auto& name) { return before[name]; });
    for (const Edge& link : links) {
      if (link.cause == *next || link.effect == *next)
        ++before[link.cause == *next ? link.effect : link.cause];
    }
    order.push_back(*next);
    waiting.erase(next);
  }
  return order;
}

}  // namespace

PartialOrder::PartialOrder(const Dag& graph, const std::vector<Names>& tiers, Groups blocks)
    : blocks_(std::move(blocks)), graph_(graph) {
  std::vector<Edge> edges = graph.edges();
  for (size_t tier = 1; tier < tiers.size(); ++tier) {
    for (const auto& earlier : tiers[tier - 1]) {
      for (const auto& later : tiers[tier]) edges.push_back({earlier, later});
    }
  }
  try {
    units_ = contracted({graph.names(), edges}, blocks_);
  } catch (const InputError& error) {
    throw InputError(std::format("the graph or a block runs against the tiers: {}", error.what()),
                     "move one of these to another tier");
  }
}

int64_t PartialOrder::unit_of(const std::string& name) const {
  return units_.index(player_of(blocks_, name));
}

Names PartialOrder::order(const Names& wishes) const {
  Nodes wanted;
  for (const auto& name : wishes) wanted.push_back(unit_of(name));
  std::ranges::copy(units_.nodes(), std::back_inserter(wanted));
  if (wishes.size() > 1) {
    const Nodes late = units_.with_descendants({wanted[wishes.size() - 1]});
    std::stable_partition(wanted.begin() + 1, wanted.end(),
                          [&](int64_t unit) { return !std::ranges::binary_search(late, unit); });
  }
  // A unit's causes go before it, in the wanted order too.
  std::vector<size_t> ranks(units_.size());
  for (size_t rank = wanted.size(); rank-- > 0;) ranks[wanted[rank]] = rank;
  std::vector<bool> is_placed(units_.size());
  Names order;
  const std::function<void(int64_t)> place = [&](int64_t unit) {
    if (is_placed[unit]) return;
    is_placed[unit] = true;
    Nodes causes = units_.parents(unit);
    std::ranges::sort(causes, {}, [&](int64_t cause) { return ranks[cause]; });
    std::ranges::for_each(causes, place);
    const auto block = blocks_.find(units_.name(unit));
    Names members = block == blocks_.end() ? Names{units_.name(unit)} : block->second;
    std::ranges::sort(members, {}, [&](const auto& name) { return graph_.index(name); });
    order.insert(order.end(), members.begin(), members.end());
  };
  std::ranges::for_each(wanted, place);
  return order;
}

std::vector<Names> PartialOrder::orders(const std::vector<Edge>& links, int64_t most) const {
  std::vector<Edge> open;
  for (const Edge& link : links) {
    const int64_t one = unit_of(link.cause);
    const int64_t other = unit_of(link.effect);
    if (one != other && !precedes(units_, one, other) && !precedes(units_, other, one)) open.push_back(link);
  }
  const std::vector<Names> sets = joined_sets(open);
  int64_t rows = 1;
  for (const Names& set : sets)
    rows =
        std::max(rows, square_rows(std::ssize(set)) <= most ? square_rows(std::ssize(set)) : std::ssize(set));
  std::vector<Names> all;
  for (int64_t i = 0; i < std::min(rows, most); ++i) {
    Names wishes;
    for (const Names& set : sets) {
      for (int64_t place = 0; place < std::ssize(set); ++place)
        wishes.push_back(set[square_entry(std::ssize(set), i, place)]);
    }
    all.push_back(order(wishes));
  }
  return all;
}

std::vector<Dag> orientations(const Dag& graph, const std::vector<Edge>& links,
                              const PartialOrder& precedence, bool any_collider) {
  const std::vector<Names> sets = joined_sets(links);
  std::mt19937_64 random(links.size());
  std::set<std::vector<bool>> seen;
  std::vector<Dag> graphs;
  for (int attempt = 0; attempt < 400; ++attempt) {
    Names wishes;
    for (const Names& set : sets)
      std::ranges::copy(search_order(set, any_collider ? std::vector<Edge>{} : links, random),
                        std::back_inserter(wishes));
    const Names order = precedence.order(wishes);
    std::vector<Edge> edges = graph.edges();
    std::vector<bool> ways;
    for (const Edge& link : links) {
      ways.push_back(position_of(order, link.cause) < position_of(order, link.effect));
      edges.push_back(ways.back() ? link : Edge{link.effect, link.cause});
    }
    if (seen.insert(ways).second) graphs.emplace_back(graph.names(), edges);
  }
  if (any_collider) return graphs;
  const int64_t fewest = std::ranges::min(graphs | std::views::transform(colliders_in));
  std::erase_if(graphs, [&](const Dag& candidate) { return colliders_in(candidate) > fewest; });
  return graphs;
}

std::vector<Dag> extremes_of(std::vector<Dag> graphs, int64_t most) {
  if (std::ssize(graphs) <= most) return graphs;
  std::vector<Dag> chosen;
  for (const auto& name : graphs.front().names()) {
    const auto ancestors = [&](const Dag& graph) { return graph.with_ancestors({graph.index(name)}).size(); };
    for (const auto [fewest, greatest] = std::ranges::minmax_element(graphs, {}, ancestors);
         const auto& extreme : {fewest, greatest}) {
      if (std::ssize(chosen) < most && std::ranges::count(chosen, ancestors(*extreme), ancestors) == 0)
        chosen.push_back(*extreme);
    }
  }
  return chosen;
}

}  // namespace icc
