

#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

namespace fs = std::filesystem;

Names german(Names more) {
  more.insert(more.begin(), {"train", "--config", source_path("configs/german.json")});
  return more;
}

TEST(Train, GivesTheSameNumbersForAnyThreadCountAndOthersForAnotherSeed) {
  const auto results = [](const std::string& threads, const std::string& seed) {
    const std::string run = train_shipped("german", {"--threads", threads, "--seed", seed});
    return Json{json_file(run + "/manifest.json")["files"],
                icc_json({"explain", "--model", run, "--threads", threads})};
  };
  const Json alone = results("1", "3");
  EXPECT_EQ(results("5", "3"), alone);
  EXPECT_NE(results("1", "4")[1]["shapley"], alone[1]["shapley"]);
}

TEST(Train, IgnoresTheOrderOfColumnsAndEdges) {
  const Tensor n = normals({3, 300}, 1);
  const Dataset data{{{"a"}, {"b"}, {"c"}, {"y"}}, at::stack({n[0], n[0] + n[1], at::ones({300}), n.sum(0)})};
  const auto shares = [&](const Names& columns, const std::string& graph) {
    const std::string run = train({"--data", csv_file("t.csv", data.select(columns)), "--graph",
                                   scratch_file("g.dot", graph), "--target", "y", "--hidden", "8"});
    return icc_json({"explain", "--model", run})["shapley"];
  };
  const Json first = shares({"a", "b", "c", "y"}, "a -> b; c -> b");
  EXPECT_EQ(shares({"y", "c", "b", "a"}, "c -> b; a -> b"), first);
  EXPECT_NEAR(named(first["features"], "c")["share"], 0, 1e-9);
}

TEST(Train, SaysWhatItFittedAndWhyItStoppedUnderVerbose) {
  EXPECT_THAT(
      icc(german({"--out", scratch("told"), "--verbose", "--flow-steps", "20"})).err,
      AllOf(HasSubstr("age: frequencies; nothing to train"),
            HasSubstr("amount: quantiles given age, sex; 20 steps, stopped at the limit on steps"),
            testing::ContainsRegex("the MLP: [0-9]+ steps, stopped when the held-out loss no longer fell")));
  EXPECT_THAT(icc(german({"--out", scratch("untold"), "--flow-steps", "20"})).err, Not(HasSubstr("steps")));
}

TEST(Train, ExitsWithTwoBeforeTrainingAndNamesTheCause) {
  const std::vector<std::pair<Names, std::string>> cases{
      {{"--graph", scratch_file("cycle.dot", "age -> amount -> age")}, "closes the cycle"},
      {{"--graph", scratch_file("typo.dot", "age -> amuont")}, "did you mean 'amount'?"},
      {{"--data", "absent.csv"}, "absent.csv: no such file"},
      {{"--config", scratch_file("c.json", R"({"tagret": "y"})")}, "did you mean 'target'?"},
      {{"--config", scratch_file("d.json", R"({"flows": "many"})")}, "must be a whole number"},
      {{"--data", scratch_file("few.csv", "sex,age,amount,duration,risk\nm,1,2,3,bad\n")}, "needs 30"},
      {{"--target", "rsk"}, "did you mean 'risk'?"},
      {{"--inputs", "age,agee"}, "'agee' is not a variable"},
      {{"--groups", "g=age,sx"}, "did you mean 'sex'?"},
      {{"--types", "age=real"}, "cannot have the type"},
      {{"--irrelevant", "risk"}, "not an input"},
      {{"--loss", "joint"}, "--loss cannot be 'joint'"},
      {{"--hidden", "0"}, "--hidden must be a whole number from 1"},
      {{"--sede", "1"}, "did you mean '--seed'?"},
      {{"--out", scratch("")}, "is not a run"}};
  for (const auto& [flags, message] : cases) {
    Names arguments = german({"--force", "--out", scratch("never")});
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    EXPECT_THAT(icc(arguments),
                testing::FieldsAre(2, "", AllOf(HasSubstr(message), Not(HasSubstr("Training")))));
  }
  EXPECT_FALSE(fs::exists(scratch("never")));
}

TEST(Train, ReplacesARunOnlyWithForceAndKeepsTheUsersFiles) {
  const std::string run = train_shipped("german");
  const auto listing = [&] { return std::set<Path>(fs::recursive_directory_iterator(run), {}); };
  std::set<Path> expected = listing();
  icc_json({"report", "--model", run});
  icc_json({"explain", "--model", run, "--rows", source_path("data/german.csv"), "--walks", "16"});
  expected.insert(run + "/figures");
  for (const std::string name :
       {"/notes.txt", "/figures/mine.png", "/model.onnx", "/history.csv", "/check.csv"})
    write_file(*expected.insert(run + name).first, "mine");
  for (const std::string refusal : {"--force=no", "--force=0", "--force=False", "--force=maybe"})
    EXPECT_THAT(icc(german({"--out", run, refusal})), testing::FieldsAre(2, "", HasSubstr("--force")));
  EXPECT_THAT(icc(german({"--out", run})), testing::FieldsAre(2, "", HasSubstr("--force")));
  EXPECT_EQ(icc(german({"--out", run + "/", "--force", "--seed", "8"})).status, 0);
  EXPECT_EQ(json_file(run + "/manifest.json")["config"]["seed"], 8);
  EXPECT_EQ(contents(run + "/notes.txt"), "mine");
  EXPECT_EQ(listing(), expected);
}

TEST(Train, SavesARunThatOpensWhenAccentsAreDecomposed) {
  std::string table = "town,y\n";
  for (int row = 0; row < 60; ++row)
    table += std::format("{},{}\n", row % 2 == 0 ? "Orle\u0301ans" : "Paris", (row % 2) + (row % 7 / 10.0));
  const std::string run =
      train({"--data", scratch_file("cafe\u0301.csv", table), "--graph",
             scratch_file("g.dot", "digraph { town }"), "--target", "y", "--hidden", "4"});
  EXPECT_THAT(icc({"sample", "--model", run}), testing::FieldsAre(0, HasSubstr("Orl\u00e9ans"), ""));
}

TEST(Train, WarnsOfOutliersAndARareClassAndSavesWhatItDidAboutThem) {
  const Tensor n = normals({2, 1000}, 1);
  n[0].slice(0, 0, 1000, 100).fill_(-5000);
  const Dataset data{{{"a"}, {"b", Kind::unordered, {"", "p"}}, {"y"}},
                     at::stack({n[0], (n[1] > 0).to(at::kDouble), (n[0] > 2).to(at::kDouble)})};
  const std::string run =
      train({"--data", csv_file("t.csv", data), "--graph", scratch_file("g.dot", "digraph { a b }"),
             "--target", "y", "--hidden", "16"});
  EXPECT_THAT(icc({"effects", "--model", run, "--feature", "b", "--from", "(blank)", "--to", "p"}),
              testing::FieldsAre(0, HasSubstr("(blank) → p"),
                                 AllOf(HasSubstr("but for 10 of its values, such as -5000"),
                                       HasSubstr("outside the commonest class"))));
  EXPECT_GT(icc_json({"check", "--model", run})["predictor"]["auc"], 0.95);
}

TEST(DamagedRun, IsRefusedByName) {
  const std::string whole = train_shipped("german");
  const auto after = [&](const std::string& file, const std::function<std::string(std::string)>& damage) {
    const Path copy = scratch("damaged");
    fs::remove_all(copy);
    fs::copy(whole, copy);
    write_file(copy / file, damage(contents(copy / file)));
    const Output output = icc({"explain", "--model", copy});
    EXPECT_EQ(output.status, 2);
    return output.err;
  };
  const auto replace = [](const std::string& from, const std::string& to) {
    return [=](std::string text) { return text.replace(text.find(from), from.size(), to); };
  };
  EXPECT_THAT(after("flow.safetensors", [](const std::string& bytes) { return bytes.substr(0, 99); }),
              HasSubstr("flow.safetensors has changed"));
  EXPECT_THAT(after("manifest.json", [](const std::string& text) { return text.substr(0, 99); }),
              HasSubstr("not valid JSON"));
  EXPECT_THAT(after("manifest.json", replace("\"format\": 2", "\"format\": 9")), HasSubstr("has format 9"));
  EXPECT_THAT(after("manifest.json", replace("\"female\"", "\"f\"")), HasSubstr("manifest.json has changed"));
  EXPECT_THAT(after("manifest.json", replace(sha256_of_file(source_path("data/german.csv")), "0")),
              HasSubstr("manifest.json has changed"));
  EXPECT_THAT(after("manifest.json", replace("\"seed\"", "\"sid\"")), HasSubstr("manifest.json has changed"));
  EXPECT_THAT(after("manifest.json", replace("\"training\": 750", "\"training\": 700")),
              HasSubstr("manifest.json has changed"));
  EXPECT_THAT(icc({"explain", "--model", scratch("absent")}),
              testing::FieldsAre(2, "", HasSubstr("no such run")));
}

}  // namespace
}  // namespace icc::test
