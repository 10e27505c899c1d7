#include "icc/model/structural_model.hpp"

#include <numeric>
#include <stdexcept>

#include "tensor/random.hpp"

namespace icc {
namespace {

Nodes downstream_of(const StructuralModel& model, const Interventions& held) {
  Nodes nodes;
  for (const auto& [node, value] : held) nodes.push_back(node);
  return model.graph().with_descendants(nodes);
}

Tensor recompute(const StructuralModel& model, const Tensor& noise, Tensor values, const Nodes& nodes,
                 const Interventions& held) {
  const auto own_noise = noise.split_with_sizes(noise_widths(model));
  const Nodes reached = downstream_of(model, held);
  for (const int64_t node : nodes) {
    if (held.contains(node)) {
      values[node].fill_(held.at(node));
      continue;
    }
    const Tensor parents = values_of(model.graph().parents(node), values);
    values[node].copy_(std::ranges::binary_search(reached, node)
                           ? model.intervened_value(node, parents, own_noise[node], held)
                           : model.noise_to_value(node, parents, own_noise[node]));
  }
  return values;
}

}  // namespace

Abduction StructuralModel::value_to_noise(int64_t /*node*/, const Tensor& /*parents*/,
                                          const Tensor& /*value*/, const Tensor& /*uniforms*/) const {
  throw std::logic_error("this structural model cannot recover noise from values");
}

Tensor StructuralModel::surprise(int64_t node, const Tensor& parents, const Tensor& value) const {
  const auto end = [&](double side) {
    return value_to_noise(node, parents, value, at::full_like(value, side).unsqueeze(0)).noise[0];
  };
  return surprise_of(end(0), end(1));
}

Tensor surprise_of(const Tensor& below, const Tensor& through) {
  return -probit(at::minimum(through, 1 - below).clamp_(1e-15, 0.5));
}

Tensor StructuralModel::log_likelihood(int64_t /*node*/, const Tensor& /*parents*/,
                                       const Tensor& /*value*/) const {
  throw std::logic_error("this structural model has no likelihood, so it cannot fill in blanks");
}

std::vector<int64_t> noise_widths(const StructuralModel& model) {
  std::vector<int64_t> widths(model.graph().size());
  for (int64_t node = 0; node < std::ssize(widths); ++node) widths[node] = model.noise_width(node);
  return widths;
}

int64_t total_noise_width(const StructuralModel& model) {
  const auto widths = noise_widths(model);
  return std::reduce(widths.begin(), widths.end());
}

Tensor values_of(const Nodes& nodes, const Tensor& values) {
  std::vector<Tensor> columns;
  for (const int64_t node : nodes) columns.push_back(values[node]);
  return columns.empty() ? values.narrow(0, 0, 0) : at::stack(columns);
}

Tensor noise_to_values(const StructuralModel& model, const Tensor& noise, const Interventions& held) {
  const Nodes all = model.graph().nodes();
  return recompute(model, noise, noise.new_empty({std::ssize(all), noise.size(1)}), all, held);
}

Tensor counterfactual(const StructuralModel& model, const Tensor& noise, const Tensor& values,
                      const Interventions& held) {
  return recompute(model, noise, values.clone(), downstream_of(model, held), held);
}

Tensor sample_rows(const Ensemble& models, int64_t rows, Seed seed, at::Device device,
                   const Interventions& held) {
  const int64_t each = (rows + std::ssize(models) - 1) / std::ssize(models);
  std::vector<Tensor> parts;
  for (const auto& model : models) {
    parts.push_back(noise_to_values(
        *model, uniforms({total_noise_width(*model), each}, seed.child(parts.size())).to(device), held));
  }
  return at::stack(parts, 2).flatten(1).slice(1, 0, rows);
}

}  // namespace icc
