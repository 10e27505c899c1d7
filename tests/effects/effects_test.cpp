#include "icc/effects/effects.hpp"

#include "icc/attribution/estimate_icc.hpp"
#include "models/exact_model.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

using namespace exact;

void expect_effect(const Effect& effect, at::ArrayRef<double> expected) {
  EXPECT_LT(largest_gap(column({effect.total.value, effect.direct.value, effect.indirect.value,
                                effect.interaction.value}),
                        column(expected)),
            2e-3);
}

TEST(Effects, AddUpTwoParallelMediators) {
  const Ensemble model = ensemble({linear("x"), linear("m", {{"x", 2}}), linear("n", {{"x", -3}})});
  const Formula predictor({"x", "m", "n"}, [](const Columns& v) { return (0.5 * v[0]) + (5 * v[1]) + v[2]; });
  expect_effect(estimate_effects(predictor, model, {{"x", 1, 3}}, 32'768).effects.front(), {15, 1, 14, 0});
}

// Y = x m with E[m] = x: from 1 to 3, the total is 9 - 1 and each path alone gives 3 - 1.
TEST(Effects, ReportTheInteractionLeftOver) {
  const Formula predictor({"x", "m"}, [](const Columns& v) { return v[0] * v[1]; });
  expect_effect(
      estimate_effects(predictor, ensemble({linear("x"), linear("m", {{"x", 1}})}), {{"x", 1, 3}}, 32'768)
          .effects.front(),
      {8, 2, 2, 4});
}

TEST(Effects, ShowWhatAShareOfZeroHides) {
  const Ensemble model = ensemble({linear("s"), linear("m", {{"s", 1}})});
  const Formula predictor({"s", "m"}, [](const Columns& v) { return v[1] - v[0]; });
  EXPECT_NEAR(estimate_icc(predictor, model, {})["s"].value, 0, 1e-9);
  expect_effect(estimate_effects(predictor, model, {{"s", 0, 1}}, 32'768).effects.front(), {0, -1, 1, 0});
}

TEST(Effects, AreAllIndirectForACauseThatIsNotRead) {
  expect_effect(
      estimate_effects(reads("m"), ensemble({linear("s"), linear("m", {{"s", 4}})}), {{"s", 0, 1}}, 32'768)
          .effects.front(),
      {4, 0, 4, 0});
}

TEST(Effects, ReportTheDrawsThatTheyTook) {
  std::atomic<int64_t> rows = 0;
  const Formula counter({"m", "s"}, [&](const Columns& v) {
    rows += v[0].numel();
    return v[0];
  });
  const Ensemble model = ensemble({linear("s"), linear("m", {{"s", 1}})});
  for (const int64_t asked : {16, 1040, 70'000}) {
    rows = 0;
    const int64_t reported = estimate_effects(counter, model, {{"s", 0, 1}}, asked).draws;
    EXPECT_EQ(rows, 6 * reported) << "each draw is predicted at both ends of three effects";
  }
}

TEST(UsualContrasts, AreTheQuartilesOrEachLevelAgainstTheCommonest) {
  const auto ends = [](const Variable& variable, at::ArrayRef<double> values) {
    std::vector<double> all;
    for (const auto& [name, from, to] : usual_contrasts(variable, column(values).flatten()))
      all.insert(all.end(), {from, to});
    return all;
  };
  EXPECT_THAT(ends({"x"}, {50, 10, 40, 20, 30}), ElementsAre(20, 40));
  EXPECT_THAT(ends({"x"}, {0, 0, 0, 0, 0, 0, 9}), ElementsAre(0, 9));
  EXPECT_THAT(ends({"x"}, {4, 4}), IsEmpty());
  EXPECT_THAT(ends({"x", Kind::unordered, {"a", "b", "c"}}, {0, 1, 1, 2}), ElementsAre(1, 0, 1, 2));
}

}  // namespace
}  // namespace icc::test
