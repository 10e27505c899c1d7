#include "icc/flow/causal_flow.hpp"

#include <format>

#include "flow/mechanism.hpp"

namespace icc {
namespace {

std::string prefix(int64_t node) { return std::format("node{}.", node); }

/// Calls `value` on some rows at a time, as those of an ensemble of one.
Tensor by_pieces(const Tensor& parents, const Tensor& noise, const auto& value) {
  return in_pieces(at::cat({parents, noise}), 2048, [&](const Tensor& part) {
    const auto both = part.split_with_sizes({parents.size(0), noise.size(0)});
    return value(both[0].unsqueeze(1), both[1].unsqueeze(0)).squeeze(0);
  });
}

class FlowMember final : public StructuralModel {
 public:
  FlowMember(const CausalFlow& flow, int64_t index) : graph_(flow.graph), widening_(flow.widening) {
    for (const auto& mechanism : flow.mechanisms) mechanisms_.push_back(mechanism->member(index));
  }

  [[nodiscard]] const Dag& graph() const override { return graph_; }
  [[nodiscard]] double widening() const override { return widening_; }
  [[nodiscard]] int64_t noise_width(int64_t node) const override { return mechanisms_[node].noise_width(); }

  [[nodiscard]] Tensor noise_to_value(int64_t node, const Tensor& parents,
                                      const Tensor& noise) const override {
    return by_pieces(parents, noise, [&](const Tensor& given, const Tensor& own) {
      return mechanisms_[node].noise_to_value(given, own);
    });
  }

  [[nodiscard]] Tensor intervened_value(int64_t node, const Tensor& parents, const Tensor& noise,
                                        const Interventions& held) const override {
    Nodes positions;
    for (int64_t i = 0; i < parents.size(0); ++i) {
      if (held.contains(graph_.parents(node)[i])) positions.push_back(i);
    }
    return by_pieces(parents, noise, [&](const Tensor& given, const Tensor& own) {
      return mechanisms_[node].intervened_value(given, own, positions);
    });
  }

  [[nodiscard]] Abduction value_to_noise(int64_t node, const Tensor& parents, const Tensor& value,
                                         const Tensor& uniforms) const override {
    const Tensor both =
        in_pieces(at::cat({parents, value.unsqueeze(0), uniforms}), 2048, [&](const Tensor& part) {
          const auto given = part.split_with_sizes({parents.size(0), 1, uniforms.size(0)});
          const auto [noise, impossible] =
              mechanisms_[node].value_to_noise(given[0].unsqueeze(1), given[1], given[2].unsqueeze(0));
          return at::cat({noise.squeeze(0), impossible.to(at::kDouble)});
        });
    return {both.slice(0, 0, -1), both[-1] != 0};
  }

  [[nodiscard]] Tensor log_likelihood(int64_t node, const Tensor& parents,
                                      const Tensor& value) const override {
    const Mechanism& mechanism = mechanisms_[node];
    if (!mechanism.has_network()) return at::zeros_like(parents[0], at::kFloat);
    const Tensor codes = mechanism.support().codes(value).to(at::kDouble).repeat({1, parents.size(1)});
    const auto measure = [&](const Tensor& given, const Tensor& own) {
      return mechanism.log_likelihood(given, own[0].to(at::kLong));
    };
    return by_pieces(parents.flatten(1), codes, measure).unflatten(0, {parents.size(1), -1});
  }

 private:
  Dag graph_;
  double widening_;
  std::vector<Mechanism> mechanisms_;
};

}  // namespace

CausalFlow CausalFlow::load(const Dag& graph, const Variables& variables, const NamedTensors& tensors) {
  CausalFlow flow{graph, {}, {}, tensors.at("widening").item<double>()};
  std::vector<Support> supports;
  for (int64_t node = 0; node < graph.size(); ++node) {
    supports.push_back(Support::load(variables.at(node), tensors, prefix(node)));
    flow.mechanisms.push_back(std::make_shared<Mechanism>(
        supports.back(), parent_supports(graph, node, supports), tensors, prefix(node)));
  }
  return flow;
}

NamedTensors CausalFlow::save() const {
  NamedTensors tensors{{"widening", at::scalar_tensor(widening, at::kDouble)}};
  for (int64_t node = 0; node < graph.size(); ++node) mechanisms[node]->save(tensors, prefix(node));
  return tensors;
}

Ensemble CausalFlow::members() const {
  Ensemble members;
  for (int64_t index = 0; index < mechanisms.front()->members(); ++index) {
    members.push_back(std::make_shared<FlowMember>(*this, index));
  }
  return members;
}

}  // namespace icc
