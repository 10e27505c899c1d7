// Runs that icc 0.1.0 saved must give its results for good. Never remake the fixtures with a later release.

#include "support/command.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

std::set<std::string> without_errors(const Names& warnings) {
  std::set<std::string> openings;
  for (const auto& warning : warnings)
    openings.insert(warning.substr(0, warning.find(" at a standard error")));
  return openings;
}

/// Processors round differently, and a last bit can move a generated value to its neighbour.
void expect_same(const Json& now, const Json& then, const std::string& where) {
  if (where.ends_with("/warnings")) {
    EXPECT_EQ(without_errors(now), without_errors(then)) << where;
  } else if (then.is_structured()) {
    if (then.is_array()) {
      ASSERT_EQ(now.size(), then.size()) << where;
    }
    for (const auto& [key, part] : then.items()) {
      if (position_of({"all_variables", "all_methods", "pooling"}, key))
        continue;  // Undocumented; now "options".
      expect_same(then.is_array() ? now.at(std::stoul(key)) : now.at(key), part,
                  std::format("{}/{}", where, key));
    }
  } else if (then.is_number_float()) {
    EXPECT_NEAR(now.get<double>(), then.get<double>(), 2e-4 * (1 + std::abs(then.get<double>()))) << where;
  } else {
    EXPECT_EQ(now, then) << where;
  }
}

/// The estimator has changed, so its draws have.
void expect_same_shares(const Json& now, const Json& then) {
  EXPECT_EQ(without_errors(now["warnings"]), without_errors(then["warnings"]));
  for (const std::string aggregate : {"shapley", "topological"}) {
    for (const std::string list : {"features", "groups"}) {
      for (const Json& share : then[aggregate][list]) {
        const Json again = named(now[aggregate][list], share["name"]);
        const double error = std::hypot(share["stderr"].get<double>(), again["stderr"].get<double>());
        EXPECT_NEAR(again["share"].get<double>(), share["share"].get<double>(), 1e-6 + (4 * error))
            << share["name"];
      }
    }
  }
}

class Format1 : public testing::TestWithParam<std::string> {
 protected:
  Format1() {
    std::filesystem::remove_all(run);
    std::filesystem::copy(saved, run);
  }

  const std::string saved = fixture("format1/" + GetParam());
  const std::string run = scratch("format1");
};

TEST_P(Format1, GivesTheResultsThatItsReleaseGave) {
  for (const auto& line : split(trim(contents(fixture("format1/commands.txt"))), '\n')) {
    Names words = split(line, ' ');
    const std::string name = words.front();
    words.erase(words.begin());
    std::ranges::replace(words, "ROWS", saved + "-rows.csv");
    words.insert(words.end(), {"--model", run});
    const Json then = json_file(std::format("{}{}{}.json", saved, name == "sample" ? '-' : '/', name));
    const Json now = icc_json(words);
    if (name == "explain") {
      expect_same_shares(now, then);
    } else if (name == "compare") {
      for (const Json& method : then["methods"]) {
        if (!method["name"].get<std::string>().starts_with("icc"))
          expect_same(named(now["methods"], method["name"]), method, name);
      }
    } else {
      expect_same(now, then, name);
    }
  }
}

TEST_P(Format1, KeepsItsOwnResultsBesideNewOnesUntilItIsReplaced) {
  const Json warnings = icc_json({"report", "--model", run})["warnings"];
  EXPECT_EQ(warnings, json_file(saved + "/check.json")["warnings"]);
  icc_json({"explain", "--model", run, "--budget", "2000"});
  EXPECT_EQ(contents(run + "/results/0007-earlier/explain.json"), contents(saved + "/explain.json"));
  EXPECT_THAT(contents(run + "/report.html"), AllOf(Not(HasSubstr("987654")), Not(HasSubstr("7.03318"))));
  EXPECT_EQ(contents(run + "/report.html").find("hidden") != std::string::npos, GetParam() == "network");

  const auto count = [](const Path& folder) {
    return std::ranges::distance(std::filesystem::recursive_directory_iterator(folder));
  };
  icc_json({"train", "--config", source_path("configs/german.json"), "--out", run, "--force"});
  EXPECT_EQ(count(run), count(train_shipped("german")));
}

TEST_P(Format1, TakesNothingButVerdictsFromItsUncheckedResults) {
  const Json sealed = json_file(run + "/manifest.json")["warnings"];
  Json check = json_file(run + "/check.json");
  for (const Json& edit :
       {Json(Names{"edited"}), Json::array(), Json(5), Json(Names{"the flow fits poorly: age"})}) {
    check["warnings"] = edit;
    write_file(run + "/check.json", to_text(check));
    Json expected = sealed;
    if (edit.dump().find("poorly") != std::string::npos) expected.push_back(edit[0]);
    EXPECT_EQ(icc_json({"sample", "--model", run, "-n", "1"})["warnings"], expected);
  }
}

INSTANTIATE_TEST_SUITE_P(Run, Format1, testing::Values("network", "onnx", "torchscript"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace icc::test
