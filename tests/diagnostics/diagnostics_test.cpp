#include "diagnostics/wasserstein.hpp"
#include "icc/diagnostics/density.hpp"
#include "icc/diagnostics/flow_fit.hpp"
#include "icc/diagnostics/graph_check.hpp"
#include "models/cases.hpp"
#include "support/files.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

TEST(Wasserstein, AgreesWithPot) {
  const Json known = json_file(fixture("references.json"))["transport"];
  const auto points = [](const Json& rows) {
    std::vector<Tensor> parts;
    for (const std::vector<double> row : rows) parts.push_back(column(row));
    return at::cat(parts, 1);
  };
  EXPECT_NEAR(joint_wasserstein({{"a"}, {"b"}, {"c"}}, points(known["first"]), points(known["second"])),
              known["distance"], 1e-8);
}

TEST(Wasserstein, OfOneColumnIsTheSameEitherWay) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Variable variable{"x", seed % 2 == 0 ? Kind::number : Kind::unordered, {"a", "b", "c", "d"}};
    const Tensor values = (uniforms({2, 1, 60}, seed).square() * 4).floor();
    EXPECT_NEAR(joint_wasserstein({variable}, values[0], values[1]),
                column_wasserstein(variable, values[0][0], values[1][0]), 1e-8);
  }
}

TEST(FlowFit, PassesTheTrueModelAndFlagsAWrongDependence) {
  const Split split(draw_rows(cases().at("chain").model, 3000, 1));
  const FlowFit right = measure_flow_fit(cases().at("chain").model, split, {});
  EXPECT_NEAR(right.joint.value / right.joint.floor, 1, 0.15);
  const FlowFit wrong = measure_flow_fit(ensemble({linear("a"), linear("b", {{"a", -2}})}), split, {});
  EXPECT_TRUE(wrong.joint.is_poor());
  EXPECT_FALSE(wrong.columns[1].is_poor());
}

TEST(GraphCheck, FlagsATrueGraphInAtMostATenthOfFiftySeeds) {
  for (const Ensemble& model :
       {cases().at("asia").model, cases().at("mixed").model, random_linear_case(12, 1).model}) {
    for (const int64_t rows : {300, 3000}) {
      int flagged = 0;
      for (uint64_t seed = 0; seed < 50; ++seed)
        flagged +=
            check_graph(model.front()->graph(), draw_rows(model, rows, seed), {}).violations.empty() ? 0 : 1;
      EXPECT_LE(flagged, 5) << rows << " rows of " << join(model.front()->graph().names());
    }
  }
}

TEST(GraphCheck, AlwaysFindsAStrongMissingEdgeOfAnyShape) {
  using Effect = std::function<Tensor(const Tensor& a, const Tensor& b, const Tensor& noise)>;
  const std::vector<Effect> effects{[](auto& a, auto& b, auto& noise) { return a + b + noise; },
                                    [](auto& a, auto& b, auto& noise) { return a.square() + b + noise; },
                                    [](auto& a, auto& b, auto& noise) { return b + (a.exp() * noise); },
                                    [](auto& a, auto& b, auto&) { return (a * b).sign(); }};
  const Dag graph({"a"}, {{"b", "c"}});
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const Tensor n = normals({3, 1000}, seed);
    for (const auto& effect : effects) {
      const auto check =
          check_graph(graph, {{{"a"}, {"b"}, {"c"}}, at::stack({n[0], n[1], effect(n[0], n[1], n[2])})}, {});
      ASSERT_THAT(check.violations, Not(IsEmpty()));
      EXPECT_THAT(check.violations[0],
                  testing::FieldsAre(ElementsAre("a", "c"), Names{"b"}, testing::Lt(0.05), testing::Gt(0.2)));
    }
    const Tensor level = (n[0] * 1e3).floor().remainder(7);
    const Dataset levels{{{"a", Kind::unordered, Names(7)}, {"b"}, {"c"}},
                         at::stack({level, n[1], (level == 3) + n[2]})};
    EXPECT_THAT(check_graph(graph, levels, {}).violations, Not(IsEmpty()));
  }
}

TEST(Densities, OfANormalSampleFollowTheBellCurve) {
  const Densities densities = column_densities(normals({20'000}, 1), normals({20'000}, 2) + 1);
  const auto bell = [](const Tensor& x) { return (x.square() / -2).exp() / std::sqrt(2 * std::numbers::pi); };
  EXPECT_LT(largest_gap(densities.real, bell(densities.grid)), 0.02);
  EXPECT_LT(largest_gap(densities.generated, bell(densities.grid - 1)), 0.02);
}

}  // namespace
}  // namespace icc::test
