#include <boost/math/quadrature/gauss.hpp>
#include <torch/csrc/autograd/autograd.h>

#include "icc/baselines/methods.hpp"
#include "icc/predictor/relevance.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

class Gradients {
 public:
  explicit Gradients(const Subject& subject)
      : model_(subject.predictor().differentiable()),
        mean_(model_->encode(subject.reference().values).mean(1, /*keepdim=*/true)),
        to_inputs_(at::one_hot(model_->owners(), subject.inputs()).t().to(at::kFloat)),
        is_indicator_((to_inputs_.sum(1) > 1).index_select(0, model_->owners()).unsqueeze(1)) {}

  [[nodiscard]] Tensor features(const Chunk& chunk) const { return model_->encode(chunk.values); }
  [[nodiscard]] const Tensor& mean() const { return mean_; }

  /// At `points` [features, rows, count], in the same shape.
  [[nodiscard]] Tensor at(const Chunk& chunk, const Tensor& points) const {
    const at::AutoGradMode with_grad(true);
    const Tensor flat = points.flatten(1).detach().requires_grad_();
    return torch::autograd::grad({own_outputs(chunk, model_->predict_encoded(flat)).sum()}, {flat})
        .front()
        .reshape(points.sizes());
  }

  /// Sums gradient times `factor` over each input's features. A category's indicators have no slope one by
  /// one, so whatever the method they are weighted by the step from their mean to the row's level.
  [[nodiscard]] Tensor by_input(const Tensor& gradient, const Tensor& features, const Tensor& factor) const {
    return to_inputs_.mm(gradient * at::where(is_indicator_, features - mean_, factor));
  }

 private:
  const Differentiable* model_;
  Tensor mean_;
  Tensor to_inputs_;
  Tensor is_indicator_;
};

}  // namespace

Tensor integrated_gradients(const Subject& subject, bool multiply) {
  // Boost lists the positive half of a rule on (-1, 1).
  using Rule = boost::math::quadrature::gauss<double, 50>;
  const auto floats = subject.rows().options().dtype(at::kFloat);
  const Tensor half_nodes = at::tensor(at::ArrayRef<double>(Rule::abscissa()), at::kDouble);
  const Tensor nodes = ((at::cat({-half_nodes, half_nodes}) + 1) / 2).to(floats);
  const Tensor weights =
      (at::tensor(at::ArrayRef<double>(Rule::weights()), at::kDouble).repeat({2}) / 2).to(floats);

  const Gradients gradients(subject);
  return subject.for_rows(4 * nodes.numel(), [&](const Chunk& chunk) {
    const Tensor features = gradients.features(chunk);
    const Tensor step = features - gradients.mean();
    const Tensor mean_gradient =
        gradients.at(chunk, gradients.mean().unsqueeze(2) + (step.unsqueeze(2) * nodes)).matmul(weights);
    return gradients.by_input(mean_gradient, features, multiply ? step : at::ones_like(step));
  });
}

Tensor smoothgrad(const Subject& subject, int64_t draws, double noise_sd) {
  const Gradients gradients(subject);
  const Tensor noise =
      (normals({gradients.mean().size(0), 1, draws}, subject.seed().child("smoothgrad")) * noise_sd)
          .to(gradients.mean());
  return subject.for_rows(4 * draws, [&](const Chunk& chunk) {
    const Tensor features = gradients.features(chunk);
    return gradients.by_input(gradients.at(chunk, features.unsqueeze(2) + noise).mean(2), features,
                              at::ones_like(features));
  });
}

Tensor gradient_times_input(const Subject& subject) {
  const Gradients gradients(subject);
  return subject.for_rows(4, [&](const Chunk& chunk) {
    const Tensor features = gradients.features(chunk);
    return gradients.by_input(gradients.at(chunk, features.unsqueeze(2)).squeeze(2), features, features);
  });
}

Tensor lrp(const Subject& subject, const Mlp& mlp, int64_t first_output, double epsilon) {
  return subject.for_rows(4, [&](const Chunk& chunk) {
    const Tensor features = mlp.encode(chunk.values).unsqueeze(0);
    const auto z = preactivations(mlp.network(), features);
    const int64_t outputs = z.back().size(1);
    const Tensor chosen = at::one_hot(chunk.outputs + first_output, outputs).t().to(at::kFloat);
    const Tensor start = z.back() * (outputs == 1 ? chosen : chosen - (1.0 / static_cast<double>(outputs)));
    return mlp.encoder().sum_by_variable(
        propagate_relevance(mlp.network(), features, z, start, epsilon).squeeze(0));
  });
}

}  // namespace icc
