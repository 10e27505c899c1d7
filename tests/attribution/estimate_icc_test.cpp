#include "icc/attribution/estimate_icc.hpp"

#include "attribution/walk.hpp"
#include "icc/attribution/explain_rows.hpp"
#include "models/cases.hpp"
#include "support/files.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

Tensor shares_of(const IccResult& result) {
  std::vector<double> shares;
  for (const auto& share : result.variables) shares.push_back(share.value);
  return column(shares);
}

class KnownAnswer : public testing::TestWithParam<std::string> {};

TEST_P(KnownAnswer, IsFoundUnderBothAggregates) {
  const Case& known = cases().at(GetParam());
  for (const auto aggregate : {Aggregate::shapley, Aggregate::topological}) {
    const auto result =
        estimate_icc(known.predictor, known.model, {.aggregate = aggregate, .tolerance = 7e-4, .seed = 1});
    for (const auto& [name, share] : known.shares(aggregate))
      EXPECT_NEAR(result[name].value, share, 0.003) << name;
    EXPECT_NEAR(shares_of(result).sum().item<double>(), 1, 1e-12);
  }
}

INSTANTIATE_TEST_SUITE_P(EstimateIcc, KnownAnswer,
                         testing::Values("chain", "orders", "ishigami", "tails", "synthetic", "asia",
                                         "counts", "mixed"),
                         [](const auto& test) { return test.param; });

TEST(EstimateIcc, MatchesTheClosedFormOfRandomLinearModels) {
  for (const int64_t variables : {1, 2, 9, 70}) {
    const Case linear = random_linear_case(variables, variables);
    for (const auto aggregate : {Aggregate::shapley, Aggregate::topological}) {
      const auto result =
          estimate_icc(linear.predictor, linear.model, {.aggregate = aggregate, .tolerance = 0.002});
      for (const auto& [name, share] : linear.shapley) EXPECT_NEAR(result[name].value, share, 0.008);
    }
  }
}

// For Y = f(A) g(B), Var(E[Y | A]) is Var(f) E[g]², and A's Shapley share averages its two places.
double first_share_of_product(double f, double f_squared, double g, double g_squared) {
  const double whole = (f_squared * g_squared) - (f * f * g * g);
  return (((f_squared - (f * f)) * g * g) + whole - ((g_squared - (g * g)) * f * f)) / 2 / whole;
}

TEST(EstimateIcc, ConvergesQuicklyWhenAFewRowsHoldTheVariance) {
  const auto beyond = [](double z) { return std::erfc(z / std::numbers::sqrt2) / 2; };
  const Ensemble model = ensemble({linear("A"), linear("B"), linear("C")});
  const Formula lognormal({"A", "B", "C"},
                          [](const Columns& x) { return ((1.2 * x[0]) - (0.7 * x[1])).exp(); });
  const Formula rare({"A", "B", "C"}, [](const Columns& x) { return (x[0].abs() > 2.5) * (x[1] < -1); });
  const std::map<const Formula*, double> truths{
      {&lognormal, first_share_of_product(std::exp(0.72), std::exp(2.88), std::exp(0.245), std::exp(0.98))},
      {&rare, first_share_of_product(2 * beyond(2.5), 2 * beyond(2.5), beyond(1), beyond(1))}};
  for (const auto& [predictor, truth] : truths) {
    for (uint64_t seed = 0; seed < 4; ++seed) {
      // Plain draws would leave errors of about 0.03.
      const auto result = estimate_icc(*predictor, seed % 2 == 0 ? model : Ensemble(8, model.front()),
                                       {.tolerance = 0, .budget = 500'000, .seed = seed});
      EXPECT_LT(result.worst_error, 0.012);
      EXPECT_NEAR(result["A"].value, truth, 4 * result["A"].standard_error);
      EXPECT_EQ(result["C"].value, 0);
    }
  }
}

TEST(EstimateIcc, IgnoresTheOutputsScaleAndOffsetAndTheInputsOrder) {
  const Case& known = cases().at("synthetic");
  const Formula moved({"R", "Q", "P"}, [&](const Columns& x) {
    return 1e6 - (3 * known.predictor.predict(at::stack({x[2], x[1], x[0]})));
  });
  EXPECT_LT(largest_gap(shares_of(estimate_icc(moved, known.model, {})),
                        shares_of(estimate_icc(known.predictor, known.model, {}))),
            1e-8);
}

TEST(EstimateIcc, GivesTheSameBitsForAnyThreadCount) {
  const Case& known = cases().at("asia");
  const auto with = [&](int threads) {
    return shares_of(estimate_icc(known.predictor, known.model, {.aggregate = Aggregate::topological},
                                  {.threads = threads}));
  };
  EXPECT_EQ(largest_gap(with(1), with(5)), 0);
}

TEST(EstimateIcc, AddsVariancesOverOutputsAndSharesOverGroups) {
  const Formula both({"a", "b"}, [](const Columns& x) { return at::stack({x[0], 2 * x[1]}); });
  const auto result = estimate_icc(both, ensemble({linear("a"), linear("b"), linear("unread", {{"a", 1}})}),
                                   {.groups = {{"all", {"a", "b", "b"}}}});
  EXPECT_NEAR(result["a"].value, 0.2, 0.004);
  EXPECT_EQ(result["unread"].value, 0);
  // The two shares' errors cancel, which adding their variances would miss.
  EXPECT_NEAR(result.groups[0].value, 1, 1e-12);
  EXPECT_LT(result.groups[0].standard_error, 1e-12);
}

TEST(EstimateIcc, StandardErrorsMatchTheSpreadOverSeeds) {
  const Case& known = cases().at("asia");
  std::vector<double> scores;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const Share share = estimate_icc(known.predictor, known.model, {.budget = 40'000, .seed = seed})["smoke"];
    scores.push_back((share.value - known.shapley.at("smoke")) / share.standard_error);
  }
  EXPECT_NEAR(std::sqrt(mean_of(column(scores).square())), 1.07, 0.3);  // The sd of t(15).
}

// Jansen's estimate alone would have an error of sqrt(share / walks), which here is 0.0014 or more.
TEST(EstimateIcc, IsMorePreciseForASmallerShare) {
  std::vector<Equation> equations;
  Names names;
  for (int i = 0; i < 100; ++i) equations.push_back(linear(names.emplace_back(std::format("x{}", i))));
  const auto result = estimate_icc(Formula(names, [](const Columns& x) { return at::stack(x).sum(0); }),
                                   ensemble(equations), {.budget = 500'000});
  ASSERT_LE(result.evaluations / 101, 5000);
  EXPECT_LT((shares_of(result) - 0.01).square().mean().sqrt().item<double>(), 0.0003);
}

TEST(EstimateIcc, StopsOnceMoreDrawsCouldNotNarrowAnInterval) {
  Ensemble models;
  for (int i = 0; i < 8; ++i)
    models.push_back(ensemble({linear("a"), linear("b", {{"a", 1 + (0.1 * i)}})})[0]);
  const Formula curve({"b"}, [](const Columns& x) { return x[0].pow(3); });
  const auto with = [&](double tolerance, bool relative) {
    return estimate_icc(curve, models, {.tolerance = tolerance, .relative = relative});
  };
  const IccResult quick = with(2e-4, true);
  const IccResult slow = with(2e-4, false);
  EXPECT_TRUE(quick.converged);
  EXPECT_LT(quick.evaluations * 10, slow.evaluations);
  EXPECT_NEAR((quick["a"].high - quick["a"].low) / (slow["a"].high - slow["a"].low), 1, 0.2);
}

TEST(EstimateIcc, StopsAtItsBudgetAndSaysSo) {
  const Case& known = cases().at("tails");
  const auto result = estimate_icc(known.predictor, known.model, {.tolerance = 1e-7, .budget = 10'000});
  EXPECT_FALSE(result.converged);
  EXPECT_LE(result.evaluations, 10'000);
}

TEST(EstimateIcc, CountsTheSearchForHeavyTailsAgainstItsBudget) {
  for (const int64_t budget : {3000, 70'000, 200'000}) {
    std::atomic<int64_t> made = 0;
    const Formula counted({"a"}, [&](const Columns& x) {
      made += x[0].numel();
      return (1.5 * x[0]).exp();
    });
    estimate_icc(counted, ensemble({linear("z"), linear("a", {{"z", 0.5}})}),
                 {.tolerance = 0, .budget = budget});
    EXPECT_LE(made, budget);
    EXPECT_GT(made, budget / 3);
  }
}

TEST(EstimateIcc, RefusesAConstantOrUndefinedPrediction) {
  const auto attempt = [](const std::function<Tensor(const Columns&)>& formula) {
    return refusal([&] { estimate_icc(Formula({"a"}, formula), ensemble({linear("a")}), {}); });
  };
  EXPECT_THAT(attempt([](const Columns& x) { return (x[0] * 0) + 3; }), HasSubstr("constant"));
  EXPECT_THAT(attempt([](const Columns& x) { return x[0].log(); }), HasSubstr("undefined"));
}

TEST(EstimateIcc, CountsTheModelsUnderWhichNothingVaries) {
  const Ensemble models{ensemble({linear("a")})[0], ensemble({linear("a", {}, 0)})[0],
                        ensemble({linear("a")})[0]};
  const auto result = estimate_icc(reads("a"), models, {});
  EXPECT_EQ(result.constant_models, 1);
  EXPECT_DOUBLE_EQ(result["a"].value, 1);
}

TEST(Walk, EqualsRecomputingEveryVariableAtEveryStep) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const int64_t size = seed == 0 ? 40 : 8;
    const Case linear = random_linear_case(size, seed);
    const StructuralModel& model = *linear.model.front();
    const Players players(model, linear.predictor);
    const Walks walks =
        WalkMaker(players, Aggregate::shapley, seed)(uniforms({players.walk_dimensions(), 20}, seed));
    const Tensor y = predict_along(walks, players, model, linear.predictor);
    for (int64_t step = 0; step <= size; ++step) {
      EXPECT_LT(
          largest_gap(y[0][step],
                      noise_to_values(model, at::where(walks.steps <= step, walks.to, walks.from)).sum(0)),
          1e-9);
    }
  }
}

// With b = 2a + n, the row's own noises are 1 and 0.5, and they reach 3a + b with weights 5 and 1.
TEST(ExplainRows, MatchesALinearModelsClosedForm) {
  const Formula predictor({"a", "b"}, [](const Columns& x) { return (3 * x[0]) + x[1] + 10; });
  const Dataset rows{{{"a"}, {"b"}}, column({1, -1, 2.5, -4}).view({2, 2})};
  for (const auto aggregate : {Aggregate::shapley, Aggregate::topological}) {
    const auto result = explain_rows(predictor, cases().at("chain").model, rows, {.aggregate = aggregate});
    EXPECT_LT(largest_gap(result.contributions[0], column({5, -5, 0.5, -2}).view({2, 2})), 0.02);
    EXPECT_LT(largest_gap(result.contributions.sum(1), result.predictions - result.mean), 1e-9);
  }
}

// b = 1 under a = 1 puts b's noise in (0.2, 1), where under a = 0 it is 1 a quarter of the time. So
// E[b | u_b] = 5/8, beside E[b] = 1/2 and E[b | u_a] = 4/5.
TEST(ExplainRows, SamplesWithinTheNoiseOfADiscreteValue) {
  const Ensemble model =
      ensemble({{"a", {}, [](const Columns&, const Tensor& u) { return u.round(); }},
                {"b", {"a"}, [](const Columns& x, const Tensor& u) { return coin(0.2 + (0.6 * x[0]), u); }}});
  const auto result = explain_rows(reads("b"), model, {{{"a"}, {"b"}}, column({1, 1})}, {.walks = 16'384});
  EXPECT_LT(largest_gap(result.contributions[0], column({(0.3 + 0.375) / 2, (0.2 + 0.125) / 2})), 0.005);
}

}  // namespace
}  // namespace icc::test
