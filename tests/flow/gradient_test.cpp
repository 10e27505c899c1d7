// The gradients that are written out, against autograd on the losses' definitions.

#include <torch/csrc/autograd/autograd.h>

#include "flow/mechanism.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

Tensor floats(at::IntArrayRef shape, Seed seed) { return normals(shape, seed).to(at::kFloat); }

TEST(Conditioner, GivesAutogradsGradientsWithALookUpForACategory) {
  const Conditioner network = Conditioner::untrained(2, 9, 8, floats({3, 1}, 1), 2);
  for (Seed seed = 3; const Tensor& parameter : network.parameters())
    parameter.copy_(floats(parameter.sizes(), seed = seed.child(0)) / 2);
  const Tensor codes = (uniforms({2, 1, 50}, 4) * 6).to(at::kLong);
  const Features compact{floats({2, 3, 50}, 5), {{1, 6, codes, floats({2, 1, 50}, 6)}}};
  const Tensor indicators = at::zeros({2, 6, 50}).scatter_(1, codes, compact.coded[0].heights);
  const Features spread{at::cat({compact.plain.slice(1, 0, 1), indicators, compact.plain.slice(1, 1)}, 1)};
  EXPECT_LT(largest_gap(network(compact), network(spread)), 1e-4);

  const auto found = network.gradients(compact, [](const Tensor& outputs) { return outputs.cos(); });
  for (const Tensor& parameter : network.parameters()) parameter.requires_grad_();
  const auto expected = torch::autograd::grad({network(spread).sin().sum()}, network.parameters());
  for (size_t i = 0; i < expected.size(); ++i) EXPECT_LT(largest_gap(found[i], expected[i]), 1e-3) << i;
}

/// A proper loss is least at the true law, so under the law's own chances its gradient has mean 0, and under
/// others not.
TEST(Family, HasNoMeanGradientAtTheTrueLawAndPointsTowardsItElsewhere) {
  const Tensor draws = normals({2000}, 1);
  for (const Tensor& values :
       {(draws * 20).round(), (draws * 20).round().relu(), draws.round().clamp(-2, 2)}) {
    const Support support = Support::fit({"x"}, values);
    const Mechanism mechanism(support, {support}, {}, 1);
    const Family& family = mechanism.family();
    const Tensor codes = at::arange(support.size()).unsqueeze(0);
    const auto for_each_code = [&](const Tensor& outputs) {
      return outputs.expand({-1, -1, support.size()}).contiguous();
    };
    const Tensor truth = 0.1 * floats({1, mechanism.form().sensitivities.size(0), 1}, 2);
    const Tensor chances = family.log_probability(family.law(for_each_code(truth)), codes).exp().unsqueeze(1);
    const auto mean_gradient = [&](const Tensor& outputs) {
      return family.gradient(for_each_code(outputs), codes, chances).sum(2);
    };
    EXPECT_LT(mean_gradient(truth).abs().max().item<double>(), 1e-4);

    // Near the truth it is a Hessian times the step, so it is positive along any step.
    for (uint64_t seed = 0; seed < 5; ++seed) {
      const Tensor step = 0.03 * floats(truth.sizes(), 10 + seed);
      EXPECT_GT((mean_gradient(truth + step) * step.squeeze(2)).sum().item<double>(), 0);
    }
  }
}

// With cells too narrow to matter, the CRPS is the mean pinball loss of the knots, which `score` gives.
TEST(Family, GivesTheSlopeOfTheCrps) {
  const Support support = Support::fit({"x"}, normals({4000}, 1));
  const Mechanism mechanism(support, {support}, {}, 1);
  const Family& family = mechanism.family();
  const Tensor codes = at::arange(100, 3900).unsqueeze(0);
  const Tensor outputs = (0.2 * floats({1, 26, 1}, 2)).expand({-1, -1, codes.numel()});
  const Tensor found = family.gradient(outputs, codes, at::ones({1, 1, codes.numel()})).mean(2).flatten();
  for (const int64_t output : {0, 1, 9, 14}) {
    const auto at_step = [&](double size) {
      const Tensor moved = outputs.clone();
      moved[0][output].add_(size);
      return mean_of(family.score(family.law(moved), codes));
    };
    EXPECT_NEAR(found[output].item<double>(), (at_step(0.05) - at_step(-0.05)) / 0.1, 0.002) << output;
  }
}

}  // namespace
}  // namespace icc::test
