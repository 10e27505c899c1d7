#include "services/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "graph/block_of.hpp"

namespace icc {
namespace {

std::vector<double> weights_of(const Run& run) {
  std::vector<double> weights{1};
  for (const Alternative& other : run.alternatives) weights.front() -= weights.emplace_back(other.weight);
  return weights;
}

}  // namespace

Estimate over_graphs(const Run& run, const std::vector<Estimate>& estimates) {
  const Estimate& own = estimates.front();
  if (estimates.size() == 1) return own;
  const std::vector<double> weights = weights_of(run);
  const int64_t members = run.flow.size();
  Estimate mean{.range = Range{own.value, own.value}};
  double margins = 0;
  double counted = 0;
  for (size_t i = 0; i < estimates.size(); ++i) {
    const Estimate& estimate = estimates[i];
    mean.value += weights[i] * estimate.value;
    mean.standard_error = std::hypot(mean.standard_error, weights[i] * estimate.standard_error);
    mean.range = {std::min(mean.range.value().low, estimate.value),
                  std::max(mean.range.value().high, estimate.value)};
    // A few flows give a margin that is mostly chance.
    if (i > 0 && run.alternatives[i - 1].flow.size() < members) continue;
    margins += weights[i] * (estimate.high - estimate.value);
    counted += weights[i];
  }
  mean.low = mean.high = mean.value;
  mean.widen(std::max(margins / counted, 2 * mean.standard_error));
  return mean;
}

std::vector<NamedEstimate> over_graphs(const Run& run, const std::vector<std::vector<NamedEstimate>>& lists) {
  std::vector<NamedEstimate> pooled;
  for (const auto& name : lists | std::views::join | std::views::transform(&NamedEstimate::name)) {
    if (std::ranges::count(pooled, name, &NamedEstimate::name) > 0) continue;
    std::vector<Estimate> estimates;
    for (const auto& list : lists) {
      const auto found = std::ranges::find(list, name, &NamedEstimate::name);
      estimates.push_back(found == list.end() ? NamedEstimate{} : *found);
    }
    pooled.push_back({over_graphs(run, estimates), name});
  }
  return pooled;
}

IccResult over_graphs(const Run& run, const std::vector<IccResult>& results) {
  IccResult all = results.front();
  if (results.size() == 1) return all;
  all.worst_error = 0;
  for (const auto list : {&IccResult::variables, &IccResult::groups}) {
    for (Share& share : all.*list) {
      std::vector<Estimate> estimates;
      for (const IccResult& result : results)
        estimates.push_back(*std::ranges::find(result.*list, share.name, &Share::name));
      static_cast<Estimate&>(share) = over_graphs(run, estimates);
      all.worst_error = std::max(all.worst_error, share.standard_error);
    }
  }
  for (const IccResult& result : std::span(results).subspan(1)) all.evaluations += result.evaluations;
  return all;
}

std::vector<Direction> directions_that_matter(const Run& run, const std::vector<IccResult>& results) {
  struct Shares {
    double cause = 0;
    double effect = 0;
    double graphs = 0;
  };
  const auto share = [&](const IccResult& result, const std::string& name) {
    const auto* const block = block_of(run.flow.blocks, name);
    double sum = 0;
    for (const auto& member : block == nullptr ? Names{name} : block->second) sum += result[member].value;
    return sum;
  };
  std::map<std::pair<std::string, std::string>, Shares> by_edge;
  for (size_t i = 0; const CausalFlow* flow : run.flows()) {
    std::set<std::pair<std::string, std::string>> seen;
    for (const Edge& edge : flow->graph.edges()) {
      const std::pair ends{player_of(run.flow.blocks, edge.cause), player_of(run.flow.blocks, edge.effect)};
      if (ends.first == ends.second || !seen.insert(ends).second) continue;
      Shares& sums = by_edge[ends];
      sums = {sums.cause + share(results[i], edge.cause), sums.effect + share(results[i], edge.effect),
              sums.graphs + 1};
    }
    ++i;
  }
  std::vector<Direction> directions;
  for (const auto& [ends, forth] : by_edge) {
    const auto reverse = by_edge.find({ends.second, ends.first});
    if (ends.first > ends.second || reverse == by_edge.end()) continue;
    const Shares& back = reverse->second;
    const double first = (forth.cause / forth.graphs) - (back.effect / back.graphs);
    const double second = (back.cause / back.graphs) - (forth.effect / forth.graphs);
    if (const double gap = std::max(std::abs(first), std::abs(second)); gap > 0.02)
      directions.push_back({ends.first, ends.second, gap});
  }
  std::ranges::stable_sort(directions, std::greater{}, &Direction::gap);
  directions.resize(std::min<size_t>(directions.size(), 2));
  return directions;
}

Names open_variables(const Run& run) {
  std::set<std::string> names;
  for (const Edge& edge : run.doubtful_edges(run.graph(), false)) names.insert({edge.cause, edge.effect});
  return {names.begin(), names.end()};
}

}  // namespace icc
