#include <torch/csrc/jit/api/module.h>

#include "device/simulated_gpu.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

TEST(Device, CudaWithoutAGpuIsAClearError) {
  if (!Gpu::is_simulated()) GTEST_SKIP() << "there is a GPU";
  EXPECT_THAT(icc({"train", "--config", source_path("configs/german.json"), "--device", "cuda"}),
              testing::FieldsAre(2, "", HasSubstr("needs a GPU")));
  EXPECT_THAT(icc({"--version"}).out, AllOf(HasSubstr("LibTorch 2."), HasSubstr("devices: cpu\n")));
}

TEST(Device, AModelWithTheCpuBakedInRunsThere) {
  const Gpu gpu;
  torch::jit::Module module("Baked");
  module.define("def forward(self, x):\n  return x[:, 0] * torch.full([1], 3.0, device='cpu')\n");
  module.save(scratch("baked.pt"));
  const std::string run =
      train({"--data", fixture("loans.csv"), "--graph", scratch_file("g.dot", "digraph { age }"),
             "--predictor", scratch("baked.pt"), "--inputs", "age", "--device", "cuda"});
  const Json found = icc_json(
      {"effects", "--model", run, "--feature", "age", "--from", "30", "--to", "40", "--device", "cuda"});
  EXPECT_NEAR(found["effects"][0]["total"]["value"].get<double>(), 30, 1e-4);
}

class EveryCommand : public testing::TestWithParam<std::pair<std::string, Names>> {
  Gpu gpu_;
};

TEST_P(EveryCommand, GivesOnTheGpuWhatItGivesOnTheCpu) {
  Names arguments{"--data",       fixture("loans.csv"),
                  "--graph",      scratch_file("g.dot", R"(age -> "home-region" -> income -> debt)"),
                  "--flows",      "2",
                  "--flow-steps", "60",
                  "--device",     "cuda"};
  arguments.insert(arguments.end(), GetParam().second.begin(), GetParam().second.end());
  const std::string run = train(arguments);

  const std::vector<std::tuple<Names, std::string, double>> results{
      {{"explain", "--budget", "160000"}, "/topological/features/0/share", 0.02},
      {{"explain", "--rows", fixture("loans.csv"), "--walks", "16"},
       "/shapley/rows/7/contributions/income",
       0.01},
      {{"effects", "--draws", "1024"}, "/effects/0/total/value", 0.01},
      {{"explain", "--rows", fixture("loans.csv"), "--walks", "16", "--do", "age=40"},
       "/shapley/rows/7/counterfactual/prediction/value",
       0.01},
      {{"gap", "--feature", "home-region", "--draws", "512"}, "/gaps/0/indirect/value", 0.01},
      {{"check"}, "/flow/joint/distance", 0.01},
      {{"compare", "--sample", "20", "--noise-draws", "50"}, "/methods/2/scores/income", 0.01},
      {{"sample", "-n", "5", "--do", "age=40"}, "/rows/4/debt", 0.1}};
  for (const auto& [command, key, tolerance] : results) {
    const auto on = [&](const std::string& device) {
      Names words = command;
      words.insert(words.end(), {"--model", run, "--device", device});
      return icc_json(words).at(Json::json_pointer(key)).get<double>();
    };
    EXPECT_NEAR(on("cuda"), on("cpu"), tolerance) << key;
  }
  EXPECT_EQ(icc({"report", "--model", run, "--device", "cuda"}).status, 0);

  const std::string table = contents(fixture("loans.csv"));
  arguments[1] = scratch_file("fewer.csv", table.substr(0, table.rfind('\n', table.size() * 3 / 4) + 1));
  const std::string later = train(arguments);
  const auto change = [&](const std::string& device) {
    Names words{"diff", run, later, "--draws", "512", "--device", device};
    if (GetParam().first == "mlp")
      words.insert(words.end(), {"--class", json_file(run + "/manifest.json")["predictor"]["classes"][0]});
    return icc_json(words)["mechanisms"][1]["value"].get<double>();
  };
  EXPECT_NEAR(change("cuda"), change("cpu"), 0.01);
}

INSTANTIATE_TEST_SUITE_P(
    Device, EveryCommand,
    testing::Values(std::pair{"mlp", Names{"--target", "grade", "--hidden", "8", "--steps", "100",
                                           "--irrelevant", "age"}},
                    std::pair{"onnx", Names{"--target", "default", "--predictor", fixture("pipeline.onnx")}},
                    std::pair{"torchscript", Names{"--target", "default", "--predictor",
                                                   fixture("network.pt"), "--inputs", "debt,age,income"}}),
    [](const auto& test) { return test.param.first; });

}  // namespace
}  // namespace icc::test
