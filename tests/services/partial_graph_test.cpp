#include <gmock/gmock.h>

#include "icc/icc.hpp"
#include "models/exact_model.hpp"
#include "support/command.hpp"
#include "support/files.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;
using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Optional;

Problem problem_of(const Dataset& data, const std::string& edges, const Names& summed) {
  Problem problem{.data = data, .predictor = std::make_shared<Formula>(summed, [](const Columns& x) {
                                  return at::stack(x).sum(0);
                                })};
  if (!edges.empty()) problem.graph = parse_graph("dag {" + edges + "}", "g");
  return problem;
}

auto runs_from(double low, double high) {
  return Optional(FieldsAre(DoubleNear(low, 0.02), DoubleNear(high, 0.02)));
}

/// a and b share a hidden cause, and c follows a. The prediction is b + c.
Dataset hidden() {
  return draw_rows(ensemble({linear("L"), linear("a", {{"L", 1}}), linear("b", {{"L", 1}}),
                             linear("c", {{"a", 1}})}),
                   10'000, 1)
      .select({"a", "b", "c"});
}

Dataset forgotten() { return draw_rows(ensemble({linear("a"), linear("b", {{"a", 1}})}), 10'000, 1); }

TEST(PartialGraph, AHiddenCauseMakesOnePlayer) {
  for (const std::string edges : {"a <-> b; a -> c", "L [latent]; L -> {a b}; a -> c", "a -> b -> a -> c"}) {
    Problem problem = problem_of(hidden(), edges, {"b", "c"});
    if (edges.starts_with("a -> b")) {
      EXPECT_THAT(refusal([&] { fit(problem); }), HasSubstr("--blocks 'loop="));
      problem.blocks = {{"a & b", {"a", "b"}}};
    }
    const icc::Run run = fit(problem).run;
    for (const auto& [aggregate, result] : explain(run).shares) {
      EXPECT_EQ(result.variables.size(), 2) << edges;
      EXPECT_NEAR(result["a & b"].value, 6. / 7, 0.02) << edges;
      EXPECT_THAT(result.blocks.at(0).members, ElementsAre("a", "b"));
    }
    const Move move = effects(run, {.feature = "b", .from = "0", .to = "1"}).moves.at(0);
    EXPECT_TRUE(std::isnan(move.total.value));
    EXPECT_NEAR(move.direct.value, 1, 1e-9);
    EXPECT_THAT(explain_rows(run, {.rows = hidden().slice(0, 1)}).contributions.begin()->second.players,
                ElementsAre("a & b", "c"));
  }
}

TEST(PartialGraph, ABlockSwitchesAtOnce) {
  // For Y = abc, Shapley gives each of two players a half, where three would have a third each.
  Problem problem = problem_of(draw_rows(ensemble({linear("a"), linear("b"), linear("c")}), 10'000, 1),
                               "a <-> b; c", {"a"});
  problem.predictor = std::make_shared<Formula>(
      Names{"a", "b", "c"}, [](const Columns& x) { return x[0].sign() * x[1].sign() * x[2].sign(); });
  for (const auto& [aggregate, result] : explain(fit(problem).run).shares)
    EXPECT_NEAR(result["c"].value, 0.5, 0.02);
}

TEST(PartialGraph, TiersAndUndirectedEdgesGiveRanges) {
  Problem tiered = problem_of(hidden(), "", {"b", "c"});
  tiered.tiers = "a,b < *";
  for (const Problem& problem : {tiered, problem_of(hidden(), "a -- b; a -> c", {"b", "c"})}) {
    const icc::Run run = fit(problem).run;
    const Explanation explanation = explain(run);
    for (const auto& [aggregate, result] : explanation.shares) {
      EXPECT_THAT(result["a"].range, runs_from(3. / 14, 9. / 14));
      EXPECT_NEAR(result["a"].value, 6. / 14, 0.02);
      EXPECT_THAT(result["c"].range, runs_from(1. / 7, 1. / 7));
      EXPECT_TRUE(problem.tiers.empty() || std::abs(result.blocks.at(0).value - (6. / 7)) < 0.02);
    }
    EXPECT_THAT(explanation.directions, ElementsAre(FieldsAre("a", "b", DoubleNear(3. / 7, 0.03))));
    // Through c alone, or through b too, which follows a with a slope of 1/2.
    EXPECT_THAT(effects(run, {.feature = "a", .from = "0", .to = "1"}).moves.at(0).total.range,
                Optional(FieldsAre(DoubleNear(1, 0.1), DoubleNear(1.5, 0.1))));
  }
}

TEST(PartialGraph, AnExpertIsAskedAboutABlockOnce) {
  // As an effect, c has 1/7. As a cause, it has Cov(Y, c)^2 / Var(c) = 16/3 of 7.
  EXPECT_THAT(explain(fit(problem_of(hidden(), "a <-> b; a -- c", {"b", "c"})).run).directions,
              ElementsAre(FieldsAre("a & b", "c", DoubleNear(13. / 21, 0.03))));
}

TEST(PartialGraph, TheDataMayShowAColliderAmongUndirectedEdges) {
  const Dataset data =
      draw_rows(ensemble({linear("a"), linear("c"), linear("b", {{"a", 1}, {"c", 1}})}), 5000, 1);
  EXPECT_NEAR(explain(fit(problem_of(data, "a -- b -- c", {"b"})).run).shares.begin()->second["b"].value,
              1. / 3, 0.03);
}

TEST(PartialGraph, TiersFindASeason) {
  const Tensor day = (uniforms({5000}, 1) * 364).floor();
  const Dataset data{{{"day"}, {"y"}},
                     at::stack({day, (30 * (day.remainder(7) >= 5)) + (8 * normals({5000}, 2))})};
  Problem problem = problem_of(data, "", {"y"});
  problem.tiers = "day < *";
  EXPECT_NEAR(explain(fit(problem).run).shares.begin()->second["y"].value, 64 / (64 + (900. * 10 / 49)),
              0.03);
}

TEST(PartialGraph, AContradictedGraphKeepsItsSharesAndGainsRanges) {
  const icc::Run run = fit(problem_of(forgotten(), "a b", {"a", "b"})).run;
  const Review all = review(run);
  for (const auto& [aggregate, result] : all.explanation.shares) {
    EXPECT_NEAR(result["a"].value, 1. / 3, 0.02);
    EXPECT_THAT(result["a"].range, runs_from(0.1, 0.8));
  }
  EXPECT_THAT(render_page(all), testing::ContainsRegex("be anywhere from (19|20|21)% to (89|90|91)%"));
  EXPECT_THAT(render_dot(mended_graph(run, all.check)), HasSubstr(R"("a" -> "b" [dir=none])"));
  EXPECT_FALSE(
      explain(fit(problem_of(forgotten(), "a -> b", {"a", "b"})).run).shares.begin()->second["a"].range);
}

TEST(PartialGraph, TiersAreNotBlamedForAWeakEdgeThatIccLeftOut) {
  const auto is_blamed = [](double slope, const std::vector<Names>& tiers) {
    const Dataset rows = draw_rows(ensemble({linear("a"), linear("b", {{"a", slope}})}), 10'000, 1);
    icc::Run run = fit(problem_of(rows, "a; b", {"a", "b"}), {.flow = {.members = 1}}).run;
    run.tiers = tiers;
    return std::ranges::count(check(run).about.warnings, warning::WrongGraph::code, code_of) > 0;
  };
  EXPECT_TRUE(is_blamed(0.06, {}));
  EXPECT_FALSE(is_blamed(0.06, {{"a"}, {"b"}}));
  EXPECT_TRUE(is_blamed(0.3, {{"a"}, {"b"}}));
}

TEST(PartialGraph, TheTargetsMissingEdgesDoNotCount) {
  Problem problem = problem_of(forgotten(), "a b", {"a"});
  problem.target = "b";
  EXPECT_THAT(describe(fit(problem).run.warnings), testing::Not(testing::Contains(HasSubstr("contradict"))));
}

TEST(PartialGraph, IsRefusedWithAWayForward) {
  Problem problem = problem_of(forgotten(), "", {"a", "b"});
  EXPECT_THAT(refusal([&] { fit(problem); }), HasSubstr("--tiers '*'"));
  problem.tiers = "a";
  EXPECT_THAT(refusal([&] { fit(problem); }), AllOf(HasSubstr("reads 'b'"), HasSubstr("* stands for")));
  problem = problem_of(forgotten(), "a -> b", {"a", "b"});
  problem.tiers = "b < a";
  EXPECT_THAT(refusal([&] { fit(problem); }), HasSubstr("runs against the tiers"));
}

TEST(Engineered, OneHotColumnsAreOneVariableAndAFormulaIsExact) {
  const Tensor n = normals({3, 6000}, 1);
  const Tensor level = (uniforms({6000}, 2) * 3).floor();
  const Tensor income = n[0].exp();
  const Tensor debt = (n[0] + n[1]).exp();
  const auto flag = [&](int which) { return (level == which).to(at::kDouble); };
  const Dataset data{{{"job_a"}, {"job_b"}, {"job_c"}, {"income"}, {"debt"}, {"ratio"}, {"y"}},
                     at::stack({flag(0), flag(1), flag(2), income, debt, n[1], n[1] + (3 * flag(1))})};
  const std::string table = csv_file("t.csv", data);
  const Names arguments{"--data",   table,
                        "--target", "y",
                        "--hidden", "16",
                        "--tiers",  "income < debt < *",
                        "--inputs", "job_a,job_b,job_c,ratio",
                        "--derive", "ratio = log(debt / income)"};
  EXPECT_THAT(refusal([&] {
                fit({.data = data, .target = "y", .tiers = "*", .formulas = {{"ratio", "debt / income"}}});
              }),
              HasSubstr("the formula for 'ratio' fails on"));

  const std::string run = train(arguments);

  // 3 [job = b] has variance 2, and debt's own noise 1.
  const Json features = icc_json({"explain", "--model", run})["topological"]["features"];
  EXPECT_EQ(features.size(), 4);
  EXPECT_NEAR(named(features, "job")["share"], 2. / 3, 0.03);
  EXPECT_NEAR(named(features, "debt")["share"], 1. / 3, 0.03);
  EXPECT_NEAR(named(features, "ratio")["share"], 0, 1e-9);
  const Json drawn = icc_json({"sample", "--model", run, "-n", "300"});
  for (const Json& row : drawn["rows"]) {
    ASSERT_EQ(row["job_a"].get<double>() + row["job_b"].get<double>() + row["job_c"].get<double>(), 1);
    ASSERT_NEAR(row["ratio"], std::log(row["debt"].get<double>() / row["income"].get<double>()), 1e-9);
  }
  EXPECT_NEAR(icc_json({"effects", "--model", run, "--feature", "job", "--from", "a", "--to",
                        "b"})["effects"][0]["total"]["value"],
              3, 0.1);
  EXPECT_EQ(icc_json({"explain", "--model", run, "--rows",
                      csv_file("rows.csv", data.slice(0, 2))})["shapley"]["rows"][0]["contributions"]
                .size(),
            4);
  EXPECT_EQ(icc({"report", "--model", run}).status, 0);
}

}  // namespace
}  // namespace icc::test
