#include "icc/icc.hpp"
#include "models/exact_model.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

/// a = n, b = 2a + n, c = b + n, and the prediction is c.
const icc::Run& chain() {
  static const icc::Run run =
      fit({.data =
               draw_rows(ensemble({linear("a"), linear("b", {{"a", 2}}), linear("c", {{"b", 1}})}), 8000, 1),
           .graph = parse_graph("dag {a -> b -> c}", "g"),
           .predictor = std::make_shared<Formula>(reads("c"))})
          .run;
  return run;
}

TEST(Rows, KeepTheirIdsAsTextBesideTheirReasons) {
  const Path table = scratch_file("rows.csv", "Key,a,b,c\n007,1,1,1.5\n=SUM(A1),0,0,-2\n");
  const ExplainedRows rows =
      explain_rows(chain(), {.rows = table, .id = "key", .top = 2, .waterfalls = {"=SUM(A1)"}});
  const std::vector<Reason> reasons = rows.reasons(Aggregate::shapley, 0, 0, 3);
  EXPECT_THAT(reasons, ElementsAre(holds(2, 0.2), holds(-1, 0.2), holds(0.5, 0.2)));
  EXPECT_EQ(reasons[1].actual, Value(1.0));

  const Files files = render_files(rows);
  const Json first = Json::parse(files.at("explain-rows.json"))["topological"]["rows"][0];
  EXPECT_EQ(first["id"], "007");
  EXPECT_EQ(first["reasons"].size(), 2);
  EXPECT_THAT(files.at("reasons.csv"), HasSubstr("shapley,2,'=SUM(A1),1,c,-2.0,"));
  EXPECT_THAT(files.at("waterfalls.svg"),
              AllOf(HasSubstr("key =SUM(A1)"), HasSubstr("c = -2"), Not(HasSubstr("key 007"))));
  EXPECT_THAT(refusal([&] { explain_rows(chain(), {.rows = table, .waterfalls = {"007"}}); }),
              HasSubstr("--id"));
}

TEST(Rows, GiveTheSameNumbersWhereverTheyStand) {
  const Dataset many = chain().data.slice(0, 300);
  const auto last = [](const Dataset& rows) {
    return explain_rows(chain(), {.rows = rows, .walks = 32})
        .contributions.begin()
        ->second.contributions.select(2, -1);
  };
  EXPECT_LT(largest_gap(last(many), last(many.slice(299, 300))), 0.01);
}

// Each row is 7 standard deviations out in one variable's own noise, which its effects then inherit.
TEST(Rows, RankTheVariableWhoseOwnNoiseIsUnusualFirst) {
  const Dataset rows{{{"a"}, {"b"}, {"c"}}, column({7, 14, 14, 0, 7, 7, 0, 0, 7, 1, 2, 4}).view({4, 3}).t()};
  const ExplainedRows found = explain_rows(chain(), {.rows = rows, .walks = 16});
  for (const int64_t row : {0, 1, 2}) EXPECT_EQ(found.oddities(row).at(0).name, rows.variables[row].name);
  EXPECT_THAT(found.oddities(3), IsEmpty());
  EXPECT_NEAR(found.tail_probabilities[2][3].item<double>(), std::erfc(std::numbers::sqrt2), 0.015);
}

TEST(Rows, KeepTheirNoiseUnderAnIntervention) {
  const Dataset rows{{{"a"}, {"b"}, {"c"}}, column({0, 1, 0.5, 1, 2.25, 2}).view({2, 3}).t()};
  const WhatIf found =
      explain_rows(chain(), {.rows = rows, .held = {{"a", "1"}}, .walks = 16}).what_if.value();
  EXPECT_LT(largest_gap(found.values.values, column({3, 2.25, 2.5, 2}).view({2, 2})), 0.1);
  EXPECT_LT(found.predictions.low[0][0].item<double>(), 2.5);
  EXPECT_GT(found.predictions.high[0][0].item<double>(), 2.5);
  EXPECT_EQ(found.predictions.high[0][1].item<double>(), 2) << "nothing changes where a is 1 already";
}

TEST(Rows, ShowNoChangeInAValueThatStaysBlank) {
  const Dataset rows{{{"a"}, {"b"}, {"c"}}, column({0, NAN, 0.5})};
  EXPECT_THAT(render_text(explain_rows(chain(), {.rows = rows, .held = {{"a", "1"}}, .walks = 16})),
              AllOf(HasSubstr("c: 0.5"), Not(HasSubstr("(blank) →"))));
}

TEST(Rows, KeepACounterfactualChanceBetween0And1) {
  const Dataset table =
      draw_rows(ensemble({linear("a"), linear("b", {{"a", 2}}), linear("y", {{"b", 3}})}), 200, 1);
  table.values[2].gt_(0);
  const icc::Run run = fit({.data = table, .graph = parse_graph("dag {a -> b}", "g"), .target = "y"}).run;
  const RowEstimates found =
      explain_rows(run, {.rows = table.slice(0, 100), .held = {{"a", "1"}}, .walks = 16})
          .what_if.value()
          .predictions;
  EXPECT_GE(found.low.min().item<double>(), 0);
  EXPECT_LE(found.high.max().item<double>(), 1);
}

// Under Gumbel-max, q stays q unless r, which had no chance before, beats it: that is one time in three.
TEST(Rows, GiveTheChancesOfACounterfactualLevel) {
  const Tensor u = uniforms({2, 8000}, 1);
  const Tensor s = u[0].round();
  const Dataset table{{{"s"}, {"job", Kind::unordered, {"p", "q", "r"}}}, at::stack({s, s + u[1].round()})};
  const icc::Run run =
      fit({.data = table,
           .graph = parse_graph("dag {s -> job}", "g"),
           .predictor = std::make_shared<Formula>(Names{"job"}, [](const Columns& x) { return x[0] == 1; })})
          .run;
  const WhatIf found =
      explain_rows(run, {.rows = Dataset{table.variables, column({0, 1})}, .held = {{"s", "1"}}})
          .what_if.value();
  EXPECT_EQ(found.values.values.item<double>(), 1);
  EXPECT_NEAR(found.chances.item<double>(), 2. / 3, 0.04);
  EXPECT_NEAR(found.predictions.values.item<double>(), 2. / 3, 0.04);
  EXPECT_LE(found.predictions.low.item<double>(), 0);
}

}  // namespace
}  // namespace icc::test
