#include "icc/training/minimise.hpp"

#include "flow/resamples.hpp"
#include "support/matchers.hpp"
#include "training/batches.hpp"

namespace icc::test {
namespace {

TEST(Minimise, PlainDescentFollowsItsClosedForm) {
  const Tensor x = at::ones({1});
  minimise({x}, {.loss = [&](int64_t) { return x.square().sum(); }},
           {.optimizer = Optimizer::sgd, .learning_rate = 0.1, .max_steps = 7, .steps_per_check = 3});
  EXPECT_NEAR(x.item<double>(), std::pow(0.8, 7), 1e-6);
}

TEST(Minimise, StopsEarlyAndKeepsWhatValidatedBest) {
  const Tensor x = at::zeros({1});
  const auto [steps, ending] = minimise({x},
                                        {.loss = [&](int64_t) { return (x - 10).square().sum(); },
                                         .validation = [&] { return (x - 1).square().item<double>(); }},
                                        {.learning_rate = 0.01, .steps_per_check = 5});
  EXPECT_NEAR(x.item<double>(), 1, 0.05);
  EXPECT_LT(steps, 200);
  EXPECT_EQ(ending, Ending::plateau);
}

TEST(Batches, WeighRepeatedRowsByTheirCounts) {
  const Batches batches({column({5, 7, 5, 5}).t()}, index_tensor({0, 1, 2, 3, 1, 1, 1, 0}).view({2, 4}), 3);
  const Batch batch = batches[9];
  EXPECT_EQ(largest_gap((batches.values(batch)[0] * batch.weights).sum(1), column({5.5, 6.5}).flatten()), 0);
}

TEST(Batches, GoRoundWithoutSkippingARow) {
  const Batches batches({at::arange(5, at::kDouble).unsqueeze(0)}, at::arange(5, at::kLong).unsqueeze(0), 2);
  EXPECT_THAT(to_vector(batches.values(batches[2])), ElementsAre(4, 0));
}

TEST(Resample, IsBalancedAndHoldsOutOnlyUnseenRows) {
  const auto [training, held_out] = resample(200, 8, 1, at::kCPU);
  EXPECT_THAT(to_vector(training.flatten().bincount()), testing::Each(8));
  EXPECT_GT(held_out.size(1), 50);
  for (int64_t member = 0; member < 8; ++member)
    EXPECT_EQ(mean_of(at::isin(held_out[member], training[member])), 0);
}

}  // namespace
}  // namespace icc::test
