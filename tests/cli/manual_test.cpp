// The manual's fairness review, run from its own text.

#include <iomanip>
#include <sstream>

#include "support/command.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

/// The result of each command in the page, with its outputs in the scratch folder.
std::vector<Json> run_page(const std::string& page) {
  std::vector<Json> results;
  for (const auto& line : split(contents(source_path(page)), '\n')) {
    if (!line.starts_with("icc ")) continue;
    std::istringstream text(line.substr(4));
    Names words;
    for (std::string word; text >> std::quoted(word); words.push_back(word)) {
      if (word.starts_with("data/")) word = source_path(word);
      if (word.starts_with("out/")) word = scratch(word);
    }
    results.push_back(icc_json(words));
  }
  return results;
}

double number(const Json& result, const std::string& pointer) {
  return result.at(Json::json_pointer(pointer));
}

TEST(Manual, TheFairnessReviewFindsWhatItSays) {
  const std::vector<Json> results = run_page("docs/fairness-review.md");
  ASSERT_EQ(results.size(), 8);
  EXPECT_NEAR(named(results[1]["shapley"]["blocks"], "tier 2")["share"].get<double>(), 0.7, 0.12);
  EXPECT_LT(number(results[1], "/target/r2"), 0.1);

  const Json& gap = results[2];
  EXPECT_EQ(gap["rows"], (Json{{"from", 690}, {"to", 310}}));
  EXPECT_NEAR(number(gap, "/observed/value"), 0.09, 0.025);
  EXPECT_GT(number(gap, "/direct/value"), 0.7 * number(gap, "/observed/value"));
  EXPECT_NEAR(number(gap, "/indirect/value"), 0, 0.025);
  EXPECT_GT(number(results[3], "/ratio/low"), 1.25);
  // 109 of the women's loans went bad, and 191 of the men's.
  EXPECT_NEAR(number(results[5], "/observed/value"), (109. / 310) - (191. / 690), 1e-12);
  EXPECT_LT(number(results[5], "/direct/high") - number(results[5], "/direct/low"), 0.4);
  EXPECT_EQ(results[6]["shapley"]["rows"][0]["id"], "A-17");

  const std::string page = contents(scratch("out/review/report.html"));
  EXPECT_THAT(page.substr(0, page.find("<details>")),
              AllOf(HasSubstr("<h1>Credit risk and sex"), HasSubstr("The gap by sex")));
  EXPECT_THAT(page, AllOf(Not(HasSubstr("A-17")), Not(HasSubstr("icc check"))));
}

}  // namespace
}  // namespace icc::test
