// The GPU against the CPU. These need LibTorch and GoogleTest alone, so scripts/gpu-test can build them.

#include "attribution/walk.hpp"
#include "device/simulated_gpu.hpp"
#include "icc/attribution/estimate_icc.hpp"
#include "icc/attribution/explain_rows.hpp"
#include "icc/baselines/faithfulness.hpp"
#include "icc/baselines/methods.hpp"
#include "icc/baselines/pooling.hpp"
#include "icc/effects/effects.hpp"
#include "icc/flow/learn_flow.hpp"
#include "icc/predictor/score.hpp"
#include "icc/predictor/trials.hpp"
#include "models/blank_cases.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

NamedTensors moved(NamedTensors tensors, at::Device device) {
  for (auto& [name, tensor] : tensors) tensor = tensor.to(device);
  return tensors;
}

class OnGpu : public testing::Test {
 protected:
  /// A number, a category, a binary column, and a target.
  static Dataset rows() {
    const Tensor n = normals({4, 3000}, 1);
    const Tensor level = (n[0] + n[1]).clamp(-1, 1).round() + 1;
    const Tensor flag = (level + n[2] > 1).to(at::kDouble);
    return {{{"a"}, {"b", Kind::unordered, {"p", "q", "r"}}, {"c"}, {"y"}},
            at::stack({n[0], level, flag, n[0] + (level == 1) + flag + (0.2 * n[3])})};
  }

  [[nodiscard]] Mlp train_mlp(at::Device device) const {
    const Split split(data.to(device));
    const MlpTask task(split.training, inputs, {"y"}, {.hidden = {32, 32}, .max_steps = 400});
    const Network network = task.untrained(1, 1);
    task.train(network, split.validation, false, 2);
    return task.finish(network);
  }

  [[nodiscard]] Mlp copy_to(const Mlp& mlp, at::Device device) const {
    return Mlp::load(data.select(inputs).variables, moved(mlp.save(), device));
  }

  const Gpu plugged_in;
  const at::Device gpu = Gpu::device();
  const Dataset data = rows();
  const Names inputs{"a", "b", "c"};
  const Dag graph{{}, {{"a", "b"}, {"b", "c"}, {"a", "y"}, {"b", "y"}, {"c", "y"}}};
};

TEST_F(OnGpu, RefusesATensorThatWasLeftOnTheCpu) {
  EXPECT_ANY_THROW(data.values.to(gpu).index_select(0, index_tensor({1, 2})));
  EXPECT_ANY_THROW(data.values.to(gpu).add(data.values));
}

TEST_F(OnGpu, GivesTheKnownAnswers) {
  for (const std::string name : {"chain", "orders", "ishigami", "synthetic", "asia"}) {
    const Case& known = cases().at(name);
    for (const auto aggregate : {Aggregate::shapley, Aggregate::topological}) {
      const auto result = estimate_icc(known.predictor, known.model,
                                       {.aggregate = aggregate, .budget = 2'500'000}, {.device = gpu});
      for (const auto& [variable, share] : known.shares(aggregate))
        EXPECT_NEAR(result[variable].value, share, 0.004) << name;
    }
  }
}

TEST_F(OnGpu, TiltsTowardsHeavyTails) {
  const Case& known = cases().at("tails");
  const auto result = estimate_icc(known.predictor, known.model, {.budget = 2'500'000}, {.device = gpu});
  for (const auto& [variable, share] : known.shapley) EXPECT_NEAR(result[variable].value, share, 0.005);
}

TEST_F(OnGpu, TrainsAFlowUnderEitherLoss) {
  for (const auto& [name, loss, steps, tolerance] :
       {std::tuple{"counts", FlowLoss::conditional_mmd, 400, 0.025},
        {"asia", FlowLoss::conditional_mmd, 400, 0.025},
        {"chain", FlowLoss::joint_mmd, 800, 0.06}}) {
    const Case& known = cases().at(name);
    const Ensemble flows = learn_flow(known.model.front()->graph(), draw_rows(known.model, 10'000, 1).to(gpu),
                                      {.loss = loss, .members = 2, .max_steps = steps})
                               .members();
    const auto result = estimate_icc(known.predictor, flows, {.budget = 600'000}, {.device = gpu});
    for (const auto& [variable, share] : known.shapley)
      EXPECT_NEAR(result[variable].value, share, tolerance) << name;
  }
}

TEST_F(OnGpu, LearnsRoughMechanismsAndSmallGroups) {
  for (const std::string name : {"weekly", "postcode", "bands"}) {
    const Case& known = cases().at(name);
    const Ensemble flows = learn_flow(known.model.front()->graph(), draw_rows(known.model, 4000, 1).to(gpu),
                                      {.members = 2, .max_steps = 300, .refits = 1})
                               .members();
    EXPECT_NEAR(estimate_icc(known.predictor, flows, {.budget = 200'000}, {.device = gpu})["y"].value,
                known.shapley.at("y"), 0.06)
        << name;
  }
  const Ensemble model = grouped_model(-2);
  const Ensemble flows = learn_flow(model.front()->graph(), draw_groups(model, 1000, 40, 1).to(gpu),
                                    {.members = 2, .max_steps = 100})
                             .members();
  EXPECT_NEAR(estimate_effects(reads("amount"), flows, {{"group", 0, 2}}, 4096, {}, {.device = gpu})
                  .effects[0]
                  .total.value,
              -2, 0.5);
}

TEST_F(OnGpu, LearnsFromRowsWithBlanks) {
  const BlankCase& known = blank_cases().at("tight");
  const Dataset table = known.draw(3000, 1).to(gpu);
  const Ensemble flows =
      learn_flow(known.complete.model.front()->graph(), table, {.members = 2, .max_steps = 400}).members();
  EXPECT_NEAR(estimate_icc(known.complete.predictor, flows, {.budget = 200'000}, {.device = gpu})["a"].value,
              known.complete.shapley.at("a"), 0.04);
  const Dataset row{table.variables, column({NAN, 1, NAN, NAN}).to(gpu)};
  EXPECT_NEAR(explain_rows(known.complete.predictor, flows, row, {}).predictions.item<double>(), 1, 0.1);
}

TEST_F(OnGpu, WhatEitherDeviceTrainsGivesTheSameResultsOnBoth) {
  for (const at::Device trainer : {at::Device(at::kCPU), gpu}) {
    const NamedTensors flow = learn_flow(graph, data.to(trainer), {.members = 2, .max_steps = 200}).save();
    const Mlp trained = train_mlp(trainer);
    const auto results = [&](at::Device device) {
      const Ensemble flows = CausalFlow::load(graph, data.variables, moved(flow, device)).members();
      const Mlp mlp = copy_to(trained, device);
      const Dataset here = data.to(device);
      const Effect effect = estimate_effects(mlp, flows, usual_contrasts(here.variables[0], here.values[0]),
                                             32'768, {}, {.device = device})
                                .effects.front();
      return at::cat({column({estimate_icc(mlp, flows, {.budget = 600'000}, {.device = device})["b"].value,
                              effect.indirect.value, score_predictor(mlp, {"y"}, here, here)[0].value})
                          .flatten(),
                      explain_rows(mlp, flows, here.slice(0, 5), {}).contributions.flatten().cpu(),
                      sample_rows(flows, 9000, 1, device).mean(1).cpu()});
    };
    const Tensor on_gpu = results(gpu);
    EXPECT_LT(largest_gap(on_gpu, results(at::kCPU)), 0.005);
    EXPECT_NEAR(on_gpu[2].item<double>(), 0.2, 0.03);
  }
}

TEST_F(OnGpu, BaselinesAgreeWithTheCpu) {
  const Mlp trained = train_mlp(at::kCPU);
  const auto results = [&](at::Device device) {
    const Mlp mlp = copy_to(trained, device);
    const Subject subject(mlp, data.to(device), data.slice(0, 40).to(device), 1);
    const Tensor weights = lime(subject, 5000);
    const Tensor scores = pool(weights.index_select(1, pick_rows(weights)), Pooling::medoid);
    return std::pair(
        at::stack({shap(subject, subject.rows()), weights, integrated_gradients(subject, true),
                   smoothgrad(subject, 500), gradient_times_input(subject), lrp(subject, mlp, 0, 0),
                   permutation_importance(
                       subject, [&](const Tensor& values) { return mlp.predict(values)[0].square(); })}),
        measure_faithfulness(subject, {scores}, {.draws = 2000})[0].pgi.auc.value);
  };
  const auto [on_gpu, gap_on_gpu] = results(gpu);
  const auto [on_cpu, gap_on_cpu] = results(at::kCPU);
  EXPECT_LT(largest_gap(on_gpu, on_cpu), 0.005);
  EXPECT_NEAR(gap_on_gpu, gap_on_cpu, 0.02);
}

TEST_F(OnGpu, IsNeverWaitedForInsideAStep) {
  if (!Gpu::is_simulated()) GTEST_SKIP() << "only the simulated GPU counts its waits";
  const auto added_by_more = [](const std::function<void(int64_t)>& work) {
    const auto waits = [&](int64_t amount) {
      const int64_t before = Gpu::waits();
      work(amount);
      return Gpu::waits() - before;
    };
    EXPECT_GT(waits(1), 0);
    return waits(3) - waits(1);
  };
  const Dataset here = data.to(gpu);
  for (const auto loss : {FlowLoss::conditional_mmd, FlowLoss::joint_mmd}) {
    EXPECT_EQ(added_by_more([&](int64_t steps) {
                learn_flow(graph, here.slice(0, 500),
                           {.loss = loss, .members = 2, .max_steps = steps, .refits = 0});
              }),
              0);
  }
  EXPECT_EQ(added_by_more([&](int64_t steps) {
              const MlpTask task(here, inputs, {"y"}, {.hidden = {8}, .max_steps = steps},
                                 Guidance{.by_input = {0, 0, 1}});
              task.train(task.untrained(1, 1), here, true, 2);
            }),
            0);

  const Ensemble flows = learn_flow(graph, here, {.members = 1, .max_steps = 1}).members();
  const Mlp mlp = copy_to(train_mlp(at::kCPU), gpu);
  const Formula some({"c", "a"}, [](const Columns& x) { return x[0] + x[1]; });
  for (const Predictor* predictor : std::array<const Predictor*, 2>{&mlp, &some}) {
    const Players players(*flows.front(), *predictor);
    const SobolSequence points(players.walk_dimensions(), 64, 1, gpu);
    const int64_t before = Gpu::waits();
    predict_along(WalkMaker(players, Aggregate::shapley, 1)(points.block(3)), players, *flows.front(),
                  *predictor);
    EXPECT_EQ(Gpu::waits(), before);
  }
}

TEST_F(OnGpu, GuidedTrialsAgreeWithTheCpu) {
  const auto scores = [&](at::Device device) {
    const Split split(data.to(device));
    const Guidance guidance{.by_input = {0, 0, 1}};
    const MlpTask task(split.training, {"a", "b", "y"},
                       Outcome::of_target(data.variables[2], split.training.values[2]),
                       {.hidden = {8}, .max_steps = 100, .patience = 0}, guidance);
    return run_trials(task, split.validation, split.test, 3, {}).line_shifted.loss;
  };
  EXPECT_LT(largest_gap(scores(gpu), scores(at::kCPU)), 0.01);
}

}  // namespace
}  // namespace icc::test
