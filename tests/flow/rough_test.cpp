// Mechanisms that a small smooth network cannot learn unaided.

#include "icc/attribution/estimate_icc.hpp"
#include "icc/flow/learn_flow.hpp"
#include "models/cases.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;
using X = const Columns&;
using U = const Tensor&;

CausalFlow learnt(const Ensemble& model, int64_t rows, const FlowOptions& options = {}) {
  return learn_flow(model.front()->graph(), draw_rows(model, rows, 1), options);
}

Equation spread_over(const std::string& name, double top, bool whole = false) {
  return {name, {}, [=](X, U u) { return whole ? (u * top).floor() : u * top; }};
}

class Rough : public testing::TestWithParam<std::string> {};

TEST_P(Rough, GivesTheKnownShareAndSavesAllThatItFound) {
  const Case& known = cases().at(GetParam());
  const Dataset data = draw_rows(known.model, 4250, 1);
  const CausalFlow flow = learn_flow(known.model.front()->graph(), data, {});
  const auto share = [&](const CausalFlow& one) {
    return estimate_icc(known.predictor, one.members(), {.tolerance = 0.002})["y"].value;
  };
  EXPECT_NEAR(share(flow), known.shapley.at("y"), 0.03);
  EXPECT_EQ(share(CausalFlow::load(flow.graph, data.variables, flow.save())), share(flow));
}

INSTANTIATE_TEST_SUITE_P(Flow, Rough, testing::Values("weekly", "tide", "waves", "postcode", "bands"),
                         [](const auto& test) { return test.param; });

// |y| = s |n|, where s is 3 on two days of seven and otherwise 1. Var(s) = 40/49 and E[s^2] = 23/7.
TEST(Rough, LearnsASeasonInTheSpread) {
  const Ensemble model =
      ensemble({spread_over("day", 364, true),
                {"y", {"day"}, [](X x, U u) { return (1 + (2 * (x[0].remainder(7) >= 5))) * probit(u); }}});
  const Formula size({"y"}, [](X x) { return x[0].abs(); });
  const double mean_square = 2 / std::numbers::pi;
  EXPECT_NEAR(
      estimate_icc(size, learnt(model, 5000).members(), {.aggregate = Aggregate::topological})["day"].value,
      mean_square * 40 / 49 / ((23.0 / 7) - (mean_square * 121 / 49)), 0.03);
}

// Each code gives its own level of three a probability of 0.8, and the others 0.1. So Var(p) / Var(level) =
// 0.49.
TEST(Rough, LearnsALookUpInACategorysProbabilities) {
  const Tensor favourite = permutation(90, 2).remainder(3);
  const auto level = [=](X x, U u) {
    const Tensor is_favourite = at::arange(3).unsqueeze(1) == favourite.take(x[0].to(at::kLong));
    return ((is_favourite * std::log(8.0)) - (-u.log()).log()).argmax(0);
  };
  const Ensemble model = ensemble({spread_over("code", 90, true), {"y", {"code"}, level, 3}});
  const Formula first({"y"}, [](X x) { return x[0] == 0; });
  EXPECT_NEAR(
      estimate_icc(first, learnt(model, 5000).members(), {.aggregate = Aggregate::topological})["code"].value,
      0.49, 0.04);
}

TEST(Rough, LearnsWhichOfManyLevelsEachCodeBelongsTo) {
  const Tensor regions = permutation(150, 2).remainder(30);
  const Ensemble model =
      ensemble({spread_over("code", 150, true),
                {"region", {"code"}, [=](X x, U) { return regions.take(x[0].to(at::kLong)); }, 30}});
  const Formula is_odd({"region"}, [](X x) { return x[0].remainder(2); });
  EXPECT_LT(
      estimate_icc(is_odd, learnt(model, 3000, {.members = 2}).members(), {.tolerance = 0.003})["region"]
          .value,
      0.02);
}

TEST(Rough, LearnsACheckerboard) {
  const auto colour = [](X x, U u) {
    return (2 * (x[0].floor() + x[1].floor()).remainder(2)) + (0.5 * probit(u));
  };
  const Ensemble model = ensemble({spread_over("a", 6), spread_over("b", 4), {"y", {"a", "b"}, colour}});
  EXPECT_NEAR(estimate_icc(reads("y"), learnt(model, 5000).members(), {.tolerance = 0.002})["y"].value, 0.2,
              0.03);
}

// No pair of parents shows anything, and a smooth network blurs the three planes.
TEST(Rough, SharpensAJumpWhoseDirectionDependsOnOtherParents) {
  const auto sign = [](X x, U u) { return (x[0] * x[1] * x[2]).sign() + (0.5 * probit(u)); };
  const Ensemble model = ensemble({linear("a"), linear("b"), linear("c"), {"y", {"a", "b", "c"}, sign}});
  EXPECT_NEAR(estimate_icc(reads("y"), learnt(model, 4250).members(), {.tolerance = 0.002})["y"].value, 0.2,
              0.03);
}

TEST(Rough, SeldomRefitsASmoothMechanismAndNeverDoubtsIt) {
  int64_t refitted = 0;
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const Ensemble model = random_linear_case(9, seed).model;
    for (const MechanismSummary& summary : learnt(model, 2000).summaries) {
      refitted += summary.refits > 0 ? 1 : 0;
      EXPECT_EQ(summary.leftover, 0) << summary.variable;
    }
  }
  EXPECT_LE(refitted, 2);
}

TEST(Rough, WidensTheIntervalsToCoverWhatItCannotLearn) {
  const Case& known = cases().at("postcode");
  const CausalFlow flow = learnt(known.model, 4250, {.refits = 0});
  const Share share = estimate_icc(known.predictor, flow.members(), {})["y"];
  EXPECT_NEAR(flow.summaries.back().leftover, 1 - known.shapley.at("y"), 0.12);
  EXPECT_LT(share.low, known.shapley.at("y"));
  EXPECT_GT(share.high, known.shapley.at("y"));

  const auto model = flow.members()[4];
  const Tensor noise = uniforms({2, 500}, 3);
  const Tensor values = noise_to_values(*model, noise);
  const Tensor recovered =
      model->value_to_noise(1, values.slice(0, 0, 1), values[1], uniforms({1, 500}, 4)).noise;
  EXPECT_LT((recovered - noise[1]).abs().median().item<double>(), 0.002);
}

}  // namespace
}  // namespace icc::test
