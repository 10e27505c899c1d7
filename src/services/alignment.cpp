#include "services/alignment.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "diagnostics/completion.hpp"
#include "icc/core/error.hpp"
#include "services/parameters.hpp"
#include "tensor/distinct.hpp"

namespace icc {
namespace {

using Facts = std::set<std::string>;

/// Those that the user named. icc adds the indicators, and a bystander bears on nothing.
Facts variables_of(const Run& run) {
  Facts names;
  for (const auto& name : run.graph().names()) {
    if (!run.data.variable(name).is_indicator() && name != run.bystander()) names.insert(name);
  }
  return names;
}

Facts edges_among(const Facts& names, const Dag& graph) {
  Facts edges;
  for (const Edge& edge : graph.edges()) {
    if (names.contains(edge.cause) && names.contains(edge.effect))
      edges.insert(edge.cause + " -> " + edge.effect);
  }
  return edges;
}

Facts sets_of(const Run& run) {
  Facts sets;
  const auto add = [&](const std::string& title, Names members) {
    std::erase(members, run.bystander());
    std::ranges::sort(members);
    if (!members.empty()) sets.insert(std::format("{} {{{}}}", title, join(members)));
  };
  for (const auto& [name, members] : run.flow.blocks) add("the block " + name, members);
  for (size_t tier = 0; tier < run.tiers.size(); ++tier)
    add(std::format("tier {}", tier + 1), run.tiers[tier]);
  return sets;
}

void require_same(std::string_view what, const Facts& before, const Facts& after) {
  Names clauses;
  for (const auto& [run, own, other] : {std::tuple{"old", &before, &after}, {"new", &after, &before}}) {
    Names only;
    std::ranges::set_difference(*own, *other, std::back_inserter(only));
    if (!only.empty())
      clauses.push_back(std::format("only the {} run has {}", run, first_few(only, 8, ", ")));
  }
  if (!clauses.empty())
    throw InputError(std::format("the runs' {} differ: {}", what, join(clauses, "; ")),
                     "train both with the same graph and tiers");
}

bool make_no_cycle(const Dag& first, const Dag& second) try {
  std::vector<Edge> edges = first.edges();
  std::ranges::copy(second.edges(), std::back_inserter(edges));
  const Dag both({}, edges);
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace

void require_same_graph(const Run& before, const Run& after) {
  const Facts names = variables_of(before);
  require_same("variables", names, variables_of(after));
  require_same("graphs", sets_of(before), sets_of(after));
  // Under tiers the data choose the edges, and under undirected edges the ways that they may point.
  if (!before.tiers.empty()) return;
  const auto possible = [&](const Run& run) {
    std::set<Facts> graphs{edges_among(names, run.graph())};
    for (const auto& [flow, weight] : run.alternatives) {
      if (weight > 0) graphs.insert(edges_among(names, flow.graph));
    }
    return graphs;
  };
  const auto theirs = possible(after);
  if (std::ranges::none_of(possible(before), [&](const Facts& edges) { return theirs.contains(edges); }))
    require_same("graphs", edges_among(names, before.graph()), edges_among(names, after.graph()));
}

bool holds_table_of(const Run& wider, const Run& other) {
  const Names names = other.explained_variables();
  const auto is_shared = [&](const auto& name) {
    return position_of(wider.graph().names(), name) && wider.data.variable(name) == other.data.variable(name);
  };
  if (wider.data.rows() != other.data.rows() || !std::ranges::all_of(names, is_shared)) return false;
  const auto prints = [&](const Run& run) {
    auto all = fingerprints(run.data.select(names).values.cpu().nan_to_num(-HUGE_VAL));
    std::ranges::sort(all);
    return all;
  };
  return prints(wider) == prints(other);
}

CausalFlow counterpart(const CausalFlow& flow, const Run& other, const Context& context) {
  const std::vector<const CausalFlow*> theirs = other.flows();
  const auto fitting = std::ranges::find_if(theirs, [&](const CausalFlow* it) {
    return it->size() >= std::min(flow.size(), other.flow.size()) && make_no_cycle(flow.graph, it->graph);
  });
  if (fitting != theirs.end()) return **fitting;

  Names order = flow.graph.names();
  std::erase_if(order, [&](const auto& name) { return !position_of(other.graph().names(), name); });
  const std::vector<Edge> edges = flow.graph.subgraph(flow.graph.indices(order)).edges();
  std::ranges::copy_if(other.graph().names(), std::back_inserter(order),
                       [&](const auto& name) { return !position_of(flow.graph.names(), name); });
  std::ranges::stable_partition(order, [&](const auto& name) {
    return name != other.outcome.name || !other.graph().children(other.graph().index(name)).empty();
  });
  const Dataset rows = other.whole_split().learning;
  const Dag graph =
      Completion({order, edges}, other.flow.blocks, rows, other.bystander(), context).under(order);
  FlowOptions options = Json::parse(other.config).get<FitOptions>().flow;
  options.members = std::min(flow.size(), other.flow.size());
  std::vector<CausalFlow> known;
  for (const CausalFlow* it : theirs) {
    if (it->size() >= options.members) known.push_back(*it);
  }
  CausalFlow learnt = learn_flow(graph, rows, options, Seed(other.seed).child("flow"), context, known);
  learnt.blocks = other.flow.blocks;
  return learnt;
}

}  // namespace icc
