#include "graph/order_sampler.hpp"

#include <algorithm>

namespace icc {

namespace {

/// For each node, how many points come before it at which every earlier node causes every later one.
Nodes stages_of(const Dag& graph) {
  Nodes surely_before(graph.size() + 1,
                      graph.size());  // How many of the first nodes cause this one and all that follow.
  for (int64_t node = graph.size() - 1; node >= 0; --node) {
    const Nodes lineage = graph.with_ancestors({node});
    int64_t first = 0;
    while (first < node && lineage[first] == first) ++first;
    surely_before[node] = std::min(first, surely_before[node + 1]);
  }
  Nodes stages(graph.size());
  for (int64_t node = 1; node < graph.size(); ++node)
    stages[node] = stages[node - 1] + (surely_before[node] == node ? 1 : 0);
  return stages;
}

}  // namespace

OrderSampler::OrderSampler(const Dag& graph, Seed seed)
    : graph_(&graph),
      stages_(stages_of(graph)),
      random_(seed.value()),
      times_(stages_.begin(), stages_.end()),
      uniforms_(graph.size()) {
  std::vector<double> latest = times_;
  for (double& time : latest) ++time;
  const auto met = [](double early, double late) { return late - early < 1e-6; };
  int64_t burn_in = 0;
  for (; !std::ranges::equal(times_, latest, met); ++burn_in) {
    const auto uniforms = fresh_uniforms();
    sweep(times_, uniforms);
    sweep(latest, uniforms);
  }
  // The moment of meeting favours some states, so go as far again.
  for (int64_t i = 0; i < burn_in; ++i) sweep(times_, fresh_uniforms());
  // Successive draws may be correlated: that costs precision, which independent chains measure, not bias.
  sweeps_per_draw_ = std::clamp<int64_t>(burn_in / 32, 1, 16);
}

void OrderSampler::uniforms_to_times(std::span<double> point) {
  for (int64_t i = 0; i < sweeps_per_draw_; ++i) sweep(times_, fresh_uniforms());
  std::ranges::copy(point, uniforms_.begin());
  std::ranges::copy(times_, point.begin());
  sweep(point, uniforms_);
}

void OrderSampler::sweep(std::span<double> times, std::span<const double> uniforms) const {
  for (int64_t node = 0; node < graph_->size(); ++node) {
    auto after = static_cast<double>(stages_[node]);
    double before = after + 1;
    for (const int64_t parent : graph_->parents(node)) after = std::max(after, times[parent]);
    for (const int64_t child : graph_->children(node)) before = std::min(before, times[child]);
    times[node] = after + (uniforms[node] * (before - after));
  }
}

std::span<const double> OrderSampler::fresh_uniforms() {
  for (double& uniform : uniforms_)
    uniform = static_cast<double>(static_cast<int64_t>(random_() >> 11U)) * 0x1p-53;
  return uniforms_;
}

}  // namespace icc
