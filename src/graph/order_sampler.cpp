#include "graph/order_sampler.hpp"

#include <algorithm>

namespace icc {

OrderSampler::OrderSampler(const Dag& graph, Seed seed)
    : graph_(&graph), random_(seed.value()), times_(graph.size(), 0.0), uniforms_(graph.size()) {
  std::vector<double> latest(times_.size(), 1.0);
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
    double after = 0;
    double before = 1;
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
