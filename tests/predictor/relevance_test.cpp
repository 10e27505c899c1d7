#include "icc/predictor/relevance.hpp"

#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

Network double_network(const std::vector<int64_t>& widths, Seed seed) {
  Network network = Network::random(1, widths, seed, at::kCPU);
  for (auto& layer : network.layers) layer = {layer.weight.to(at::kDouble) * 2, layer.bias.to(at::kDouble)};
  return network;
}

Tensor relevance(const Network& network, const Tensor& x, double epsilon = 0) {
  const auto z = preactivations(network, x);
  return propagate_relevance(network, x, z, output_relevance(z.back()), epsilon);
}

TEST(Lrp, FollowsTheLayerByLayerRuleAtAnyDepth) {
  std::vector<int64_t> widths{3, 2};
  for (uint64_t seed = 0; seed < 5; ++seed, widths.insert(widths.begin() + 1, 6)) {
    for (const double epsilon : {0.0, 0.1}) {
      const Network network = double_network(widths, seed);
      const Tensor x = normals({1, 3, 10}, seed);
      const auto z = preactivations(network, x);
      Tensor expected = z.back().softmax(1)[0];
      for (size_t i = z.size(); i-- > 0;) {
        const Tensor activations = i == 0 ? x[0] : z[i - 1][0].relu();
        expected = at::einsum("jn,kj,kn->jn", {activations, network.layers[i].weight[0],
                                               expected / (z[i][0] + (epsilon * z[i][0].sign()))});
      }
      EXPECT_LT(largest_gap(relevance(network, x, epsilon), expected), 1e-5);
    }
  }
}

TEST(Lrp, ConservesRelevanceWithoutBiases) {
  const Network network = double_network({4, 20, 20, 1}, 1);
  for (const auto& layer : network.layers) layer.bias.zero_();
  const Tensor x = normals({1, 4, 50}, 2);
  EXPECT_LT(largest_gap(relevance(network, x).sum(1), preactivations(network, x).back()[0]), 1e-7);
}

TEST(Guidance, PenaltiesHaveTheGradientsOfFiniteDifferences) {
  const Tensor x = normals({1, 3, 8}, 2);
  const Encoder encoder = Encoder::fit({{{"a"}, {"b"}, {"c"}}, x[0]}, Scaling::none);
  for (const Penalty kind : {Penalty::published, Penalty::irrelevant}) {
    for (const int64_t outputs : {1, 2}) {
      const Network network = double_network({3, 9, 9, outputs}, 3);
      const auto penalty = [&] {
        const Pass pass{&encoder, &network, x, preactivations(network, x), at::ones_like(x[0][0]) / 8};
        // The share's total is held fixed, so it is the numerator that has a gradient.
        return kind == Penalty::published ? guidance_penalty(kind, column({1, 0, 0}), pass).sum()
                                          : absolute_relevance(pass)[0][0];
      };
      for (const auto& layer : network.layers) {
        layer.weight.requires_grad_(true);
        penalty().backward();
        const at::NoGradGuard no_grad;
        layer.weight.requires_grad_(false);
        const Tensor step = normals(layer.weight.sizes(), 4) * 1e-7;
        const auto before = penalty().item<double>();
        layer.weight.add_(step);
        EXPECT_NEAR((penalty().item<double>() - before) / (layer.weight.grad() * step).sum().item<double>(),
                    1, 1e-3);
      }
    }
  }
}

// One layer with weights (2, 1, 0, 0) at a = 3 and the first level. Measured from 0, or from the second row,
// the relevances are 6 and 1.
TEST(Guidance, CountsACategoryAsOneInput) {
  const Dataset row{{{"a"}, {"b", Kind::unordered, {"p", "q", "r"}}}, column({3, 0, 0, 1}).view({2, 2})};
  const Encoder encoder = Encoder::fit(row, Scaling::none);
  const Network network{{{at::tensor({2.F, 1.F, 0.F, 0.F}).view({1, 1, 4}), at::zeros({1, 1, 1})}}};
  const Tensor x = encoder.encode(row.values).unsqueeze(0);
  const auto penalty = [&](Penalty kind, const Tensor& by_input) {
    return guidance_penalty(kind, by_input,
                            {&encoder, &network, x, preactivations(network, x), at::tensor({1.F, 0.F})})
        .item<double>();
  };
  EXPECT_NEAR(penalty(Penalty::irrelevant, column({0, 1})), 1.0 / 7, 1e-6);
  EXPECT_NEAR(penalty(Penalty::published, column({1, 0})), (1 - (5 / std::sqrt(37))) / 2, 1e-6);
}

}  // namespace
}  // namespace icc::test
