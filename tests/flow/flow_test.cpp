#include "flow/joint_mmd.hpp"
#include "icc/attribution/estimate_icc.hpp"
#include "icc/flow/learn_flow.hpp"
#include "models/cases.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

Variable category(const std::string& name, int levels) {
  Variable variable{name, Kind::unordered};
  for (int level = 0; level < levels; ++level) variable.levels.push_back(std::to_string(level));
  return variable;
}

/// One column of every kind.
class EveryKind : public testing::Test {
 protected:
  const Tensor u = uniforms({7, 1500}, 1);
  const Tensor skewed = probit(u[0]).exp();
  const Dataset data{
      {{"a skewed"},
       {"b bounded"},
       {"c count"},
       {"d zeros"},
       {"e binary"},
       category("f level", 4),
       {"g constant"}},
      at::stack({skewed, (skewed.log() + probit(u[1])).sigmoid(), (skewed * u[2] * 5).floor(),
                 (skewed * u[3] - 1).relu(), coin(skewed.tanh(), u[4]),
                 (u[5] * 2).floor() + (2 * coin(skewed.tanh(), u[6])), at::full({1500}, 7, at::kDouble)})};
  const Names names = names_of(data.variables);
  const Dag graph{{},
                  {{names[0], names[1]},
                   {names[0], names[2]},
                   {names[0], names[3]},
                   {names[0], names[4]},
                   {names[0], names[5]},
                   {names[5], names[6]},
                   {names[1], names[4]}}};
  const CausalFlow flow = learn_flow(graph, data, {.members = 2, .max_steps = 150});
  const std::shared_ptr<const StructuralModel> model = flow.members().back();
  const Tensor noise = uniforms({total_noise_width(*model), 3000}, 2);
  const Tensor values = noise_to_values(*model, noise);
};

TEST(Flow, TrainsOnWhereTheNoiseHasTwoHumps) {
  const Tensor n = normals({3, 40'000}, 1);
  const Tensor humps = (n[1] + 0.25).sign() + (0.3 * n[2]);
  const Dataset data{{{"a"}, {"b"}}, at::stack({n[0], n[0] + humps})};
  const auto lost_variance = [&](int64_t most_steps) {
    const CausalFlow flow = learn_flow({{}, {{"a", "b"}}}, data, {.max_steps = most_steps});
    EXPECT_LE(flow.summaries[1].convergence.steps, most_steps);
    const Tensor rows = sample_rows(flow.members(), 800'000, 2, at::kCPU);
    return 1 - ((rows[1] - rows[0]).var() / humps.var()).item<double>();
  };
  const double lost = lost_variance(800);
  EXPECT_NEAR(lost, 0, 0.015);
  EXPECT_LT(lost, 0.9 * lost_variance(400)) << "the first fit alone takes about 400 steps";
}

TEST_F(EveryKind, GeneratesOnlyValuesThatTheColumnHolds) {
  for (int64_t node = 0; node < graph.size(); ++node)
    EXPECT_EQ(mean_of(at::isin(values[node], data.values[node])), 1) << names[node];
  EXPECT_NEAR(mean_of(values[3] == 0), mean_of(data.values[3] == 0), 0.04);
}

TEST_F(EveryKind, NoiseMovesOnlyItsDescendantsAndOrderedValuesMonotonically) {
  for (int64_t node = 0; node < 6; ++node) {
    const Tensor raised = noise.clone();
    raised[node].sqrt_();
    const Tensor change = noise_to_values(*model, raised) - values;
    const Nodes descendants = graph.with_descendants({node});
    for (int64_t other = 0; other < 6; ++other)
      EXPECT_EQ(mean_of(change[other] != 0) > 0, std::ranges::count(descendants, other) == 1);
    EXPECT_TRUE(node == 5 || change[node].min().item<double>() >= 0);
  }
}

TEST_F(EveryKind, RecoveredNoiseIsUniformAndGivesTheValueBack) {
  for (int64_t node = 0; node < 6; ++node) {
    const Tensor parents = values_of(graph.parents(node), values);
    const Abduction own =
        model->value_to_noise(node, parents, values[node], uniforms({model->noise_width(node), 3000}, 3));
    // The lookup table may hand a very narrow cell to its neighbour.
    const Tensor gap =
        (model->noise_to_value(node, parents, own.noise) - values[node]).abs() / values[node].std();
    EXPECT_GT(mean_of(gap < 0.01), 0.995) << names[node];
    EXPECT_LT(largest_gap(own.noise.t().msort().t(), at::linspace(0, 1, 3000)), 0.04) << names[node];
    EXPECT_LT(mean_of(own.impossible), 0.002);
  }
}

TEST_F(EveryKind, LoadsToTheSameNumbers) {
  EXPECT_EQ(largest_gap(noise_to_values(
                            *CausalFlow::load(graph, data.variables, flow.save()).members().back(), noise),
                        values),
            0);
}

// A constant that the code supplied, and not the file, could change under a saved flow.
TEST_F(EveryKind, TakesItsMeaningFromItsTensors) {
  for (const std::string part : {"node1.edges", "node1.sensitivities", "node4.logits"}) {
    NamedTensors tensors = flow.save();
    tensors[part] = tensors.at(part) * 0.5;
    EXPECT_GT(largest_gap(
                  noise_to_values(*CausalFlow::load(graph, data.variables, tensors).members().back(), noise),
                  values),
              0)
        << part;
  }
  for (int64_t constant = 1; constant < 7; ++constant) {
    NamedTensors tensors = flow.save();
    tensors.at("node1.spline")[constant].mul_(constant == 5 ? -1 : 1.0 / 64);
    EXPECT_GT(largest_gap(
                  noise_to_values(*CausalFlow::load(graph, data.variables, tensors).members().back(), noise),
                  values),
              0)
        << constant;
  }
}

TEST_F(EveryKind, JointNoiseIsUniformAndItsRowsIndependentOverSeeds) {
  const JointNoise joint(flow, 16, 1);
  std::vector<Tensor> draws(4000);
  for (int64_t step = 0; step < std::ssize(draws); ++step)
    draws[step] = at::cat(joint(Seed(2).child(step)), 1)[0].flatten();
  const Tensor numbers = at::stack(draws, 1);
  EXPECT_GT(numbers.min().item<double>(), 0);
  EXPECT_LT(largest_gap(std::get<0>(numbers.sort(1)), at::linspace(0, 1, 4000)), 0.045);
  EXPECT_LT(largest_gap(numbers.corrcoef(), at::eye(numbers.size(0))), 0.09);
}

class LearntFlow : public testing::TestWithParam<std::string> {};

// One seed of 10,000 rows is luckier or less lucky than the benchmark's mean, hence the wider bound.
TEST_P(LearntFlow, GivesTheKnownShares) {
  const Case& known = cases().at(GetParam());
  const Ensemble flows =
      learn_flow(known.model.front()->graph(), draw_rows(known.model, 10'000, 1), {}).members();
  const auto result = estimate_icc(known.predictor, flows, {.tolerance = 0.002});
  for (const auto& [name, share] : known.shapley)
    EXPECT_NEAR(result[name].value, share, share == 0 ? 0.002 : 0.025) << name;
}

INSTANTIATE_TEST_SUITE_P(Flow, LearntFlow, testing::Values("synthetic", "asia", "counts", "mixed", "tails"),
                         [](const auto& test) { return test.param; });

// Of 95% intervals, 35 or more of 40 hold the truth 99 times in 100. One that were half as wide would not.
TEST(Flow, GivesIntervalsThatCoverTheTruthAndAreNoWiderThanNeeded) {
  const Case& known = cases().at("chain");
  std::vector<double> errors;
  std::vector<double> margins;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Ensemble flows =
        learn_flow(known.model.front()->graph(), draw_rows(known.model, 500, seed), {}, seed).members();
    const Share share = estimate_icc(known.predictor, flows, {.tolerance = 0.003, .seed = seed})["a"];
    errors.push_back(std::abs(share.value - 0.8));
    margins.push_back(share.high - share.value);
  }
  EXPECT_GE(mean_of(column(errors) <= column(margins)), 35.0 / 40);
  EXPECT_LT(mean_of(column(margins)), 1.5 * 1.96 * std::sqrt(mean_of(column(errors).square())));
}

TEST(Flow, LearnsUnderTheJointLossToo) {
  for (const std::string name : {"chain", "asia"}) {
    const Case& known = cases().at(name);
    const FlowOptions options{.loss = FlowLoss::joint_mmd, .members = 1, .max_steps = 800};
    const auto result = estimate_icc(
        known.predictor,
        learn_flow(known.model.front()->graph(), draw_rows(known.model, 8000, 1), options).members(), {});
    for (const auto& [variable, share] : known.shapley)
      EXPECT_NEAR(result[variable].value, share, 0.06) << variable;
  }
}

// Monotone noise would give 1/3, 0.2 or 0.47 here, depending on the order of the levels.
TEST(Flow, GivesOneAnswerUnderAnyOrderOfUnorderedLevels) {
  const Tensor coins = SobolSequence(2, 4096, 1).block(0).round();
  for (const auto& codes : {std::vector{0., 1., 2.}, {1., 0., 2.}, {2., 0., 1.}, {0., 2., 1.}}) {
    const Dataset data{{{"s"}, category("j", 3)},
                       at::stack({coins[0], column(codes).take(coins.sum(0).to(at::kLong))})};
    const Formula predictor({"s", "j"}, [&](const Columns& x) { return (x[1] == codes[1]) + (x[0] / 2); });
    const Ensemble flows = learn_flow(Dag({}, {{"s", "j"}}), data, {}).members();
    EXPECT_NEAR(estimate_icc(predictor, flows, {})["s"].value, 1.0 / 3, 0.01);
    EXPECT_NEAR(estimate_icc(predictor, flows, {.aggregate = Aggregate::topological})["s"].value, 0.2, 0.01);
  }
}

TEST(Flow, TellsAnExactThresholdFromANoisyOne) {
  const auto own_share = [](int64_t rows, double noise_sd) {
    const Tensor n = normals({2, rows}, 1);
    const Dataset data{{{"a"}, {"flag"}}, at::stack({n[0], (n[0] + (noise_sd * n[1]) > 0).to(at::kDouble)})};
    const Ensemble flows = learn_flow(Dag({}, {{"a", "flag"}}), data, {}).members();
    return estimate_icc(reads("flag"), flows, {.aggregate = Aggregate::topological})["flag"].value;
  };
  EXPECT_LT(own_share(500, 0), 0.002);
  EXPECT_LT(own_share(8000, 0), 0.002);
  // Two flags from one `a` have correlation (2 / pi) asin(1 / (1 + sd^2)).
  EXPECT_NEAR(own_share(8000, 0.03), 1 - (2 / std::numbers::pi * std::asin(1 / 1.0009)), 0.008);
}

// Amounts jump from zero at a probability that depends on the parent, wherever the spline's knots fall.
TEST(Flow, LearnsHowOftenAnAmountIsZero) {
  const Tensor u = SobolSequence(2, 32'768, 1).block(0);
  const Tensor group = (u[0] * 6).floor();
  const auto chance = [](const Tensor& x) { return 0.85 - (0.05 * x); };
  const Dataset data{{{"a"}, {"b"}},
                     at::stack({group, (group + probit(u[1])).exp() * (u[1] > chance(group))})};
  const Ensemble flows = learn_flow(Dag({}, {{"a", "b"}}), data, {}).members();
  for (const double held : {0, 1, 2, 3, 4, 5})
    EXPECT_NEAR(mean_of(sample_rows(flows, 200'000, 2, at::kCPU, {{0, held}})[1] == 0),
                chance(column({held})).item<double>(), 0.008)
        << held;
}

TEST(Flow, TellsARandomManyLevelledParentFromARealOne) {
  const auto share_of_levels = [](int64_t rows, double effect) {
    const Tensor level = (uniforms({rows}, 1) * 200).floor();
    const Tensor other = normals({rows}, 2);
    const Tensor x = other + normals({rows}, 3) + (effect * ((2 * level.remainder(2)) - 1));
    const Dataset data{{category("z", 200), {"a"}, {"x"}}, at::stack({level, other, x})};
    return estimate_icc(reads("x"), learn_flow(Dag({}, {{"z", "x"}, {"a", "x"}}), data, {}).members(),
                        {.tolerance = 0.003})["z"]
        .value;
  };
  EXPECT_LT(share_of_levels(850, 0), 0.03);
  EXPECT_NEAR(share_of_levels(6000, 1), 1.0 / 3, 0.04);
}

}  // namespace
}  // namespace icc::test
