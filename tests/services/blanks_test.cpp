#include "icc/model/blanks.hpp"

#include <gmock/gmock.h>

#include <random>

#include "icc/icc.hpp"
#include "models/blank_cases.hpp"
#include "support/command.hpp"
#include "support/files.hpp"

namespace icc::test {
namespace {

using namespace exact;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

GraphFile graph_of(const std::string& edges) {
  return read_graph(scratch_file("g.dot", "digraph {" + edges + "}"));
}

Dataset read_rows(int64_t rows) { return blank_cases().at("is-read").draw(rows, 1).select({"s", "x"}); }

Run fit_formula(const Dataset& data, const std::string& edges, const Formula& formula) {
  return fit({.data = data, .graph = graph_of(edges), .predictor = std::make_shared<Formula>(formula)}).run;
}

Formula three_if_blank() {
  return {{"x"}, [](const Columns& x) { return x[0].nan_to_num(3); }};
}

TEST(Blanks, AModelThatTakesThemGetsThem) {
  const icc::Run run = fit_formula(read_rows(10'000), "s -> x", three_if_blank());
  EXPECT_EQ(run.data.rows(), 10'000);
  const Explanation explanation = explain(run);
  for (const auto& [aggregate, result] : explanation.shares) {
    for (const auto& [name, share] : blank_cases().at("is-read").complete.shares(aggregate))
      EXPECT_NEAR(result[name].value, share, 0.02) << name;
    EXPECT_NEAR(result.groups.at(0).value, 1 - result["s"].value, 1e-9);
  }
  EXPECT_THAT(render_text(explanation),
              testing::ContainsRegex("x \\+ missing\\(x\\).*\n    x .*\n    missing\\(x\\) "));

  // Going blank moves x, whose mean is 1/2, to 3.
  const Move blank = effects(run, {.feature = "x"}).moves.at(1);
  EXPECT_EQ(blank.feature, "missing(x)");
  EXPECT_NEAR(blank.total.value, 2.5, 0.05);

  const Dataset drawn = sample(run, {.rows = 20'000}).all();
  EXPECT_THAT(names_of(drawn.variables), ElementsAre("s", "x"));
  EXPECT_NEAR(drawn.column("x").isnan().mean(at::kDouble).item<double>(), 0.3, 0.02);

  const Dataset rows{drawn.variables, at::tensor({0.0, 1.0, double{NAN}, 0.25}, at::kDouble).view({2, 2})};
  const RowExplanations why = explain_rows(run, {.rows = rows}).contributions.at(Aggregate::shapley);
  EXPECT_THAT(to_vector(why.predictions), ElementsAre(3, 0.25));
  EXPECT_THAT(to_vector(why.mean + why.contributions.sum(1)),
              testing::Pointwise(testing::DoubleNear(1e-9), {3.0, 0.25}));
}

TEST(Blanks, AModelThatCannotIsExplainedOnTrueValues) {
  const BlankCase& known = blank_cases().at("by-effect");
  const icc::Run run = fit_formula(known.draw(4000, 2), "a -> b", known.complete.predictor);
  const Explanation explanation = explain(run);
  EXPECT_THAT(explanation.true_values, ElementsAre("a"));
  EXPECT_EQ(explanation.shares.at(Aggregate::shapley).variables.size(), 2);

  // E[a | b] = b / 2.
  const Dataset row{run.data.variables, at::tensor({double{NAN}, -1.0}, at::kDouble).view({2, 1})};
  const ExplainedRows why = explain_rows(run, {.rows = row});
  EXPECT_NEAR(why.contributions.at(Aggregate::shapley).predictions.item<double>(), -1.5, 0.2);
  EXPECT_THAT(describe(why.about.warnings), testing::Contains(HasSubstr("1 of the rows have blanks")));
}

TEST(Blanks, FollowTheEffectsThatTheyDependOn) {
  // An imputer gives 0 for a. With c = 1 / 2^1.5, E[a; b > 1/2] = phi(c) / sqrt(2), of which 80% is lost.
  const Formula imputed({"a"}, [](const Columns& x) { return x[0].nan_to_num(0); });
  const icc::Run run = fit_formula(blank_cases().at("by-effect").draw(6000, 1), "a -> b", imputed);
  EXPECT_NEAR(sample(run, {.rows = 50'000}).all().column("a").nan_to_num(0).mean().item<double>(), -0.212,
              0.035);
}

TEST(Blanks, TheOwnNetworkIsGivenThemOnlyIfTheyTellOfTheTarget) {
  const auto shares = [](const std::string& name) {
    const BlankCase& known = blank_cases().at(name);
    Dataset data = known.draw(6000, 1).select({"s", "x"});
    const Tensor target = predict_rows(known.complete.predictor, draw_rows(known.complete.model, 6000, 1));
    target.slice(1, 0, 2000).fill_(NAN);
    data = {{data.variables[0], data.variables[1], {"y"}}, at::cat({data.values, target})};
    const Fit result = fit({.data = data, .graph = graph_of("s -> x"), .target = "y"},
                           {.network = {.hidden = {32}}, .flow = {.members = 3}});
    EXPECT_EQ(result.run.data.rows(), 6000);
    EXPECT_EQ(result.diagnosis.predictor.rows, 600);
    return explain(result.run).shares.at(Aggregate::shapley);
  };
  const IccResult idle = shares("by-cause");
  EXPECT_EQ(idle.variables.size(), 2);
  EXPECT_NEAR(idle["s"].value, 0.5, 0.03);
  EXPECT_NEAR(shares("is-read")["missing(x)"].value, 0.356, 0.03);
}

TEST(Blanks, TheGraphMayGiveTheirCauses) {
  const icc::Run run = fit_formula(read_rows(500), R"g(s -> x; "MISSING(X)")g", three_if_blank());
  EXPECT_THAT(run.graph().parents(run.graph().index("missing(x)")), testing::IsEmpty());
  EXPECT_THAT(describe(run.warnings), testing::Contains(HasSubstr("contradict the graph")));
  EXPECT_THAT(refusal([] { fit_formula(read_rows(500), R"g(s -> x -> "missing(x)")g", three_if_blank()); }),
              HasSubstr("'x' causes its own blanks"));
}

TEST(Blanks, AColumnOfNearlyNothingElseIsRefusedByName) {
  const Dataset data = read_rows(500);
  data.column("x").slice(0, 10).fill_(NAN);
  EXPECT_THAT(refusal([&] { fit_formula(data, "s -> x", three_if_blank()); }),
              HasSubstr("column 'x' is blank on 49"));
}

TEST(Blanks, EveryCommandWorksOnASavedRunWithThem) {
  std::mt19937_64 random(1);
  std::string text = "day,weight,age,y\n";
  for (int row = 0; row < 400; ++row) {
    const bool is_blank = random() % 5 == 0;
    text += std::format("2024-{:02}-{:02},{},{},{}\n", 1 + (row % 12), 1 + (row % 23),
                        is_blank ? "" : std::format("{}kg", 50 + (random() % 37)),
                        row % 11 == 0 ? 999 : 20 + (row % 41),
                        row % 7 == 0 ? "*" : std::to_string(is_blank ? 2 : row % 2));
  }
  const std::string table = scratch_file("blanks.csv", text);
  const Names problem{
      "--data",   table, "--graph",  scratch_file("g.dot", "digraph { day -> weight; age -> weight -> y }"),
      "--target", "y",   "--hidden", "8",
      "--flows",  "2"};
  Names plain{"train", "--out", scratch("plain")};
  plain.insert(plain.end(), problem.begin(), problem.end());
  EXPECT_THAT(icc(plain).err,
              AllOf(HasSubstr("--missing-values 'age=999'"), HasSubstr("--types 'y=unordered'")));

  Names coded = problem;
  coded.insert(coded.end(), {"--missing-values", "age=999", "--types", "y=unordered"});
  const std::string run = train(coded);
  const Json comparison = icc_json({"compare", "--model", run});
  EXPECT_EQ(comparison["methods"].size(), 10);
  for (const Json& method : comparison["methods"])
    EXPECT_GT(method["scores"]["missing(weight)"], 0) << method["name"];
  const Json rows = icc_json({"explain", "--model", run, "--rows", table, "--walks", "16"});
  EXPECT_EQ(rows["shapley"]["rows"].size(), 3 * 400);
  EXPECT_EQ(named(rows["warning_details"], "filled-rows", "code")["rows"], 37);
  EXPECT_EQ(
      icc_json({"effects", "--model", run, "--feature", "day", "--to", "2024-12-01"})["effects"][0]["to"],
      "2024-12-01");
  EXPECT_EQ(icc({"report", "--model", run}).status, 0);
  EXPECT_THAT(contents(Path(run) / "report.html"),
              AllOf(HasSubstr("missing(weight): 0 → 1"), testing::Not(HasSubstr(">nan"))));
  const std::string drawn = scratch_file("drawn.csv", icc({"sample", "--model", run, "-n", "50"}).out);
  EXPECT_EQ(icc_json({"explain", "--model", run, "--rows", drawn, "--walks", "16"})["shapley"]["rows"].size(),
            3 * 50);
}

}  // namespace
}  // namespace icc::test
