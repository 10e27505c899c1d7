// Each doubt about a run widens its intervals, lasts when it is saved, and is named.

#include "icc/icc.hpp"
#include "models/cases.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

Json reopened_explanation(Fit fitted) {
  std::filesystem::remove_all(scratch("doubted"));
  save_run(fitted, scratch("doubted"));
  const std::string saved = render_json(explain(open_run(scratch("doubted"))));
  EXPECT_EQ(saved, render_json(explain(fitted.run)));
  return Json::parse(saved);
}

TEST(Doubts, NameAVariableWhoseNoiseStillDependsOnItsParents) {
  Dataset data = draw_rows(cases().at("weekly").model, 3000, 1);
  data = {{{"day"}, {"sales"}, {"y"}}, at::cat({data.values, data.values.slice(0, 1)})};
  const Problem problem{
      .data = data, .graph = GraphFile{.edges = {{"day", "sales"}}}, .target = "y", .inputs = {"sales"}};
  const Json result = reopened_explanation(fit(problem, {.network = {.hidden = {4}}, .flow = {.refits = 0}}));
  EXPECT_EQ(named(result["warning_details"], "unlearnt", "code")["variables"][0]["variable"], "sales");
  const Json share = named(result["shapley"]["features"], "sales");
  EXPECT_LT(share["low"], 0.253);
  EXPECT_GT(share["high"], 0.253);
}

// With b = a + n and y = a + b, the variance is 5. Without the edge the flow gives 3, and a gets 1/3 for 0.8.
TEST(Doubts, SayWhenThePredictionsVarianceIsWrongAndWidenEveryInterval) {
  const Tensor n = normals({2, 4000}, 1);
  const Dataset data{{{"a"}, {"b"}, {"y"}}, at::stack({n[0], n.sum(0), n[0] + n.sum(0)})};
  const auto explained = [&](const GraphFile& graph) {
    return reopened_explanation(
        fit({.data = data, .graph = graph, .target = "y"}, {.network = {.hidden = {16}}}));
  };
  const Json wrong = explained({{"a", "b"}});
  const Json misfit = named(wrong["warning_details"], "prediction-misfit", "code");
  EXPECT_NEAR(misfit["real_variance"], 5, 0.7);
  EXPECT_NEAR(misfit["generated_variance"], 3, 0.3);
  EXPECT_GT(named(wrong["shapley"]["features"], "a")["high"], 0.5);
  EXPECT_THAT(explained({.edges = {{"a", "b"}}})["warnings"], IsEmpty());
}

TEST(Moments, AreSeldomFlaggedByChanceEvenWithLongTails) {
  int flagged = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const Tensor values = normals({20'200}, seed).exp();
    flagged += compare_moments("", values.slice(0, 0, 200), values.slice(0, 200)).misfit > 0 ? 1 : 0;
  }
  EXPECT_LE(flagged, 3);
  EXPECT_NEAR(compare_moments("", normals({2000}, 1) + 0.3, normals({20'000}, 2)).misfit, 0.3, 0.06);
}

TEST(OwnNetwork, GivesSharesThatLieWithinAnotherSeedsIntervals) {
  std::vector<Json> shares;
  for (const std::string seed : {"0", "1", "2"})
    shares.push_back(icc_json(
        {"explain", "--model", train_shipped("german", {"--seed", seed}), "--aggregate", "shapley"}));
  for (size_t i = 0; i < shares.size(); ++i) {
    for (const Json& share : shares[i]["shapley"]["features"]) {
      const Json other = named(shares[(i + 1) % shares.size()]["shapley"]["features"], share["name"]);
      EXPECT_TRUE(other["low"] <= share["share"] && share["share"] <= other["high"]) << share << other;
    }
  }
}

TEST(OwnNetwork, IsTheOnePredictorOfEveryOtherResultWhateverItsSiblings) {
  const auto results = [](const std::string& flows) {
    const std::string run = train_shipped("german", {"--flows", flows, "--hidden", "8"});
    return Json{icc_json({"check", "--model", run})["predictor"],
                icc_json({"compare", "--model", run, "--methods", "lrp"})["methods"],
                icc_json({"explain", "--model", run, "--rows", source_path("data/german.csv"), "--walks",
                          "16"})["shapley"]["rows"][0]["prediction"]};
  };
  EXPECT_EQ(results("3"), results("1"));
}

TEST(Effects, ShowTheRowsOfEachLevel) {
  const std::string run = train_shipped("german", {"--flows", "2", "--hidden", "8"});
  const Json effects = icc_json({"effects", "--model", run})["effects"];
  EXPECT_EQ(named(effects, "sex", "feature")["rows"], (Json{{"from", 690}, {"to", 310}}));
  EXPECT_FALSE(named(effects, "age", "feature").contains("rows"));
  EXPECT_THAT(icc({"effects", "--model", run}).out, HasSubstr("690 → 310"));
}

}  // namespace
}  // namespace icc::test
