#include "icc/flow/causal_flow.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "flow/mechanism.hpp"
#include "flow/surprise.hpp"
#include "model/expression.hpp"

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

/// Where each of `names` stands among the node's parents. None if they are just those, in that order.
Nodes arrangement(const Dag& graph, int64_t node, const Names& names) {
  const Names parents = graph.names(graph.parents(node));
  Nodes places;
  for (size_t i = 0; names != parents && i < names.size(); ++i)
    places.push_back(position_in_any_case(parents, names[i]).value());
  return places;
}

/// A mechanism may come from a graph that numbers its parents in another order.
Nodes arrangement(const Dag& graph, int64_t node, const Mechanism& mechanism) {
  Names names;
  for (const Support& parent : mechanism.parents()) names.push_back(parent.variable.name);
  return arrangement(graph, node, names);
}

class FlowMember final : public StructuralModel {
 public:
  FlowMember(const CausalFlow& flow, int64_t index)
      : graph_(flow.graph), widening_(flow.widening), blocks_(flow.blocks) {
    for (const int64_t node : graph_.nodes()) {
      const Mechanism& mechanism = mechanisms_.emplace_back(flow.mechanisms[node]->member(index));
      const std::string& formula = mechanism.support().variable.formula;
      arrangements_.push_back(
          formula.empty()
              ? arrangement(graph_, node, mechanism)
              : arrangement(graph_, node, formulas_.try_emplace(node, formula).first->second.inputs()));
    }
  }

  [[nodiscard]] const Dag& graph() const override { return graph_; }
  [[nodiscard]] double widening() const override { return widening_; }
  [[nodiscard]] Groups blocks() const override { return blocks_; }
  [[nodiscard]] int64_t noise_width(int64_t node) const override { return mechanisms_[node].noise_width(); }

  [[nodiscard]] Tensor noise_to_value(int64_t node, const Tensor& parents,
                                      const Tensor& noise) const override {
    if (formulas_.contains(node)) {
      // Inputs that no row combines may leave it undefined.
      const Tensor exact = formulas_.at(node)(arranged(node, parents));
      const Tensor& values = mechanisms_[node].support().values;
      return exact.where(exact.isfinite(), exact.nan_to_num().clamp(values[0], values[-1]));
    }
    return by_pieces(arranged(node, parents), noise, [&](const Tensor& given, const Tensor& own) {
      return mechanisms_[node].noise_to_value(given, own);
    });
  }

  [[nodiscard]] Tensor intervened_value(int64_t node, const Tensor& parents, const Tensor& noise,
                                        const Interventions& held) const override {
    if (formulas_.contains(node)) return noise_to_value(node, parents, noise);
    const Nodes positions = positions_of(held, node);
    return by_pieces(arranged(node, parents), noise, [&](const Tensor& given, const Tensor& own) {
      return mechanisms_[node].intervened_value(given, own, positions);
    });
  }

  [[nodiscard]] Abduction value_to_noise(int64_t node, const Tensor& parents, const Tensor& value,
                                         const Tensor& uniforms) const override {
    return abduct(node, parents, value, uniforms, {});
  }

  [[nodiscard]] Tensor intervened_noise(int64_t node, const Tensor& parents, const Tensor& value,
                                        const Tensor& uniforms, const Interventions& held) const override {
    return abduct(node, parents, value, uniforms, positions_of(held, node)).noise;
  }

  [[nodiscard]] Tensor surprise(int64_t node, const Tensor& parents, const Tensor& value) const override {
    if (formulas_.contains(node)) return at::zeros_like(value);
    return by_pieces(arranged(node, parents), value.unsqueeze(0),
                     [&](const Tensor& given, const Tensor& own) {
                       return surprise_under(mechanisms_[node], given, own[0]);
                     });
  }

  [[nodiscard]] Interventions holding(int64_t node, double value) const override {
    Interventions held{{node, value}};
    for (double level = 0; const auto& column : mechanisms_[node].support().variable.level_columns) {
      if (!column.empty()) held[graph_.index(column)] = value == level ? 1 : 0;
      ++level;
    }
    return held;
  }

  [[nodiscard]] Tensor log_likelihood(int64_t node, const Tensor& parents,
                                      const Tensor& value) const override {
    const Mechanism& mechanism = mechanisms_[node];
    if (!mechanism.has_network()) return at::zeros_like(parents[0], at::kFloat);
    const Tensor codes = mechanism.support().codes(value).to(at::kDouble).repeat({1, parents.size(1)});
    const auto measure = [&](const Tensor& given, const Tensor& own) {
      return mechanism.log_likelihood(given, own[0].to(at::kLong));
    };
    return by_pieces(arranged(node, parents).flatten(1), codes, measure).unflatten(0, {parents.size(1), -1});
  }

 private:
  /// Where the `held` nodes stand among those that the node's mechanism reads.
  [[nodiscard]] Nodes positions_of(const Interventions& held, int64_t node) const {
    const Nodes& parents = graph_.parents(node);
    Nodes positions;
    for (int64_t i = 0; i < std::ssize(parents); ++i) {
      if (held.contains(parents[arrangements_[node].empty() ? i : arrangements_[node][i]]))
        positions.push_back(i);
    }
    return positions;
  }

  [[nodiscard]] Abduction abduct(int64_t node, const Tensor& parents, const Tensor& value,
                                 const Tensor& uniforms, const Nodes& held) const {
    if (formulas_.contains(node)) return {uniforms, at::zeros_like(value, at::kBool)};
    const Tensor both = in_pieces(
        at::cat({arranged(node, parents), value.unsqueeze(0), uniforms}), 2048, [&](const Tensor& part) {
          const auto given = part.split_with_sizes({parents.size(0), 1, uniforms.size(0)});
          const auto [noise, impossible] =
              mechanisms_[node].value_to_noise(given[0].unsqueeze(1), given[1], given[2].unsqueeze(0), held);
          return at::cat({noise.squeeze(0), impossible.to(at::kDouble)});
        });
    return {both.slice(0, 0, -1), both[-1] != 0};
  }

  [[nodiscard]] Tensor arranged(int64_t node, const Tensor& parents) const {
    return arrangements_[node].empty() ? parents : values_of(arrangements_[node], parents);
  }

  Dag graph_;
  double widening_;
  Groups blocks_;
  std::vector<Nodes> arrangements_;
  std::map<int64_t, Expression> formulas_;
  std::vector<Mechanism> mechanisms_;
};

}  // namespace

CausalFlow CausalFlow::load(const Dag& graph, const Variables& variables, const NamedTensors& tensors) {
  CausalFlow flow{graph, {}, {}, tensors.at("widening").item<double>()};
  std::vector<Support> supports;
  for (int64_t node = 0; node < graph.size(); ++node) {
    supports.push_back(Support::load(variables.at(node), tensors, prefix(node)));
    std::vector<Support> parents = parent_supports(graph, node, supports);
    if (const Tensor order = saved_or_none(tensors, prefix(node) + "order"); order.defined()) {
      for (size_t i = 0; const int64_t place : to_vector<int64_t>(order))
        parents.at(i++) = supports[graph.parents(node).at(place)];
    }
    flow.mechanisms.push_back(std::make_shared<Mechanism>(supports.back(), parents, tensors, prefix(node)));
  }
  return flow;
}

NamedTensors CausalFlow::save() const {
  NamedTensors tensors{{"widening", at::scalar_tensor(widening, at::kDouble)}};
  for (const int64_t node : graph.nodes()) {
    mechanisms[node]->save(tensors, prefix(node));
    if (const Nodes order = arrangement(graph, node, *mechanisms[node]); !order.empty())
      tensors[prefix(node) + "order"] = index_tensor(order).to(at::kDouble);
  }
  return tensors;
}

int64_t CausalFlow::size() const {
  return std::ranges::min(mechanisms | std::views::transform(&Mechanism::members));
}

Ensemble CausalFlow::members() const {
  Ensemble members;
  for (int64_t index = 0; index < size(); ++index) {
    members.push_back(std::make_shared<FlowMember>(*this, index));
  }
  return members;
}

}  // namespace icc
