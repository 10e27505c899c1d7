// What a flow gives for small groups, and beyond the rows that it saw.

#include "icc/attribution/explain_rows.hpp"
#include "icc/effects/effects.hpp"
#include "icc/flow/learn_flow.hpp"
#include "models/cases.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

// The group's mean has a standard error of 1 / sqrt(12), and the pooled mean is 0.5 away.
TEST(SmallGroup, GetsAnUnbiasedEffectWithAnHonestInterval) {
  const Ensemble model = grouped_model(0);
  const Formula children({"amount", "flag", "kind"}, [](const Columns& x) {
    return at::stack({x[0], x[1], (x[2] == 0).to(at::kDouble)});
  });
  std::vector<double> amounts;
  int covered = 0;
  constexpr int seeds = 12;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const Ensemble flows =
        learn_flow(model.front()->graph(), draw_groups(model, 1000, 12, seed), {}, seed).members();
    const auto effects = estimate_effects(children, flows, {{"group", 0, 2}}, 4096).effects;
    for (const Effect& effect : effects) covered += effect.total.low <= 0 && effect.total.high >= 0 ? 1 : 0;
    amounts.push_back(effects[0].total.value);
    EXPECT_LT(effects[0].total.high - effects[0].total.low, 2 * 3.92 / std::sqrt(12));
  }
  EXPECT_GE(covered, 32) << "of 36";
  EXPECT_NEAR(mean_of(column(amounts)), 0, 2.5 / std::sqrt(12 * seeds));
}

TEST(SmallGroup, ThatTheFlowNeverSawGetsAVeryWideInterval) {
  const Ensemble model = grouped_model(0);
  const Ensemble flows = learn_flow(model.front()->graph(), draw_rows(model, 1000, 1), {}).members();
  const Estimate effect = estimate_effects(reads("amount"), flows, {{"group", 0, 2}}, 4096).effects[0].total;
  EXPECT_GT(effect.high - effect.value, 3) << "the noise has an sd of 1";
}

class BeyondTheRange : public testing::Test {
 protected:
  [[nodiscard]] Tensor under(double held, const Tensor& child) const {
    const Ensemble flows =
        learn_flow(Dag({}, {{"a", "b"}}), {{{"a"}, {"b"}}, at::stack({a, child})}, {}).members();
    return sample_rows(flows, 20'000, 2, at::kCPU, {{0, held}})[1];
  }

  const Tensor a = uniforms({4000}, 1) * 4;
  const Tensor noise = normals({4000}, 2) * 0.5;
};

TEST_F(BeyondTheRange, AnUnboundedNumberFollowsItsTrend) {
  EXPECT_NEAR(mean_of(under(6, (1.5 * a) + noise)), 9, 0.3);
  EXPECT_NEAR(mean_of(under(-2, (1.5 * a) + noise)), -3, 0.3);
}

TEST_F(BeyondTheRange, NothingOverflowsHoweverFar) {
  for (const Tensor& child : {a + noise, (a + noise).exp(), (30 * (a + noise - 4)).clamp_max(0).exp()})
    EXPECT_LT(under(1e90, child).abs().max().item<double>(), 1e30);
}

TEST_F(BeyondTheRange, WholeNumbersStayWholeAndBoundsHold) {
  const Tensor counts = under(6, ((10 * a) + (6 * noise) + 30).round());
  EXPECT_NEAR(mean_of(counts), 90, 2);
  EXPECT_EQ(mean_of(counts.frac() == 0), 1);
  EXPECT_EQ(under(8, (a + noise).clamp_max(3.5)).max().item<double>(), 3.5);
  EXPECT_EQ(under(-4, (a + noise - 1).relu()).min().item<double>(), 0);
  EXPECT_GT(mean_of(under(6, (a + noise - 1).relu())), 4.5);
  EXPECT_GE(under(-9, a + noise + 3).min().item<double>(), 0);
  EXPECT_LE(under(12, (a + noise - 2).sigmoid()).max().item<double>(), 1);
}

TEST(Impossible, IsARootsUnseenMiddleValue) {
  const Tensor u = uniforms({3, 2000}, 1);
  const Dataset data{{{"humps"}, {"size", Kind::ordered, {"small", "medium", "large"}}, {"tens"}},
                     at::stack({u[0] + (u[0] > 0.5), 2 * u[1].round(), 10 * (u[2] * 30).floor()})};
  const Ensemble flows = learn_flow(Dag({"humps", "size", "tens"}, {}), data, {}).members();
  const Formula sum(names_of(data.variables), [](const Columns& x) { return x[0] + x[1] + x[2]; });
  const auto flagged = [&](const Tensor& values) {
    return explain_rows(sum, flows, {data.variables, values}, {.walks = 16}).impossible;
  };
  EXPECT_EQ(mean_of(flagged(column({0.7, 1, 145}))), 1);
  const Tensor fresh = uniforms({3, 500}, 2).clamp(0.01, 0.99);
  EXPECT_EQ(mean_of(flagged(at::stack(
                {fresh[0] + (fresh[0] > 0.5), 2 * fresh[1].round(), 10 * (fresh[2] * 30).floor()}))),
            0);
}

}  // namespace
}  // namespace icc::test
