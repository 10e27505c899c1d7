#include <torch/csrc/autograd/autograd.h>

#include "icc/tensor/dense.hpp"
#include "model/replicates.hpp"
#include "support/matchers.hpp"
#include "tensor/distinct.hpp"
#include "tensor/fused.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

// These pin LibTorch's private Sobol functions.
TEST(Sobol, PutsOnePointInEveryStratumOfEveryDimension) {
  const SobolSequence points(50, 64, 3);
  const Tensor all = at::cat({points.block(0), points.block(1), points.block(2), points.block(3)}, 1);
  EXPECT_EQ(largest_gap((all * 256).floor().t().msort().t(), at::arange(256)), 0);
  EXPECT_EQ(largest_gap((points.block(5) * 64).floor().t().msort().t(), at::arange(64)), 0);
}

TEST(Sobol, FirstTwoDimensionsFillAGrid) {
  const Tensor cells = (SobolSequence(2, 256, 1).block(0) * 16).floor();
  EXPECT_EQ(largest_gap(((cells[0] * 16) + cells[1]).msort(), at::arange(256)), 0);
}

TEST(Sobol, EachPointIsUniformOverScrambles) {
  std::vector<Tensor> points;
  for (uint64_t seed = 0; seed < 400; ++seed) points.push_back(SobolSequence(3, 2, seed).block(0));
  EXPECT_LT(largest_gap(at::stack(points).mean(0), column({0.5})), 0.05);
  EXPECT_NEAR(at::stack(points).var().item<double>(), 1.0 / 12, 0.005);
}

TEST(Sobol, GoesOnPastTheEndOfItsTable) {
  const Tensor points = SobolSequence(21'300, 4, 1).block(1);
  EXPECT_EQ(points.size(0), 21'300);
  EXPECT_NEAR(mean_of(points.slice(0, 21'201)), 0.5, 0.05);
}

TEST(DistinctRows, AgreeWithSorting) {
  for (int64_t seed = 0; seed < 20; ++seed) {
    const Tensor values =
        ((uniforms({1 + (seed % 9), 500}, seed) * static_cast<double>(2 + (seed % 3))).floor() - 1) *
        std::pow(10, seed - 9);
    const auto [representatives, kinds] = distinct_rows(values);
    EXPECT_EQ(representatives.numel(), std::get<0>(at::unique_dim(values, 1)).size(1));
    EXPECT_EQ(largest_gap(take_rows(take_rows(values, representatives), kinds), values), 0);
  }
}

TEST(Dense, AgreesWithDoubleArithmeticInValuesAndGradientsForAnyShapeAndLayout) {
  std::mt19937_64 random(1);
  const auto up_to = [&](uint64_t most) { return static_cast<int64_t>(1 + (random() % most)); };
  const auto matrices = [&](int64_t members, int64_t height, int64_t width) {
    const Tensor wide = normals({members, height, 2 * width}, random()).to(at::kFloat);
    const Tensor strided = wide.slice(2, 0, width);
    return std::array{strided, strided.contiguous(), strided.mT().contiguous().mT()}
        .at(random() % 3)
        .requires_grad_();
  };
  for (int trial = 0; trial < 60; ++trial) {
    const auto [members, outputs, inputs, rows] = std::array{up_to(3), up_to(60), up_to(60), up_to(600)};
    const std::vector operands{matrices(members, outputs, inputs), matrices(members, inputs, rows),
                               trial % 2 == 0 ? matrices(members, outputs, 1) : matrices(members, 1, rows)};
    const Tensor exact = (operands[0].to(at::kDouble).bmm(operands[1].to(at::kDouble)) + operands[2]).relu();
    const auto compute = [&] { return dense(operands[0], operands[1], operands[2], Activation::relu); };
    const auto gradients = torch::autograd::grad({compute().square().mean()}, operands);
    const auto exact_gradients = torch::autograd::grad({exact.square().mean()}, operands);
    for (size_t i = 0; i < 3; ++i) EXPECT_LT(largest_gap(gradients[i], exact_gradients[i]), 1e-4) << trial;
    const at::NoGradGuard no_grad;
    EXPECT_LT(largest_gap(compute(), exact), 1e-4) << trial;
  }
}

TEST(Fused, GivesWhatItsFormulaGivesOnTensorsUnderAnyBroadcast) {
  const auto formula = [](const auto& x, const auto& y, const auto& z) {
    return each::where(x > y, each::exp2(each::clamp(x * 30, -90, 4)), each::log(each::abs(y) + 1e-3F)) +
           each::sigmoid(z * 20);
  };
  for (const int64_t rows : {1, 7, 256, 700}) {
    const Tensor x = normals({3, rows, 5}, rows).to(at::kFloat).mT();
    const Tensor y = normals({3, 2, rows}, rows + 1).slice(1, 1);
    const Tensor z = normals({5, 1}, rows + 2).to(at::kFloat);
    EXPECT_LT(largest_gap(fused(formula, x, y, z), formula(x, y.to(at::kFloat), z)), 1e-5) << rows;
  }
}

TEST(QuickProbit, KeepsBothTails) {
  const Tensor scores = at::linspace(-7, 7, 2001, at::kDouble);
  EXPECT_LT(largest_gap(quick_probit(at::special_erfc(-scores / std::numbers::sqrt2) / 2), scores), 3e-5);
}

TEST(LatinSupercube, KeepsEachNetAndJoinsThemAtRandom) {
  const Tensor points = latin_supercube(SobolSequence(2, 256, 1).block(0), {40, 40}, 2);
  const Tensor cells = (points * 16).floor();
  for (const int64_t k : {0, 17, 39})
    EXPECT_EQ(std::get<0>(at::_unique((cells[k] * 16) + cells[40 + k])).numel(), 256);
  EXPECT_LT((points.slice(0, 0, 40).corrcoef() - at::eye(40)).abs().max().item<double>(), 0.3);
}

TEST(InPieces, GivesEveryRowItsOwnResultFromAFewSizes) {
  std::set<int64_t> sizes;
  for (int64_t rows = 128; rows < 2000; rows += 7) {
    const Tensor values = normals({2, rows}, rows);
    const auto difference = [&](const Tensor& part) {
      if (part.size(1) >= 128) sizes.insert(part.size(1));
      return part[0] - part[1];
    };
    EXPECT_EQ(largest_gap(in_pieces(values, 512, difference), values[0] - values[1]), 0);
  }
  EXPECT_THAT(sizes, ElementsAre(128, 160, 192, 224, 256, 320, 384, 448, 512));
}

TEST(ParallelFor, RunsEachTaskOnceAndRethrowsTheLowestFailure) {
  std::vector<int> runs(100);
  parallel_for(100, {.threads = 7}, [&](int64_t task) { ++runs[task]; });
  EXPECT_THAT(runs, testing::Each(1));
  const auto fail_from_3 = [](int64_t task) {
    if (task >= 3) throw std::runtime_error(std::to_string(task));
  };
  EXPECT_THAT([&] { parallel_for(50, {.threads = 4}, fail_from_3); },
              testing::ThrowsMessage<std::runtime_error>("3"));
}

TEST(Summarise, TakesTheErrorFromWithinModelsAndTheIntervalFromBetweenThem) {
  // The models' means are 1, 2 and 3, and each has variance 0.02 within. t(2) = 4.3027.
  const Estimate estimate = summarise(column({0.9, 1.1, 1.9, 2.1, 2.9, 3.1}).view({3, 2, 1}))[0];
  EXPECT_DOUBLE_EQ(estimate.value, 2);
  EXPECT_NEAR(estimate.standard_error, std::sqrt(0.02 / 6), 1e-12);
  EXPECT_NEAR(estimate.high, 2 + (4.3027 * std::sqrt(4.0 / 3)), 1e-3);
}

}  // namespace
}  // namespace icc::test
