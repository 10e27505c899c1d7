#include "flow/joint_mmd.hpp"

#include "flow/mechanism.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

/// [members, features, rows], differentiable in the flow's parameters.
Tensor generated_features(const CausalFlow& flow, const std::vector<Tensor>& noises) {
  std::vector<Tensor> features;
  for (int64_t node = 0; node < flow.graph.size(); ++node) {
    const Mechanism& mechanism = *flow.mechanisms[node];
    const Support& support = mechanism.support();
    const Tensor& noise = noises[node];
    if (!mechanism.has_network()) {
      features.push_back(support.features(mechanism.noise_to_value({}, noise)));
      continue;
    }
    std::vector<Tensor> parents;
    for (const int64_t parent : flow.graph.parents(node)) parents.push_back(features[parent]);
    const Tensor law = mechanism.features_to_law({at::cat(parents, 1)});
    const Tensor relaxed = mechanism.family().relaxed_features(law, noise);
    const Tensor exact =
        support.features(support.decode(mechanism.family().noise_to_code(law.detach(), noise)));
    features.push_back(exact + (relaxed - relaxed.detach()));
  }
  return at::cat(features, 1);
}

/// [members, rows of first, rows of second], from features already divided by the kernel's length.
Tensor gaussian_kernel(const Tensor& first, const Tensor& second) {
  const Tensor norms = first.square().sum(1).unsqueeze(2) + second.square().sum(1).unsqueeze(1);
  return at::baddbmm(norms, first.transpose(1, 2), second, -0.5).exp();
}

}  // namespace

JointNoise::JointNoise(const CausalFlow& flow, int64_t rows, Seed seed) {
  for (const auto& mechanism : flow.mechanisms) {
    const Tensor drawn =
        uniforms({2, mechanism->members(), mechanism->noise_width(), rows}, seed.child(starts_.size()))
            .to(mechanism->support().values.device());
    starts_.push_back(drawn[0]);
    strides_.push_back(drawn[1]);
  }
}

std::vector<Tensor> JointNoise::operator()(Seed seed) const {
  // An even count under 2^21 keeps every sum exact and at the centre of a cell of `uniforms`, so never at 0.
  const auto count = static_cast<int64_t>(2 * (seed.value() % (1U << 20U)));
  std::vector<Tensor> noise = at::_foreach_add(starts_, strides_, count);
  at::_foreach_frac_(noise);
  return noise;
}

Tensor joint_mmd(const CausalFlow& flow, const Tensor& real, const Tensor& weights,
                 const std::vector<Tensor>& noise, double length) {
  std::vector<Tensor> columns;
  columns.reserve(flow.graph.size());
  for (int64_t node = 0; node < flow.graph.size(); ++node) {
    columns.push_back(flow.mechanisms[node]->support().features(real[node]));
  }
  const Tensor observed = at::cat(columns, 1) / length;
  const Tensor generated = generated_features(flow, noise) / length;
  const int64_t rows = generated.size(2);
  // Leaving out each generated row's likeness to itself keeps the estimate from favouring a narrow flow.
  const Tensor among_generated =
      (gaussian_kernel(generated, generated).sum({1, 2}) - rows) / (rows * (rows - 1));
  const Tensor to_real = gaussian_kernel(observed, generated).mean(2);
  const Tensor among_real = gaussian_kernel(observed, observed).bmm(weights.unsqueeze(2)).squeeze(2);
  return among_generated.sum() + ((among_real - (2 * to_real)) * weights).sum();
}

}  // namespace icc
