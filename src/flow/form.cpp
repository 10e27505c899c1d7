#include "flow/form.hpp"

namespace icc {
namespace {

Tensor cell_edges(const Support& support) {
  // A common value needs a wide cell, and normal scores give it one. Without any, the smooth warp is better.
  const Tensor inner = support.has_atom()
                           ? probit(support.frequencies.cumsum(0).slice(0, 0, -1).clamp(1e-9, 1 - 1e-9))
                           : midpoints(support.warp(support.values));
  return at::cat({inner.slice(0, 0, 1) - 1, inner, inner.slice(0, -1) + 1});
}

}  // namespace

Form Form::choose(const Support& support) {
  const auto floats = support.values.options().dtype(at::kFloat);
  if (support.variable.lacks_order() || support.has_few_values()) {
    return {.kind = support.variable.lacks_order() ? Kind::gumbel_levels : Kind::monotone_levels,
            .sensitivities = at::ones({support.size(), 1}, floats),
            .logits = support.frequencies.clamp_min(1e-9).log().to(at::kFloat).unsqueeze(1)};
  }
  // The bend crowds the knots where the mass is, so a gap between two modes is smeared over little of it.
  // Such a gap needs a steep segment early in training, hence the shape's rate.
  const Spline spline{.segments = 24,
                      .reach = 3.2,
                      .bend = 1.5,
                      .shape_rate = 3,
                      .flattest = -18,
                      .steepest = 6,
                      .lookup_size = 1L << 14};
  // The data say much about one shared shape, and little about how it changes with the parents.
  const Tensor sensitivities = at::full({2 + spline.segments, 1}, 0.3, floats);
  sensitivities.slice(0, 0, 2).fill_(1);
  return {
      .kind = Kind::spline, .sensitivities = sensitivities, .edges = cell_edges(support), .spline = spline};
}

Form Form::load(const NamedTensors& tensors, const std::string& prefix) {
  Form form{static_cast<Kind>(tensors.at(prefix + "family").item<int>()),
            tensors.at(prefix + "sensitivities")};
  if (form.kind != Kind::spline) {
    form.logits = tensors.at(prefix + "logits");
    return form;
  }
  form.edges = tensors.at(prefix + "edges");
  const auto saved = to_vector(tensors.at(prefix + "spline"));
  form.spline = {std::lround(saved[0]), saved[1], saved[2], saved[3], saved[4], saved[5],
                 std::lround(saved[6])};
  return form;
}

void Form::save(NamedTensors& tensors, const std::string& prefix) const {
  tensors[prefix + "family"] = at::scalar_tensor(static_cast<int>(kind), at::kDouble);
  tensors[prefix + "sensitivities"] = sensitivities;
  if (kind != Kind::spline) {
    tensors[prefix + "logits"] = logits;
    return;
  }
  tensors[prefix + "edges"] = edges;
  tensors[prefix + "spline"] =
      at::tensor({static_cast<double>(spline.segments), spline.reach, spline.bend, spline.shape_rate,
                  spline.flattest, spline.steepest, static_cast<double>(spline.lookup_size)},
                 at::kDouble);
}

}  // namespace icc
