#include "icc/baselines/faithfulness.hpp"
#include "icc/baselines/methods.hpp"
#include "icc/baselines/pooling.hpp"
#include "models/exact_model.hpp"
#include "support/files.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

/// A JSON list of rows, as [columns, rows].
Tensor columns_of(const Json& rows) {
  std::vector<Tensor> parts;
  for (const auto& row : rows) parts.push_back(column(row.get<std::vector<double>>()));
  return at::cat(parts, 1);
}

Dataset numbered(const Tensor& values) {
  Dataset data{{}, values};
  for (int64_t i = 0; i < values.size(0); ++i) data.variables.push_back({std::to_string(i)});
  return data;
}

class FixedNetwork : public testing::Test {
 protected:
  [[nodiscard]] Network read_network() const {
    Network network;
    for (size_t i = 0; i < 3; ++i) {
      network.layers.push_back(
          {columns_of(known["weights"][i]).t().contiguous().to(at::kFloat).unsqueeze(0),
           column(known["biases"][i].get<std::vector<double>>()).to(at::kFloat).unsqueeze(0)});
    }
    return network;
  }

  const Json known = json_file(fixture("references.json"));
  const Dataset reference = numbered(columns_of(known["reference"]));
  const Dataset rows = numbered(columns_of(known["rows"]));
  const Mlp mlp{Encoder::fit(reference, Scaling::none), read_network(), column({0, 1}).flatten()};
  const Subject subject{mlp, reference, rows, 1};
};

TEST_F(FixedNetwork, AgreesWithCaptum) {
  EXPECT_LT(largest_gap(integrated_gradients(subject, true), columns_of(known["ig"])), 1e-5);
  EXPECT_LT(largest_gap(gradient_times_input(subject), columns_of(known["gradient_input"])), 1e-5);
  EXPECT_LT(largest_gap(lrp(subject, mlp, 0, 0), columns_of(known["lrp"])), 1e-5);
  EXPECT_LT(largest_gap(smoothgrad(subject, 100'000), columns_of(known["smoothgrad"])), 0.02);
}

TEST_F(FixedNetwork, AgreesWithShapAndLime) {
  EXPECT_LT(largest_gap(shap(subject, reference.values), columns_of(known["shap"])), 1e-5);
  EXPECT_LT(largest_gap(lime(subject, 400'000), columns_of(known["lime"])), 0.02);
}

TEST_F(FixedNetwork, IntegratedGradientsSumToThePredictionsDifference) {
  // Quadrature meets the ReLUs' kinks.
  EXPECT_LT(largest_gap(integrated_gradients(subject, true).sum(0),
                        mlp.predict(rows.values) - mlp.predict(reference.values.mean(1, true))),
            0.05);
}

TEST(Shap, GivesFifteenEqualInputsEqualValues) {
  const Dataset background = numbered(normals({1, 30}, 1).expand({15, -1}));
  const Formula sum(names_of(background.variables), [](const Columns& x) { return at::stack(x).sum(0); });
  const Tensor values =
      shap(Subject(sum, background, numbered(at::full({15, 1}, 2, at::kDouble)), 1), background.values);
  EXPECT_LT(largest_gap(values, 2 - background.values.mean()), 1e-12);
}

TEST(Shap, SumsToThePredictionsDifferenceWhetherExactOrSampled) {
  for (const int64_t inputs : {1, 5, 20}) {
    const Dataset data = numbered(normals({inputs, 40}, inputs));
    const Formula rough(names_of(data.variables),
                        [](const Columns& x) { return at::stack(x).sum(0).sin() * x[0]; });
    const Tensor y = rough.predict(data.values);
    EXPECT_LT(largest_gap(shap(Subject(rough, data, data, 1), data.values).sum(0), y - y.mean()), 1e-10);
  }
}

// Shuffling x adds 2 Var(x) times its squared weight to the squared error.
TEST(PermutationImportance, MatchesALinearModelsClosedForm) {
  const Dataset data = numbered(normals({3, 5000}, 1));
  const Formula model(names_of(data.variables), [](const Columns& x) { return (2 * x[0]) + x[1]; });
  const RowLoss loss = [&](const Tensor& values) {
    return (model.predict(values) - model.predict(data.values)).square()[0];
  };
  EXPECT_LT(largest_gap(permutation_importance(Subject(model, data, data, 1), loss).mean(1, true),
                        column({8, 2, 0})),
            0.3);
}

TEST(PickRows, CoversEachImportantInputOnce) {
  const Tensor weights = column({9, 8, 0, 9, 0, 0, 3, 0, 0, 0, 0, 0}).view({3, 4});
  const auto picks = to_vector(pick_rows(weights));
  EXPECT_THAT(picks, ElementsAre(Not(2), 2));
}

TEST(Pool, MedoidIsTheRowNearestToAllOthers) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Tensor raw = normals({5, 30}, seed);
    const Tensor a = (raw.abs() / raw.abs().sum(0)).unsqueeze(2);
    const Tensor b = a.transpose(1, 2);
    const auto nearest = (a * b * (a - b).square()).sum(2).sum(0).argmin().item<int64_t>();
    EXPECT_LT(largest_gap(pool(raw, Pooling::medoid), a.select(1, nearest).flatten()), 1e-12);
  }
  EXPECT_THAT(to_vector(pool(column({3, 0, 1, -1, 0, 1}).view({2, 3}), Pooling::mean)),
              ElementsAre(0.625, 0.375));
}

TEST(Faithfulness, MatchesTheClosedFormWhenOneInputIsTheOutput) {
  const Dataset data = numbered(uniforms({3, 300}, 1) * 10);
  const Formula first(names_of(data.variables), [](const Columns& x) { return x[0]; });
  const Subject subject(first, data, data, 1);
  const Tensor right = column({-3, 2, 1}).flatten();
  for (const bool uniform : {false, true}) {
    const auto results = measure_faithfulness(subject, {right, right.flip(0), right * 2},
                                              {.kind = uniform ? Noise::uniform : Noise::gaussian});
    const double gap = uniform ? 0.5 : std::sqrt(2 / std::numbers::pi);
    EXPECT_NEAR(results[0].pgi.auc.value, gap, 0.02);
    EXPECT_EQ(results[0].pgu.sum.value, 0);
    EXPECT_EQ(results[1].pgi.by_k[0].value, 0);
    EXPECT_NEAR(results[1].pgi.auc.value, gap / 4, 0.01);
    EXPECT_NEAR(results[1].pgu.sum.value, 2 * gap, 0.04);
    EXPECT_EQ(results[2].pgi.auc.value, results[0].pgi.auc.value);
  }
}

// From x = 0, half the draws are undefined, and the rest give E sqrt(|noise|) = 0.8222 sqrt(sd).
TEST(Faithfulness, LeavesOutDrawsWhereTheModelIsUndefined) {
  const Dataset data{{{"x"}}, column({0, 4, 10}).t()};
  const Formula root({"x"}, [](const Columns& x) { return x[0].sqrt(); });
  const auto at_row = [&](int64_t row) {
    return measure_faithfulness(Subject(root, data, data.slice(row, row + 1), 1), {at::ones({1})},
                                {.draws = 20'000})[0];
  };
  EXPECT_NEAR(at_row(0).pgi.auc.value, 0.8222, 0.01);
  EXPECT_TRUE(at_row(0).skipped_draws);
  EXPECT_FALSE(at_row(2).skipped_draws);
}

TEST(Faithfulness, ChangesACategoryToAnotherLegalLevel) {
  const Dataset data{{{"x", Kind::unordered, {"a", "b", "c"}}}, column({0, 1, 2}).t()};
  const Formula table({"x"}, [](const Columns& x) {
    return column({0, 10, 100}).take(x[0].to(at::kLong)) + (1e9 * x[0].frac());
  });
  const auto result = measure_faithfulness(Subject(table, data, data.slice(0, 1), 1), {at::ones({1})},
                                           {.kind = Noise::uniform, .scale = 1, .draws = 50'000});
  EXPECT_NEAR(result[0].pgi.auc.value, 0.5 * 55, 0.6);
}

}  // namespace
}  // namespace icc::test
