#include <algorithm>
#include <set>

#include "icc/graph/partial.hpp"

namespace icc {
namespace {

using NameSet = std::set<std::string>;

/// Names stand for themselves, but for a block's members.
std::map<std::string, std::string> owners_of(const Groups& blocks) {
  std::map<std::string, std::string> owners;
  for (const auto& [name, members] : blocks) {
    for (const auto& member : members) owners[member] = name;
  }
  return owners;
}

std::string owner(const std::map<std::string, std::string>& owners, const std::string& name) {
  const auto found = owners.find(name);
  return found == owners.end() ? name : found->second;
}

NameSet reached_from(NameSet reached, const std::vector<Edge>& edges, std::string Edge::* from,
                     std::string Edge::* to) {
  for (size_t before = 0; before != reached.size();) {
    before = reached.size();
    for (const Edge& edge : edges) {
      if (reached.contains(edge.*from)) reached.insert(edge.*to);
    }
  }
  return reached;
}

}  // namespace

Dag contracted(const Dag& graph, const Groups& blocks) {
  const auto owners = owners_of(blocks);
  Names nodes;
  for (const auto& name : graph.names()) nodes.push_back(owner(owners, name));
  std::vector<Edge> edges;
  for (const Edge& edge : graph.edges()) {
    if (owner(owners, edge.cause) != owner(owners, edge.effect))
      edges.push_back({owner(owners, edge.cause), owner(owners, edge.effect)});
  }
  return {nodes, edges};
}

Groups closed_blocks(std::vector<std::pair<std::string, Names>> blocks, const std::vector<Edge>& edges) {
  // With a ring through each block, the closed blocks are the parts in which each reaches all.
  std::vector<Edge> joined = edges;
  for (const auto& [name, members] : blocks) {
    for (size_t i = 0; i < members.size(); ++i)
      joined.push_back({members[i], members[(i + 1) % members.size()]});
  }
  std::ranges::stable_partition(blocks, [](const auto& block) { return !block.first.empty(); });
  Groups closed;
  for (const auto& [name, members] : blocks) {
    if (members.size() < 2 || owners_of(closed).contains(members[0])) continue;
    Names all;
    std::ranges::set_intersection(reached_from({members[0]}, joined, &Edge::cause, &Edge::effect),
                                  reached_from({members[0]}, joined, &Edge::effect, &Edge::cause),
                                  std::back_inserter(all));
    if (all.size() > 1) closed[name.empty() ? join(all, " & ") : name] = all;
  }
  return closed;
}

Dag with_blocks(const Names& nodes, const std::vector<Edge>& edges, const Groups& blocks) {
  const auto owners = owners_of(blocks);
  std::vector<Edge> all;
  std::map<std::string, std::vector<Edge>> inner;
  for (const Edge& edge : edges) {
    if (!owners.contains(edge.effect)) {
      all.push_back(edge);
    } else if (const std::string& block = owners.at(edge.effect); owner(owners, edge.cause) == block) {
      inner[block].push_back(edge);
    } else {
      for (const auto& member : blocks.at(block)) all.push_back({edge.cause, member, edge.source});
    }
  }
  for (auto [name, members] : blocks) {
    // Causes first, as far as the block's own edges say.
    const std::vector<Edge>& own = inner[name];
    std::ranges::stable_sort(members, {}, [&](const auto& member) {
      return reached_from({member}, own, &Edge::effect, &Edge::cause).size();
    });
    for (size_t later = 1; later < members.size(); ++later) {
      for (size_t earlier = 0; earlier < later; ++earlier) all.push_back({members[earlier], members[later]});
    }
  }
  return {nodes, all};
}

}  // namespace icc
