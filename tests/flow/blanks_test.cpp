#include <gmock/gmock.h>

#include "icc/attribution/estimate_icc.hpp"
#include "icc/flow/learn_flow.hpp"
#include "model/filler.hpp"
#include "models/blank_cases.hpp"

namespace icc::test {
namespace {

using namespace exact;

class WithBlanks : public testing::TestWithParam<std::string> {};

TEST_P(WithBlanks, SharesAreThoseOfTheTrueValues) {
  const BlankCase& known = blank_cases().at(GetParam());
  const Ensemble flows =
      learn_flow(known.complete.model.front()->graph(), known.draw(10'000, 1), {}).members();
  for (const auto aggregate : {Aggregate::shapley, Aggregate::topological}) {
    const IccResult result =
        estimate_icc(known.complete.predictor, flows, {.aggregate = aggregate, .tolerance = 0.002});
    for (const auto& [name, share] : known.complete.shares(aggregate))
      EXPECT_NEAR(result[name].value, share, 0.02) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Flow, WithBlanks,
                         testing::Values("by-cause", "by-effect", "is-read", "tight", "fan"));

TEST(Filler, DrawsFromTheLawGivenCausesAndEffects) {
  // With a = n, b = a + n and c = b + n: b given a and c is N((a + c) / 2, 1/2), and a given c alone is N(c /
  // 3, 2/3).
  const Ensemble model = ensemble({linear("a"), linear("b", {{"a", 1}}), linear("c", {{"b", 1}})});
  const Ensemble flows = learn_flow(model.front()->graph(), draw_rows(model, 20'000, 1), {}).members();
  const auto filled = [&](const std::vector<double>& row) {
    return fill_blanks(flows, at::tensor(row, at::kDouble).unsqueeze(1).repeat({1, 8000}), 2, {});
  };
  const Tensor middle = filled({1, NAN, -1.5})[1];
  EXPECT_NEAR(middle.mean().item<double>(), -0.25, 0.05);
  EXPECT_NEAR(middle.var().item<double>(), 0.5, 0.06);
  const Tensor two = filled({NAN, NAN, 1.5});
  EXPECT_NEAR(two[0].mean().item<double>(), 0.5, 0.05);
  EXPECT_NEAR(two[0].var().item<double>(), 2. / 3, 0.06);
  EXPECT_TRUE(two[2].eq(1.5).all().item<bool>());
}

TEST(Flow, LearnsFromBlanksUnderTheJointLossToo) {
  const BlankCase& known = blank_cases().at("by-cause");
  const Ensemble flows = learn_flow(known.complete.model.front()->graph(), known.draw(4000, 1),
                                    {.loss = FlowLoss::joint_mmd, .members = 2, .max_steps = 600})
                             .members();
  EXPECT_NEAR(estimate_icc(known.complete.predictor, flows, {})["s"].value, 0.5, 0.05);
}

}  // namespace
}  // namespace icc::test
