// What later commands take from the results that earlier ones saved in the run.

#include "icc/cli/analyses.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

class SavedResults : public testing::Test {
 protected:
  Output on_run(Names arguments) {
    arguments.insert(arguments.end(), {"--model", run});
    return icc(arguments);
  }

  const std::string run = train_shipped("german", {"--flows", "2", "--hidden", "8"});
};

TEST_F(SavedResults, AreReusedOnlyForTheSameOutputAndSeed) {
  on_run({"explain"});
  const std::string saved = contents(run + "/explain.json");
  EXPECT_THAT(on_run({"compare", "--methods", "icc"}).err, Not(HasSubstr("Estimating")));
  for (const std::string flag : {"--class=good", "--scale=logit", "--seed=5"})
    EXPECT_THAT(on_run({"compare", "--methods", "icc", flag}).err, HasSubstr("Estimating")) << flag;
  EXPECT_EQ(contents(run + "/explain.json"), saved);
}

TEST_F(SavedResults, OfAnotherRunAreIgnored) {
  const std::string other = train_shipped("german", {"--flows", "2", "--hidden", "4"});
  write_file(run + "/explain.json", to_text(icc_json({"explain", "--model", other})));
  EXPECT_THAT(on_run({"compare", "--methods", "icc"}).err, HasSubstr("Estimating"));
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

TEST_F(SavedResults, HaveTheirBudgetsPrintedByTheReport) {
  on_run({"effects", "--draws", "2048"});
  on_run({"compare", "--sample", "12", "--shap-rows", "5", "--noise-draws", "7"});
  EXPECT_THAT(on_run({"report"}).out,
              AllOf(HasSubstr("over 2,048 draws"),
                    HasSubstr("on 12 test rows, SHAP against a background of 5; PGI and PGU took 7 draws")));
}

TEST(MergeWarnings, KeepsOnlyTheLaterVerdicts) {
  EXPECT_THAT(merge_warnings({"left out 3 rows", "the flow fits poorly: age", "both"}, {"both", "new"}),
              ElementsAre("left out 3 rows", "both", "new"));
}

}  // namespace
}  // namespace icc::test
