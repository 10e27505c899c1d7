// Runs that icc 0.1.0 saved must give its results for good. Never remake the fixtures with a later release.

#include "support/command.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

/// Processors round differently, and a last bit can move a generated value to its neighbour.
void expect_same(const Json& now, const Json& then, const std::string& where) {
  if (then.is_structured()) {
    if (then.is_array()) {
      ASSERT_EQ(now.size(), then.size()) << where;
    }
    for (const auto& [key, part] : then.items())
      expect_same(then.is_array() ? now.at(std::stoul(key)) : now.at(key), part, where + '/' + key);
  } else if (then.is_number_float()) {
    EXPECT_NEAR(now.get<double>(), then.get<double>(), 2e-4 * (1 + std::abs(then.get<double>()))) << where;
  } else if (then.is_string() && then.get<std::string>().find("standard error of") != std::string::npos) {
    EXPECT_THAT(now.get<std::string>(), HasSubstr("used up their budget")) << where;
  } else {
    EXPECT_EQ(now, then) << where;
  }
}

class Format1 : public testing::TestWithParam<std::string> {
 protected:
  Format1() { std::filesystem::copy(saved, run); }

  const std::string saved = fixture("format1/" + GetParam());
  const std::string run = scratch(testing::UnitTest::GetInstance()->current_test_info()->name()[0] + GetParam());
};

TEST_P(Format1, GivesTheResultsThatItsReleaseGave) {
  for (const auto& line : split(trim(contents(fixture("format1/commands.txt"))), '\n')) {
    Names words = split(line, ' ');
    const std::string name = words.front();
    words.erase(words.begin());
    std::ranges::replace(words, "ROWS", saved + "-rows.csv");
    words.insert(words.end(), {"--model", run});
    expect_same(icc_json(words), json_file(std::format("{}{}{}.json", saved, name == "sample" ? '-' : '/', name)),
                name);
  }
}

INSTANTIATE_TEST_SUITE_P(Run, Format1, testing::Values("network", "onnx", "torchscript"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace icc::test
