#include "models/cases.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "table/read_table.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

TEST(Explain, FindsAsiasSharesFromItsTableAlone) {
  const std::string run = train_shipped("asia");
  const Json result =
      icc_json({"explain", "--model", run, "--aggregate", "shapley", "--groups", "smoking=smoke,bronc"});
  EXPECT_EQ(result["output"], "P(dysp = yes)");
  EXPECT_FALSE(result.contains("topological"));
  const Json& features = result["shapley"]["features"];
  EXPECT_EQ(features.size(), 7U);
  for (const auto& [name, share] : exact::cases().at("asia").shapley) {
    EXPECT_NEAR(named(features, name)["share"], share, 0.025) << name;
    const Json found = named(features, name);
    EXPECT_LT(found["stderr"],
              std::max(0.001, (found["high"].get<double>() - found["low"].get<double>()) / 25));
  }
  EXPECT_NEAR(result["shapley"]["groups"][0]["share"], .2167 + .7274, 0.025);
  EXPECT_EQ(json_file(run + "/explain.json"), result);
  EXPECT_THAT(contents(run + "/faithfulness.csv"), HasSubstr("icc-shapley"));
}

TEST(Explain, SaysWhenItsBudgetRanOutOrItHasOneFlow) {
  const Output output =
      icc({"explain", "--model", train_shipped("german", {"--flows", "1"}), "--budget", "2000"});
  EXPECT_THAT(output, testing::FieldsAre(0, HasSubstr("Monte Carlo only"),
                                         HasSubstr("used up their budget at a standard error of")));
}

TEST(Explain, RowsAddUpAndImpossibleValuesAreFlagged) {
  const std::string run = train_shipped("asia");
  const std::string header = "asia,smoke,tub,lung,bronc,either,xray\n";
  const std::string rows = scratch_file(
      "rows.csv", header + "no,yes,no,no,YES,no,no\nno,no,yes,no,no,no,no\nno,no,no,no,no,no,no\n");
  const Json result = icc_json({"explain", "--model", run, "--rows", rows})["shapley"]["rows"];
  for (const auto& row : result) {
    double sum = row["mean"];
    for (const double contribution : row["contributions"]) sum += contribution;
    EXPECT_NEAR(sum, row["prediction"], 1e-6);
  }
  EXPECT_GT(result[0]["contributions"]["bronc"], 0.1);
  EXPECT_THAT(icc({"explain", "--model", run, "--rows", rows, "--tolerance", "0.1"}).err,
              HasSubstr("--tolerance has no meaning with --rows"));
  EXPECT_THAT(result[0]["impossible"], IsEmpty());
  EXPECT_THAT(result[1]["impossible"], ElementsAre("either"));
  EXPECT_THAT(icc({"explain", "--model", run, "--rows",
                   scratch_file("rows.csv", header + "no,maybe,no,no,no,no,no\n")}),
              testing::FieldsAre(2, "", HasSubstr("rows.csv:2: 'maybe' in column 'smoke'")));
}

TEST(SeveralClasses, AreEachReportedUnlessOneIsChosen) {
  const std::string run = train({"--data", fixture("loans.csv"), "--graph",
                                 scratch_file("g.dot", R"(age -> "home-region" -> income -> debt)"),
                                 "--target", "grade", "--hidden", "16"});
  const Json effects =
      icc_json({"effects", "--model", run, "--draws", "4096", "--feature", "debt"})["effects"];
  ASSERT_EQ(effects.size(), 3U);
  double sum = 0;
  for (const auto& effect : effects) sum += effect["total"]["value"].get<double>();
  EXPECT_NEAR(sum, 0, 1e-9);
  EXPECT_EQ(icc_json({"effects", "--model", run, "--draws", "4096", "--feature", "debt", "--class",
                      "b"})["effects"][0]["total"],
            named(effects, "b", "class")["total"]);
  EXPECT_EQ(icc_json({"explain", "--model", run, "--rows", fixture("loans.csv"), "--walks",
                      "16"})["topological"]["rows"]
                .size(),
            900U);
}

TEST(Check, FlagsSexAndAgeInGermanCreditAndEveryLaterResultSaysSo) {
  const std::string run = train_shipped("german");
  const Output outside = icc({"effects", "--model", run, "--feature", "age", "--to", "200"});
  EXPECT_THAT(outside.err,
              AllOf(HasSubstr("age and sex"), HasSubstr("age = 200 is outside the data's range")));
  const Json check = icc_json({"check", "--model", run});
  EXPECT_THAT(check["graph"]["violations"][0]["variables"], ElementsAre("age", "sex"));
  EXPECT_LT(check["flow"]["joint"]["distance"], 1.2 * check["flow"]["joint"]["floor"].get<double>());
  EXPECT_EQ(icc_json({"explain", "--model", run})["warnings"], check["warnings"]);
}

// Under do(smoke = yes), P(either) = 1 - 0.9 (1 - 0.0104). Holding an effect leaves its cause alone.
TEST(Sample, GivesAsiasInterventionalProbabilities) {
  const std::string run = train_shipped("asia");
  const auto rate = [&](const std::string& held, const std::string& name) {
    const std::string rows =
        scratch_file("sample.csv", icc({"sample", "--model", run, "-n", "40000", "--do", held}).out);
    const Column drawn = read_table({rows}, {{name}, "", {{name, Kind::ordered, {"no", "yes"}}}}).columns[0];
    EXPECT_EQ(drawn.values.size(), 40'000U);
    return mean_of(column(drawn.values));
  };
  const double either = 1 - (0.9 * 0.9896);
  EXPECT_EQ(rate("smoke=yes", "smoke"), 1);
  EXPECT_NEAR(rate("smoke=yes", "either"), either, 0.015);
  EXPECT_NEAR(rate("smoke=yes", "dysp"), .1 + (.7 * .6) + (.6 * either) - (.5 * .6 * either), 0.02);
  EXPECT_NEAR(rate("lung=yes", "smoke"), 0.5, 0.02);
  EXPECT_NEAR(rate("lung=yes", "xray"), 0.98, 0.02);
  EXPECT_EQ(icc_json({"sample", "--model", run, "-n", "3"})["rows"].size(), 3U);
}

TEST(Compare, RanksTheOneTextColumnThatDrivesAModelFirstUnderEveryMethod) {
  const Tensor n = normals({4, 1500}, 1);
  const Tensor level = (n[0] * 1e3).floor().remainder(4);
  const Dataset data{{{"a"}, {"b"}, {"text", Kind::unordered, {"p", "q", "r", "s"}}, {"y"}},
                     at::stack({n[1], n[2], level, level.remainder(2) + (0.05 * n[3])})};
  const std::string run =
      train({"--data", csv_file("t.csv", data), "--graph", scratch_file("g.dot", "digraph { a b text }"),
             "--target", "y", "--hidden", "32"});
  for (const std::string pooling : {"mean", "medoid"}) {
    const Json methods = icc_json({"compare", "--model", run, "--pool", pooling})["methods"];
    EXPECT_EQ(methods.size(), 10U);
    for (const auto& method : methods) {
      EXPECT_GT(method["scores"]["text"], 0.5) << method["name"];
      EXPECT_EQ(method["pgi"][0], methods[0]["pgi"][0]);
    }
  }
}

TEST(Guidance, RemovesTheDirectEffectOfAProxyThatBreaksUnderTheShift) {
  const auto trained = [](const std::string& weight) {
    const std::string run = train_shipped("proxy", {"--guide-weight", weight});
    EXPECT_THAT(contents(run + "/history.csv"), testing::StartsWith("epoch,validation,shifted,relevance_"));
    const double direct =
        icc_json({"effects", "--model", run, "--feature", "reminders"})["effects"][0]["direct"]["value"];
    return std::pair(direct, json_file(run + "/train.json")["shifted"]["value"].get<double>());
  };
  const auto [plain_effect, plain_accuracy] = trained("0");
  const auto [guided_effect, guided_accuracy] = trained("10");
  EXPECT_GT(plain_effect, 0.3);
  EXPECT_NEAR(guided_effect, 0, 0.02);
  EXPECT_GT(guided_accuracy, plain_accuracy + 0.1);
}

TEST(Trials, StallFarLessOftenUnderTheDefaultRule) {
  Json config = json_file(source_path("configs/smoking.json"));
  config.erase("guide-rule");
  for (const auto* table : {"data", "validation", "shifted"})
    config[table] = source_path("configs/" + config[table].get<std::string>());
  const auto guided = [&](Names flags) {
    flags.insert(flags.begin(), {"trials", "--config", scratch_file("c.json", config.dump()), "--trials",
                                 "72", "--steps", "2500", "--out", scratch("trials")});
    return icc_json(flags)["guided"];
  };
  const Json usual = guided({});
  EXPECT_NEAR(usual["shifted"]["median"], 25.0 / 28, 0.02);
  EXPECT_LT(usual["failed"].get<int>(), guided({"--guide-rule", "published"})["failed"].get<int>());
}

TEST(Trials, PairsDifferOnlyByTheirGuidance) {
  const auto trials = [](const std::string& weight) {
    return icc_json({"trials", "--config", source_path("configs/smoking.json"), "--trials", "8", "--steps",
                     "2000", "--guide-weight", weight, "--out", scratch("trials")});
  };
  const Json unguided = trials("0");
  EXPECT_EQ(unguided["guided"], unguided["plain"]);
  const Json guided = trials("1");
  EXPECT_EQ(guided["plain"]["shifted"], unguided["plain"]["shifted"]);
  EXPECT_NEAR(guided["guided"]["shifted"]["median"], 25.0 / 28, 0.02);
  for (const std::string name : {"accuracy", "relevance", "learning", "interpolation"})
    EXPECT_THAT(contents(scratch("trials/" + name + ".svg")), HasSubstr("<path"));
}

}  // namespace
}  // namespace icc::test
