#include "structure/patterns.hpp"

#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

Signal with_unit_information(const Tensor& scores) { return {scores, at::ones_like(scores)}; }

TEST(Patterns, AreSeldomFoundInNoiseOrInRareEvents) {
  int found = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Tensor u = uniforms({4, seed % 4 < 2 ? 300 : 3000}, seed);
    const std::vector<Cause> causes{
        {probit(u[0]).exp(), true}, {(u[1] * 100).floor(), true}, {(u[2] * 5).floor(), false}};
    const Tensor chance = 0.05 * u[0].pow(4);
    const Signal signal = seed % 2 == 0 ? with_unit_information(probit(u[3]))
                                        : Signal{(u[3] < chance).to(at::kDouble) - chance, chance};
    const double evidence = find_waves(causes, signal).evidence + find_steps(causes, signal).evidence +
                            find_table(causes, signal, 8, seed).evidence;
    found += evidence > 0 ? 1 : 0;
    EXPECT_LT(evidence, 6) << seed;
    EXPECT_LT(neighbour_correlation(causes, signal.scores.unsqueeze(0)).z, 3.5) << seed;
  }
  EXPECT_LE(found, 15);
}

TEST(Patterns, GiveAWavesFrequencyAndAStepsPlaceInAnyUnits) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Tensor u = uniforms({3, 3000}, seed);
    const double unit = std::pow(10.0, (2.0 * static_cast<double>(seed)) - 6);
    const std::vector<Cause> causes{{u[0], true}, {(u[1] + 1000) * unit, true}};
    const double frequency = 20 + (90 * static_cast<double>(seed));
    const Basis waves =
        find_waves(causes, with_unit_information((frequency * u[1]).cos() + probit(u[2]))).basis;
    EXPECT_NEAR(std::abs(waves.waves[0][1].item<double>()) * unit, frequency, 0.5);
    const Basis steps = find_steps(causes, with_unit_information((2 * (u[1] > 0.3)) + probit(u[2]))).basis;
    EXPECT_NEAR(steps.steps[0][2].item<double>() / unit, -1000.3, 0.005);
  }
}

// A draw from the posterior is as closely tied to the rows as the true effects are. An estimate would be
// closer.
TEST(Patterns, DrawATablesEffectsSoThatTheyExplainWhatTheTrueOnesDo) {
  const Tensor codes = at::arange(6000, at::kLong).remainder(1000);
  const Tensor effects = 0.7 * normals({1000}, 1).take(codes);
  const Tensor scores = effects + normals({6000}, 2);
  const Basis basis = find_table({{codes, true}}, with_unit_information(scores), 8, 3).basis;
  const auto explained = [&](const Tensor& feature) {
    return at::stack({feature.to(at::kDouble), scores}).corrcoef()[0][1].square().item<double>();
  };
  for (const Tensor& draw : basis.features(codes.to(at::kDouble).expand({1, 8, -1})).front().unbind())
    EXPECT_NEAR(explained(draw[0]), explained(effects), 0.04);
}

TEST(Patterns, NeighboursShowThePartThatParentsExplainOfAnyForm) {
  const Tensor u = uniforms({4, 8000}, 1);
  const Tensor hidden = std::numbers::sqrt2 * (2 * std::numbers::pi * u.slice(0, 0, 3).sum(0)).sin();
  EXPECT_NEAR(
      neighbour_correlation({{u[0], true}, {u[1], true}, {u[2], true}}, (hidden + probit(u[3])).unsqueeze(0))
          .value,
      0.5, 0.04);
}

}  // namespace
}  // namespace icc::test
