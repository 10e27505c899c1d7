#include "loaded/loaded_model.hpp"

#include "icc/predictor/score.hpp"
#include "loaded/verify_predictions.hpp"
#include "models/exact_model.hpp"
#include "services/prepare.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

constexpr std::string_view loans_graph = R"(digraph { {age "home-region"} -> income -> debt )";

/// The column of the source library's own predictions is read as a lone variable.
Problem spec(const std::string& model, const std::string& target, const Names& inputs,
             const std::string& predictions = "") {
  return {.data = fixture("loans.csv"),
          .graph = parse_graph(std::format("{} {} }}", loans_graph, predictions), "g.dot"),
          .target = target,
          .inputs = inputs,
          .predictor = fixture(model)};
}

Names matrix() { return {"debt", "age", "income"}; }

double gap_to_source(const Problem& wanted, const std::string& predictions, const OutputChoice& choice = {}) {
  const Prepared problem = prepare(wanted);
  return largest_gap(predict_rows(ExplainedOutput(problem.model, problem.outcome, choice), problem.data),
                     problem.data.column(predictions));
}

TEST(LoadedModel, MatchesItsSourceLibrary) {
  EXPECT_LT(gap_to_source(spec("pipeline.onnx", "default", {}, "pipeline"), "pipeline"), 1e-5);
  EXPECT_LT(gap_to_source(spec("forest.onnx", "", matrix(), "forest_b"), "forest_b", {"b"}), 1e-5);
  EXPECT_LT(gap_to_source(spec("lightgbm.onnx", "loss", matrix(), "lightgbm"), "lightgbm"), 1e-5);
  EXPECT_LT(
      gap_to_source(spec("network.onnx", "default", matrix(), "network"), "network", {"yes", Scale::logit}),
      1e-5);
  EXPECT_LT(gap_to_source(spec("network.pt", "", matrix(), "network"), "network"), 1e-5);
}

TEST(LoadedModel, BindsNamedInputsByNameWhateverTheirOrder) {
  EXPECT_LT(
      gap_to_source(spec("pipeline.onnx", "", {"debt", "income", "home-region"}, "pipeline"), "pipeline"),
      1e-5);
}

TEST(LoadedModel, BindsByPositionOnlyTheInputsThatNameNoColumn) {
  EXPECT_THAT(bind_inputs({"a", "x1", "b_c", "x2"}, {"b-c", "q", "p", "a"}, true),
              ElementsAre("a", "q", "b-c", "p"));
  EXPECT_THAT(refusal([] { bind_inputs({"a", "x1"}, {"a", "q"}, false); }), HasSubstr("reads 'x1'"));
}

TEST(LoadedModel, GetsLevelsSpeltAsItWasTrainedOnThem) {
  std::string padded;
  for (const auto& line : split(contents(fixture("loans.csv")), '\n')) padded += std::format(" {}\n", line);
  for (const std::string model : {"padded.onnx", "pipeline.onnx"}) {
    Problem wanted = spec(model, "default", {}, "pipeline");
    wanted.data = scratch_file("padded.csv", padded);
    EXPECT_LT(gap_to_source(wanted, "pipeline"), 1e-5) << model;
  }
}

TEST(LoadedModel, GetsCodesAsTheTextThatItTakes) {
  Problem wanted = spec("pipeline.onnx", "", {});
  std::string table = "home-region,age,income,debt\n";
  for (int row = 0; row < 40; ++row)
    table += std::format("{},{},{},1\n", row % 2 == 0 ? "007" : "7", row % 9, row % 5);
  wanted.data = scratch_file("codes.csv", table);
  wanted.classes = {"no", "yes"};
  EXPECT_THAT(prepare(wanted).data.variable("home-region").levels, ElementsAre("007", "7"));
}

TEST(LoadedModel, PassesItsCheckThroughSmallShiftsOnManyRowsButNotLargeOnes) {
  const Tensor n = normals({2, 2000}, 1);
  const auto attempt = [&](double shift) {
    const Tensor p = n[0].sigmoid();
    const Dataset data{{{"p"}, {"saved"}}, at::stack({p, p + (shift * n[1])})};
    return refusal([&] {
      const exact::Formula model = exact::reads("p");
      const Outcome outcome{"y", Link::probability, {"0", "1"}};
      const PredictionCheck check(model, data, "saved", at::arange(2000, at::kLong));
      if (!check.confirm(outcome)) check.refuse(outcome, true);
    });
  };
  EXPECT_EQ(attempt(0.002), "no error");
  EXPECT_THAT(attempt(0.02), HasSubstr("disagrees with 'saved'"));
}

TEST(LoadedModel, IsRefusedWithTheReason) {
  const auto attempt = [](const Problem& wanted) { return refusal([&] { prepare(wanted); }); };
  EXPECT_THAT(attempt(spec("forest.onnx", "grade", {})), HasSubstr("--inputs a,b,c"));
  EXPECT_THAT(attempt(spec("forest.onnx", "grade", {"age"})), HasSubstr("takes 3 columns"));
  EXPECT_THAT(attempt(spec("forest.onnx", "default", matrix())),
              HasSubstr("classes (a, b, c) are not the values of 'default'"));
  EXPECT_THAT(attempt(spec("network.pt", "", {"age"})), HasSubstr("failed on 1 inputs"));
  EXPECT_THAT(attempt(spec("forest.onnx", "", {"age", "debt", "home-region"})),
              HasSubstr("takes 'home-region' as a number"));
  EXPECT_THAT(refusal([] { load_model(scratch_file("m.pkl", "\x80\x04"), at::kCPU); }),
              AllOf(HasSubstr("a pickle"), HasSubstr("to_onnx")));
  EXPECT_THAT(refusal([] { load_model(scratch_file("m.pt", "PK\x03\x04"), at::kCPU); }),
              HasSubstr("torch.jit.trace"));

  EXPECT_THAT(refusal([] { load_model(scratch_file("m.pt", "PK\x03\x04m/archive_format"), at::kCPU); }),
              HasSubstr("from torch.export"));
  EXPECT_THAT(refusal([] { load_model(scratch_file("m.pt", "PK\x03\x04m/constants.pkl"), at::kCPU); }),
              HasSubstr("a later PyTorch"));

  Problem reordered = spec("network.pt", "default", matrix());
  reordered.types = {{"default", Kind::ordered, {"yes", "no"}}};
  EXPECT_THAT(attempt(reordered), HasSubstr("could be yes,no or no,yes"));

  Problem swapped = spec("lightgbm.onnx", "loss", {"income", "age", "debt"});
  swapped.predictions = "lightgbm";
  EXPECT_THAT(attempt(swapped),
              AllOf(HasSubstr("disagrees with 'lightgbm'"), HasSubstr("--inputs 'debt,age,income'")));
  swapped.inputs = matrix();
  EXPECT_EQ(attempt(swapped), "no error");
}

Names loans_arguments(const std::string& model, const std::string& inputs, const std::string& target,
                      const std::string& more_edges = "") {
  return {"--data",      fixture("loans.csv"),
          "--graph",     scratch_file("g.dot", std::format("{} {} }}", loans_graph, more_edges)),
          "--target",    target,
          "--predictor", model,
          "--inputs",    inputs};
}

TEST(LoadedModel, TravelsWithItsRunAndItsExternalWeights) {
  for (const std::string file : {"network.onnx", "network.onnx.data"})
    scratch_file(file, contents(fixture(file)));
  const std::string run = train(loans_arguments(scratch("network.onnx"), "debt,age,income", "default"));
  std::filesystem::remove(scratch("network.onnx.data"));
  std::filesystem::rename(run, scratch("moved"));
  const auto shares = [](const std::string& folder) {
    return icc_json({"explain", "--model", folder, "--budget", "50000"})["shapley"]["features"];
  };
  const Json scripted = shares(train(loans_arguments(fixture("network.pt"), "debt,age,income", "default")));
  for (const auto& share : shares(scratch("moved")))
    EXPECT_NEAR(share["share"], named(scripted, share["name"])["share"], 1e-5);
}

TEST(LoadedModel, IsHashedWithItsExternalWeights) {
  const std::string run = train(loans_arguments(fixture("network.onnx"), "debt,age,income", "default"));
  EXPECT_EQ(json_file(run + "/manifest.json")["hashes"]["predictor"],
            sha256(contents(fixture("network.onnx")) + contents(fixture("network.onnx.data"))));
}

TEST(LoadedModel, RefusesTheNetworksOptionsAndRecordsNone) {
  Names arguments = loans_arguments(fixture("network.pt"), "debt,age,income", "default");
  EXPECT_THAT(json_file(train(arguments) + "/manifest.json")["config"].dump(),
              AllOf(HasSubstr("flow-steps"), Not(HasSubstr("hidden"))));
  arguments.insert(arguments.begin(), {"train", "--out", scratch("never")});
  for (const std::string flag :
       {"--hidden=8", "--scaling=none", "--optimizer=sgd", "--learning-rate=1", "--batch-size=9", "--steps=9",
        "--patience=9", "--irrelevant=age", "--guide-weight=2"}) {
    arguments.push_back(flag);
    EXPECT_THAT(icc(arguments),
                testing::FieldsAre(2, "", HasSubstr(split(flag, '=')[0] + " has no meaning with")));
    arguments.pop_back();
  }
}

TEST(LoadedModel, IsWarnedAboutWhenNoBetterThanAConstant) {
  const auto warnings = [](const std::string& inputs) {
    return json_file(train(loans_arguments(fixture("lightgbm.onnx"), inputs, "loss")) +
                     "/train.json")["warnings"]
        .dump();
  };
  EXPECT_THAT(warnings("income,age,debt"), HasSubstr("no better than a constant"));
  EXPECT_THAT(warnings("debt,age,income"), Not(HasSubstr("no better")));
}

TEST(LoadedModel, GivesTheTargetAShareOnlyIfItCausesAnInput) {
  const auto features = [](const std::string& edge) {
    const std::string run = train(loans_arguments(fixture("forest.onnx"), "debt,age,income", "grade", edge));
    EXPECT_THAT(icc_json({"compare", "--model", run, "--methods", "ig,pfi"})["skipped"], ElementsAre("ig"));
    return icc_json({"explain", "--model", run, "--tolerance", "0.01"})["shapley"]["features"];
  };
  EXPECT_GT(named(features("grade -> debt"), "grade")["share"], 0.1);
  EXPECT_EQ(features("debt -> grade").size(), 4U);
}

}  // namespace
}  // namespace icc::test
