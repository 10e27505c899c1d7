#include "models/exact_model.hpp"

#include "tensor/random.hpp"

namespace icc::exact {

Model::Model(const std::vector<Equation>& equations) {
  Names nodes;
  std::vector<Edge> edges;
  for (const auto& equation : equations) {
    nodes.push_back(equation.name);
    for (const auto& parent : equation.parents) edges.push_back({parent, equation.name});
    equations_[equation.name] = equation;
  }
  graph_ = Dag(nodes, edges);
}

Tensor Model::noise_to_value(int64_t node, const Tensor& parents, const Tensor& noise) const {
  const Equation& equation = equations_.at(graph_.name(node));
  const Names given = graph_.names(graph_.parents(node));
  Columns columns;
  for (const auto& name : equation.parents) columns.push_back(parents[position_of(given, name).value()]);
  return equation.value(columns, noise.squeeze(0)).to(at::kDouble).clone();
}

Abduction Model::value_to_noise(int64_t node, const Tensor& parents, const Tensor& value,
                                const Tensor& uniforms) const {
  const auto noise_where_it_passes = [&](const Tensor& level) {
    Tensor noise = at::full_like(uniforms, 0.5);
    for (int bit = 2; bit < 45; ++bit) {
      noise -= (noise_to_value(node, parents, noise) - level).sign() * std::ldexp(1.0, -bit);
    }
    return noise;
  };
  return {at::lerp(noise_where_it_passes(value - 1e-12), noise_where_it_passes(value + 1e-12), uniforms),
          at::zeros_like(value, at::kBool)};
}

Formula reads(const std::string& name) {
  return {{name}, [](const Columns& x) { return x[0]; }};
}

Ensemble ensemble(const std::vector<Equation>& equations) { return {std::make_shared<Model>(equations)}; }

Equation linear(const std::string& name, const std::map<std::string, double>& weights, double noise_sd) {
  Names parents;
  for (const auto& [parent, weight] : weights) parents.push_back(parent);
  return {name, parents, [=](const Columns& x, const Tensor& u) {
            Tensor value = probit(u) * noise_sd;
            for (size_t i = 0; i < x.size(); ++i) value += x[i] * weights.at(parents[i]);
            return value;
          }};
}

Tensor coin(const Tensor& probability, const Tensor& uniform) {
  return (uniform > 1 - probability).to(at::kDouble);
}

Dataset draw_rows(const Ensemble& model, int64_t rows, Seed seed) {
  const auto& truth = dynamic_cast<const Model&>(*model.front());
  Variables variables;
  for (const auto& name : truth.graph().names()) {
    const int64_t levels = truth.levels(std::ssize(variables));
    Variable& variable = variables.emplace_back(name, levels > 0 ? Kind::unordered : Kind::number);
    while (std::ssize(variable.levels) < levels)
      variable.levels.push_back(std::to_string(variable.levels.size()));
  }

  return {variables, noise_to_values(truth, uniforms({total_noise_width(truth), rows}, seed))};
}

}  // namespace icc::exact
