#include "icc/model/estimate.hpp"
#include "icc/tensor/distinct.hpp"
#include "icc/tensor/parallel.hpp"
#include "icc/tensor/random.hpp"
#include "support/matchers.hpp"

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

TEST(ParallelFor, RunsEachTaskOnceAndRethrowsTheLowestFailure) {
  std::vector<int> runs(100);
  parallel_for(100, 7, [&](int64_t task) { ++runs[task]; });
  EXPECT_THAT(runs, testing::Each(1));
  const auto fail_from_3 = [](int64_t task) {
    if (task >= 3) throw std::runtime_error(std::to_string(task));
  };
  EXPECT_THAT([&] { parallel_for(50, 4, fail_from_3); }, testing::ThrowsMessage<std::runtime_error>("3"));
}

TEST(Summarise, TakesTheErrorFromWithinModelsAndTheIntervalFromBetweenThem) {
  // The models' means are 1, 2 and 3, and each has variance 0.02 within. t(2) = 4.3027.
  const Estimate estimate = summarise(column({0.9, 1.1, 1.9, 2.1, 2.9, 3.1}).view({3, 2, 1})).front();
  EXPECT_DOUBLE_EQ(estimate.value, 2);
  EXPECT_NEAR(estimate.standard_error, std::sqrt(0.02 / 6), 1e-12);
  EXPECT_NEAR(estimate.high, 2 + (4.3027 * std::sqrt(4.0 / 3)), 1e-3);
}

}  // namespace
}  // namespace icc::test
