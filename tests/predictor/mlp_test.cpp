#include "icc/predictor/score.hpp"
#include "icc/predictor/train_mlp.hpp"
#include "model/outliers.hpp"
#include "models/exact_model.hpp"
#include "support/files.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

Metric headline_after_training(const Dataset& data, const Names& inputs) {
  const Split split(data);
  const Outcome outcome = Outcome::of_target(data.variable("y"), data.column("y"));
  const MlpTask task(split.training, inputs, outcome, {.hidden = {32, 32}});
  const Network network = task.untrained(1, 1);
  task.train(network, split.validation, false, 2);
  return score_predictor(task.finish(network), outcome, split.training, split.test).front();
}

TEST(Mlp, RegressesToTheNoiseFloorInAnyUnits) {
  const Tensor x = normals({3, 4000}, 1);
  const Tensor y = 1e9 + (1e-3 * ((x[0] * x[1]) + (0.3 * x[2])));
  const Metric rmse = headline_after_training(
      {{{"a"}, {"b"}, {"y"}}, at::stack({1e12 + (1e4 * x[0]), 1e-8 * x[1], y})}, {"a", "b"});
  EXPECT_NEAR(rmse.value, 3e-4, 4e-5);
  EXPECT_NEAR(rmse.constant, 1.04e-3, 2e-4);
}

TEST(Mlp, ClassifiesFromUnorderedLevels) {
  const Tensor level = (uniforms({2000}, 1) * 6).floor();
  const Variable input{"x", Kind::unordered, {"a", "b", "c", "d", "e", "f"}};
  EXPECT_EQ(
      headline_after_training(
          {{input, {"y", Kind::unordered, {"p", "q", "r"}}}, at::stack({level, level.remainder(3)})}, {"x"})
          .value,
      1);
}

TEST(Mlp, IsNotBlindedToAnInputByAFewWildValues) {
  const Tensor x = normals({3, 4000}, 1);
  const Tensor y = x[0] + x[1] + (0.3 * x[2]);
  x[0].slice(0, 0, 4000, 800).fill_(999'999'999);
  EXPECT_NEAR(headline_after_training({{{"a"}, {"b"}, {"y"}}, at::stack({x[0], x[1], y})}, {"a", "b"}).value,
              0.3, 0.03);
}

TEST(Outliers, AreValuesBeyondAGapAndNotALongTail) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Tensor tailed = (normals({3000}, seed) * 1.5).exp();
    EXPECT_FALSE(bulk_apart_from_outliers({"x"}, tailed)) << seed;
    const Bulk bulk =
        bulk_apart_from_outliers({"x"}, at::cat({tailed, column({-1e6, 1e9}).flatten()})).value();
    EXPECT_EQ(bulk.low, tailed.min().item<double>());
    EXPECT_EQ(bulk.high, tailed.max().item<double>());
  }
  EXPECT_EQ(bulk_apart_from_outliers({"x"}, column({1, 2, 2, 3, 4, 5, 999}).flatten()).value().high, 5);
  EXPECT_FALSE(bulk_apart_from_outliers({"x"}, column({0, 0, 0, 1e9}).flatten()));
}

TEST(Score, CountsAModelThatOnlyRanksWellAsUseful) {
  const auto with_auc = [](double auc) {
    return is_useful({{"accuracy", 0.75, 0.95, true}, {"log_loss", 0.5, 0.2}, {"auc", auc, 0.5, true}});
  };
  EXPECT_TRUE(with_auc(0.84));
  EXPECT_FALSE(with_auc(0.53));
}
TEST(Mlp, PredictsAsItsDifferentiablePathDoes) {
  const Dataset data{{{"a"}, {"b"}}, normals({2, 1000}, 1)};
  const Mlp mlp(Encoder::fit(data, Scaling::standard), Network::random(1, {2, 40, 30, 3}, 1, at::kCPU),
                column({5, 2}).flatten());
  for (const int64_t rows : {1, 64, 1000}) {
    const Tensor values = data.slice(0, rows).values;
    EXPECT_LT(largest_gap(mlp.predict(values), mlp.predict_encoded(mlp.encode(values))), 1e-5);
  }
}

TEST(Outcome, TakesYesOrOneOrElseTheRarerClassAsPositive) {
  const auto positive = [](const Variable& target, at::ArrayRef<double> values) {
    const Outcome outcome = Outcome::of_target(target, column(values).flatten());
    return outcome.classes.at(outcome.positive);
  };
  EXPECT_EQ(positive({"y", Kind::unordered, {"No", "Yes"}}, {1, 1, 0}), "Yes");
  EXPECT_EQ(positive({"y"}, {1, 1, 0}), "1");
  EXPECT_EQ(positive({"y", Kind::unordered, {"bad", "good"}}, {1, 1, 0}), "bad");
}

TEST(ExplainedOutput, GivesAChosenClassOnEitherScale) {
  const auto logits = std::make_shared<exact::Formula>(Names{"a", "b", "c"},
                                                       [](const exact::Columns& x) { return at::stack(x); });
  const Outcome outcome{"y", Link::logit, {"p", "q", "r"}};
  const Tensor row = column({1, 2, 5}).log();
  EXPECT_LT(largest_gap(ExplainedOutput(logits, outcome, {}).predict(row), column({.125, .25, .625})), 1e-12);
  EXPECT_NEAR(ExplainedOutput(logits, outcome, {"q", Scale::logit}).predict(row).item<double>(),
              std::log(1.0 / 3), 1e-12);
  EXPECT_NEAR(
      ExplainedOutput(logits, outcome, {"r", Scale::logit}).predict(column({0, -900, 100})).item<double>(),
      100, 1e-9);
  EXPECT_THAT(refusal([&] { ExplainedOutput(logits, outcome, {"s"}); }),
              HasSubstr("'s' is not a level of 'y'"));
}

TEST(Score, MatchesAWorkedExample) {
  const Dataset data{{{"p"}, {"y"}}, column({.1, .4, .4, .8, 0, 0, 1, 1}).view({2, 4})};
  const auto metrics = score_predictor(exact::reads("p"), {"y", Link::probability, {"0", "1"}}, data, data);
  EXPECT_DOUBLE_EQ(metrics[0].value, 0.75);
  EXPECT_NEAR(metrics[1].value, -std::log(.9 * .6 * .4 * .8) / 4, 1e-12);
  EXPECT_NEAR(metrics[1].constant, std::numbers::ln2, 1e-12);
  EXPECT_DOUBLE_EQ(metrics[2].value, 3.5 / 4);
}

TEST(Mlp, LooksUpACategoryOfManyLevelsAsItsIndicatorsWould) {
  const auto category = [](const std::string& name, size_t levels) {
    return Variable{name, Kind::unordered, Names(levels, "level")};
  };
  const Tensor u = uniforms({4, 300}, 1);
  const Dataset rows{{category("few", 3), category("many", 200), {"x"}, category("more", 90)},
                     at::stack({(u[0] * 3).floor(), (u[1] * 200).floor(), u[2], (u[3] * 90).floor()})};
  const Encoder encoder = Encoder::fit(rows, Scaling::standard);
  const Mlp mlp(encoder, Network::random(1, {encoder.features(), 8, 2}, 2, at::kCPU),
                column({0, 1}).flatten());
  EXPECT_LT(largest_gap(mlp.predict(rows.values), mlp.predict_encoded(mlp.encode(rows.values))), 1e-6);
}

}  // namespace
}  // namespace icc::test
