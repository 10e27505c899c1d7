// What later commands take from the results that earlier ones saved in the run.

#include "icc/icc.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

class SavedResults : public testing::Test {
 protected:
  Output on_run(Names arguments) {
    arguments.insert(arguments.end(), {"--model", run});
    return icc(arguments);
  }
  [[nodiscard]] std::string file(const std::string& name) const { return contents(run + '/' + name); }

  const std::string run = train_shipped("german", {"--flows", "2", "--hidden", "8"});
};

TEST_F(SavedResults, AreReusedOnlyForTheSameOutputAndSeed) {
  on_run({"explain"});
  const std::string saved = file("explain.json");
  EXPECT_THAT(on_run({"compare", "--methods", "icc"}).err, Not(HasSubstr("Estimating")));
  for (const std::string flag : {"--class=good", "--scale=logit", "--seed=5"})
    EXPECT_THAT(on_run({"compare", "--methods", "icc", flag}).err, HasSubstr("Estimating")) << flag;
  EXPECT_EQ(file("explain.json"), saved);
}

TEST_F(SavedResults, OfAnotherSeedDoNotReachAReport) {
  const Json other = Json::parse(on_run({"explain", "--seed", "5", "--json"}).out);
  EXPECT_THAT(on_run({"report"}).err, HasSubstr("Estimating shapley"));
  EXPECT_EQ(json_file(run + "/results/0002-explain/explain.json")["seed"], 0);
  EXPECT_THAT(file("report.html"), AllOf(HasSubstr("results/0002-explain"), HasSubstr("seed 0")));
  EXPECT_EQ(json_file(run + "/explain.json"), other);
}

TEST_F(SavedResults, OfAnotherRunAreIgnored) {
  const std::string other = train_shipped("german", {"--flows", "2", "--hidden", "4"});
  icc_json({"explain", "--model", other});
  std::filesystem::copy(other + "/results", run + "/results", std::filesystem::copy_options::recursive);
  EXPECT_THAT(on_run({"compare", "--methods", "icc"}).err, HasSubstr("Estimating"));
}

TEST_F(SavedResults, RecordOptionsThatGiveThemAgain) {
  for (const Names& command : std::vector<Names>{
           {"explain", "--budget", "30000", "--groups", "g=age,amount", "--noise", "uniform", "--seed", "4"},
           {"effects", "--feature", "age", "--to", "50", "--draws", "1040", "--class", "good", "--scale",
            "logit"},
           {"check", "--sample", "40"},
           {"compare", "--methods", "lrp,shap", "--lrp-epsilon", "0.5", "--pool", "medoid", "--shap-rows",
            "3"}}) {
    ASSERT_EQ(on_run(command).status, 0);
    const Json first = Json::parse(file(command[0] + ".json"));
    const std::string config = scratch_file("options.json", first["options"].dump());
    EXPECT_EQ(icc_json({command[0], "--model", run, "--config", config}), first);
  }
}

TEST_F(SavedResults, AreRecalledJustAsTheyWereSaved) {
  on_run({"report"});
  const Findings found = recall(run, open_run(run));
  EXPECT_EQ(render_json(found.explanation.value()), file("explain.json"));
  EXPECT_EQ(render_json(found.effects.value()), file("effects.json"));
  EXPECT_EQ(render_json(found.check.value()), file("check.json"));
  EXPECT_EQ(render_json(found.comparison.value()), file("compare.json"));
}

TEST_F(SavedResults, NeverGiveAReportTwoSetsOfShares) {
  on_run({"explain", "--budget", "2000"});
  on_run({"compare"});
  EXPECT_THAT(on_run({"report"}).err,
              AllOf(HasSubstr("used up their budget"), Not(HasSubstr("Running shap"))));
  on_run({"explain"});
  EXPECT_THAT(on_run({"report"}).err,
              AllOf(Not(HasSubstr("used up their budget")), HasSubstr("Running shap")));
}

TEST_F(SavedResults, AreShownByTheReportWithTheOptionsThatMadeThem) {
  const auto lrp_row = [&](const Names& command) {
    const double score = named(Json::parse(on_run(command).out)["methods"], "lrp")["scores"]["amount"];
    return fixed(score) + "</text>";
  };
  const std::string usual = lrp_row({"compare", "--json"});
  const std::string stabilised = lrp_row({"compare", "--json", "--lrp-epsilon", "5"});
  ASSERT_NE(usual, stabilised);
  on_run({"effects", "--draws", "1040"});
  const auto names_both = AllOf(HasSubstr("icc compare --lrp-epsilon 5"),
                                HasSubstr("icc effects --draws 1040"), HasSubstr("over 2,048 draws"));
  EXPECT_THAT(on_run({"report"}).out, names_both);
  EXPECT_THAT(file("report.html"),
              AllOf(names_both, HasSubstr(stabilised), HasSubstr("results/0003-compare")));
}

TEST_F(SavedResults, OutliveANarrowerOneAndAreNamedByThePage) {
  on_run({"report"});
  const std::string shares = file("explain.csv");
  const std::string effects = file("effects.csv");
  on_run({"effects", "--feature", "age"});
  on_run({"explain", "--class", "good"});
  EXPECT_EQ(Json::parse(file("effects.json"))["effects"].size(), 1U);
  EXPECT_EQ(Json::parse(file("explain.json"))["output"], "P(risk = good)");
  EXPECT_EQ(file("results/0002-effects/effects.csv"), effects);

  EXPECT_EQ(file("results/0001-explain/explain.csv"), shares);

  const auto names_both = AllOf(HasSubstr("results/0001-explain"), HasSubstr("results/0002-effects"));
  EXPECT_THAT(on_run({"report"}), testing::FieldsAre(0, names_both, Not(HasSubstr("Estimating"))));
  EXPECT_THAT(file("report.html"), AllOf(names_both, HasSubstr("duration: 12")));
  EXPECT_EQ(Json::parse(file("effects.json"))["effects"].size(), 1U);
}

TEST_F(SavedResults, NeverReachAReportOnceEdited) {
  const std::string finding = Json::parse(on_run({"report", "--json"}).out)["finding"];
  Json edited = Json::parse(file("explain.json"));
  edited["shapley"]["features"][0]["share"] = 0.99;
  edited["topological"].erase("precision");

  write_file(run + "/explain.json", to_text(edited));
  EXPECT_THAT(on_run({"report"}).out, HasSubstr(finding));
  EXPECT_THAT(on_run({"explain", "--class", "good"}).err, HasSubstr("results/0008-earlier/explain.json"));
  EXPECT_EQ(file("results/0008-earlier/explain.json"), to_text(edited));

  write_file(run + "/results/0001-explain/explain.json", to_text(edited));
  EXPECT_THAT(on_run({"report"}),
              testing::FieldsAre(2, "",
                                 AllOf(HasSubstr("0001-explain is damaged: explain.json has changed"),
                                       HasSubstr("delete that folder"))));
  std::filesystem::remove(run + "/results/0001-explain/record.json");
  EXPECT_THAT(on_run({"report"}), testing::FieldsAre(2, "", HasSubstr("record.json cannot be read")));
  std::filesystem::remove_all(run + "/results/0001-explain");
  EXPECT_THAT(on_run({"report"}), testing::FieldsAre(0, HasSubstr(finding), HasSubstr("Estimating")));
}

TEST(Verdicts, GiveWayOnlyToACheckOnAsManyRows) {
  const Tensor n = normals({3, 4000}, 1);
  const Dataset data{{{"a"}, {"b"}, {"y"}}, at::stack({n[0], n[0] + (0.4 * n[1]), n[0] + n[2]})};
  const std::string run = train({"--data", csv_file("t.csv", data), "--graph",
                                 scratch_file("g.dot", "digraph { a b }"), "--target", "y", "--hidden", "4"});
  const auto poor_fit = [&](Names command) {
    command.insert(command.end(), {"--model", run});
    return named(icc_json(command)["warning_details"], "poor-flow", "code")["misfits"][0]["distance"];
  };
  const Json quick = json_file(run + "/train.json")["flow"]["joint"]["distance"];
  EXPECT_EQ(poor_fit({"check", "--sample", "4"}), quick);
  EXPECT_EQ(poor_fit({"effects"}), quick);
  const Json thorough = icc_json({"check", "--model", run})["flow"]["joint"]["distance"];
  EXPECT_NE(thorough, quick);
  EXPECT_EQ(poor_fit({"check", "--sample", "400"}), thorough);
  EXPECT_EQ(poor_fit({"report"}), thorough);
}

}  // namespace
}  // namespace icc::test
