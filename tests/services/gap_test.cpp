#include "icc/icc.hpp"
#include "models/exact_model.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

/// z = n, x = [z + n > 0], w = x + z + n, v = x + w/2 + n, and the score is x/2 + w + v + z.
Dataset mediated() {
  const Equation x{"x", {"z"}, [](const Columns& z, const Tensor& u) { return z[0] + probit(u) > 0; }};
  return draw_rows(
      ensemble({linear("z"), x, linear("w", {{"x", 1}, {"z", 1}}), linear("v", {{"x", 1}, {"w", 0.5}})}),
      10'000, 2);
}

Problem mediated_problem() {
  return {.data = mediated(),
          .graph = parse_graph("dag {z -> x; {x z} -> w; {x w} -> v}", "g"),
          .predictor = std::make_shared<Formula>(
              Names{"x", "w", "v", "z"}, [](const Columns& x) { return (x[0] / 2) + x[1] + x[2] + x[3]; })};
}

void expect_sums(const Gap& gap) {
  EXPECT_NEAR(gap.direct.value + gap.indirect.value + gap.confounded.value, gap.observed.value, 1e-12);
  double via = 0;
  for (const Estimate& part : gap.via) via += part.value;
  EXPECT_NEAR(via, gap.indirect.value, 1e-12);
}

TEST(Gap, SplitsTheObservedGapIntoItsKnownParts) {
  const Problem problem = mediated_problem();
  const icc::Run run = fit(problem).run;
  const Gaps found = gap(run, {.feature = "x", .from = "0", .to = "1"});
  const Gap& only = found.gaps.at(0);
  EXPECT_THAT(only.observed, holds(5.821, 0.15));
  EXPECT_THAT(only.direct, holds(0.5, 1e-6));
  EXPECT_THAT(only.indirect, holds(2.5, 0.3));
  EXPECT_THAT(only.confounded, holds(2.821, 0.3));
  EXPECT_THAT(only.via, ElementsAre(holds(1.5, 0.2), holds(1, 0.2)));
  EXPECT_EQ(only.via[0].name, "w");
  EXPECT_THAT(found.about.warnings, IsEmpty());
  expect_sums(only);

  const Dataset rows = mediated();
  const Tensor score = std::get<1>(problem.predictor)->predict(rows.select({"x", "w", "v", "z"}).values)[0];
  const Tensor is_one = rows.column("x") == 1;
  EXPECT_EQ(only.rows.to, is_one.sum().item<int64_t>());
  EXPECT_NEAR(only.observed.value, mean_of(score.index({is_one})) - mean_of(score.index({~is_one})), 1e-12);

  const Gap decision =
      gap(run, {.feature = "x", .from = "0", .focus = {.output = {.threshold = 2}}}).gaps.at(0);
  EXPECT_NEAR(decision.ratio.value().value,
              mean_of(score.index({is_one}) >= 2) / mean_of(score.index({~is_one}) >= 2), 1e-12);
  expect_sums(decision);

  const Gaps none = gap(run, {.feature = "x", .from = "0", .focus = {.output = {.threshold = 99}}});
  EXPECT_FALSE(none.gaps.at(0).ratio.has_value());
  EXPECT_THAT(render_text(none), AllOf(HasSubstr("No row of either group"), Not(HasSubstr("nan"))));
}

TEST(Gap, HoldsTheRestOfATierStill) {
  Problem problem = mediated_problem();
  problem.graph = Path();
  problem.tiers = "x,z < w < v";
  const Gap found = gap(fit(problem).run, {.feature = "x", .from = "0"}).gaps.at(0);
  EXPECT_THAT(found.confounded, holds(2.821, 0.3));
  EXPECT_NEAR(found.indirect.range.value().low, found.indirect.range.value().high, 0.05);
  expect_sums(found);
}

TEST(Gap, AnOutcomesMechanismStandsForTheModel) {
  Dataset rows = mediated();
  const Tensor score =
      (rows.column("x") / 2) + rows.select({"w", "v", "z"}).values.sum(0) + normals({1, 10'000}, 7);
  rows = {{rows.variables[0], rows.variables[1], rows.variables[2], rows.variables[3], {"score"}},
          at::cat({rows.values, score})};
  const icc::Run run = fit({.data = rows, .graph = mediated_problem().graph, .outcome = "score"}).run;
  const Gap found = gap(run, {.feature = "x", .from = "0"}).gaps.at(0);
  EXPECT_THAT(found.direct, holds(0.5, 0.2));
  EXPECT_THAT(found.indirect, holds(2.5, 0.4));
  EXPECT_THAT(effects(run, {.feature = "w", .from = "0", .to = "1"}).moves.at(0).direct, holds(1, 0.15));
  EXPECT_THAT(explain(run).shares.at(Aggregate::topological)["score"],
              holds(1 / score.var().item<double>(), 0.01));
  EXPECT_THAT(refusal([&] { compare(run); }), HasSubstr("need a model"));
  EXPECT_THAT(render_page(review(run)), HasSubstr("(unexplained)"));
}

// y = x n: x says nothing of y's mean, though Shapley's rule gives it over 0.4 of the variance.
TEST(Outcome, IsReportedAsUnexplainedWhereOthersSetOnlyItsSpread) {
  const Tensor n = normals({2, 6000}, 1);
  const Tensor x = (n[0] > 1).to(at::kDouble);
  const Dataset rows{{{"x"}, {"y"}}, at::stack({x, (x + 0.01) * n[1]})};
  const icc::Run run = fit({.data = rows, .graph = parse_graph("dag {x -> y}", "g"), .outcome = "y"}).run;
  EXPECT_THAT(render_page(review(run)),
              testing::ContainsRegex("Nothing in the table accounts for (over )?(99|100)%"));
}

TEST(Gap, SetsEachLevelAgainstTheCommonestAndCountsItsOneHotColumnsAsItself) {
  const Tensor u = uniforms({2, 4000}, 1);
  const Tensor level = (u[0] > 0.2).to(at::kDouble) + (u[0] > 0.7);
  const Dataset rows{{{"g_a"}, {"g_b"}, {"g_c"}, {"m"}},
                     at::stack({level == 0, level == 1, level == 2, level + probit(u[1])}).to(at::kDouble)};
  const icc::Run run =
      fit({.data = rows,
           .graph = parse_graph("dag {{g_a g_b g_c} -> m}", "g"),
           .predictor = std::make_shared<Formula>(
               Names{"g_a", "g_c", "m"}, [](const Columns& x) { return (3 * x[0]) + (5 * x[1]) + x[2]; })})
          .run;
  const std::vector<Gap> gaps = gap(run, {.feature = "g"}).gaps;
  ASSERT_EQ(gaps.size(), 2);
  EXPECT_EQ(gaps[0].from, Value("b"));
  EXPECT_THAT((std::array{gaps[0].direct, gaps[0].indirect, gaps[1].direct, gaps[1].indirect}),
              ElementsAre(holds(5, 1e-6), holds(1, 0.2), holds(3, 1e-6), holds(-1, 0.2)));
  EXPECT_NEAR(effects(run, {.feature = "g", .from = "b", .to = "c"}).moves.at(0).direct.value, 5, 1e-9);
  EXPECT_THAT(refusal([&] { gap(run, {.feature = "m"}); }), HasSubstr("too many to be groups"));
}

TEST(Gap, SaysWhenTheGroupsBarelyOverlap) {
  for (const double distance : {1.0, 6.0}) {
    const Equation x{"x", {}, [](const Columns&, const Tensor& u) { return u > 0.7; }};
    const icc::Run run = fit({.data = draw_rows(ensemble({x, linear("m", {{"x", distance}})}), 2000, 1),
                              .graph = parse_graph("dag {x -> m}", "g"),
                              .predictor = std::make_shared<Formula>(reads("m"))})
                             .run;
    const Gaps found = gap(run, {.feature = "x"});
    // Two normal densities that far apart have 2 Phi(-distance / 2) in common.
    EXPECT_NEAR(found.gaps.at(0).overlap, std::erfc(distance / std::sqrt(8)), 0.08);
    EXPECT_EQ(join(describe(found.about.warnings)).find("extrapolation") != std::string::npos, distance > 1);
  }
}

// The expected values are those of Welch's and Katz's formulas, worked by hand.
TEST(Gap, GivesTheTextbookIntervals) {
  const Estimate welch = difference_of_means(column({1, 2, 3, 4}).flatten(), column({2, 4, 6, 8}).flatten());
  EXPECT_NEAR(welch.high - welch.value, 3.864, 0.002);
  const Estimate none = difference_of_means(at::zeros({50}, at::kDouble), at::zeros({50}, at::kDouble));
  EXPECT_GT(none.high, 0.03) << "no event in 50 rows does not make a rate 0";
  const Estimate katz =
      ratio_of_rates((at::arange(100) < 20).to(at::kDouble), (at::arange(100) < 40).to(at::kDouble));
  EXPECT_LT(largest_gap(column({katz.value, katz.low, katz.high}), column({2, 1.255, 3.110})), 0.003);
}

}  // namespace
}  // namespace icc::test
