#include "icc/icc.hpp"
#include "models/exact_model.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

using namespace exact;

/// The model is `scale` times b.
icc::Run run_of(const Dataset& rows, double scale = 1, const std::string& graph = "a -> b") {
  return fit({.data = rows,
              .graph = parse_graph("dag {" + graph + "}", "g"),
              .predictor =
                  std::make_shared<Formula>(Names{"b"}, [=](const Columns& x) { return scale * x[0]; })})
      .run;
}

/// a = mean + n, and b = shape(a) + n.
Dataset chain(double mean, const std::function<Tensor(Tensor)>& shape, Seed seed) {
  const Tensor n = normals({2, 6000}, seed);
  return {{{"a"}, {"b"}}, at::stack({n[0] + mean, shape(n[0] + mean) + n[1]})};
}

const Estimate& part(const Diff& diff, const std::string& name) {
  return *std::ranges::find(diff.mechanisms, name, &NamedEstimate::name);
}

void expect_sum(const Diff& diff) {
  double sum = diff.model.value;
  for (const Estimate& mechanism : diff.mechanisms) sum += mechanism.value;
  EXPECT_NEAR(sum, diff.change.value, 1e-12);
  EXPECT_NEAR(diff.change.value, diff.new_mean - diff.old_mean, 1e-12);
}

TEST(Diff, SharesOutAKnownChange) {
  const Diff found = diff(run_of(chain(1, std::identity{}, 1)),
                          run_of(chain(2, [](const Tensor& a) { return 3 * a; }, 2), 0.5));
  EXPECT_THAT(found.change, holds(2, 0.07));
  EXPECT_THAT(part(found, "a"), holds(17. / 12, 0.2));
  EXPECT_THAT(part(found, "b"), holds(26. / 12, 0.2));
  EXPECT_THAT(found.model, holds(-19. / 12, 0.1));
  EXPECT_THAT(found.shares.at(0), holds(0.9 - 0.5, 0.04));
  expect_sum(found);
}

TEST(Diff, DoesNotBlameACurveThatIsSeenOverAnotherRange) {
  const auto wave = [](const Tensor& a) { return 3 * a.sin(); };
  const Diff found = diff(run_of(chain(1, wave, 1)), run_of(chain(4, wave, 2)));
  EXPECT_THAT(part(found, "b"), holds(0, 0.3));
  EXPECT_NEAR(part(found, "a").value, 3 * std::exp(-0.5) * (std::sin(4) - std::sin(1)), 0.15);
  EXPECT_EQ(found.model.value, 0);

  const Diff apart = diff(run_of(chain(0, std::identity{}, 1)), run_of(chain(9, std::identity{}, 2)));
  EXPECT_THAT(describe(apart.about.warnings), testing::Contains(HasSubstr("the causes of b")));
}

// The new level comes first, so every code moves. Its effect is 4, on a quarter of the rows.
TEST(Diff, PutsANewLevelDownToItsOwnVariable) {
  const Tensor u = uniforms({4, 4000}, 1);
  const Tensor old_level = (u[0] > 0.5).to(at::kDouble);
  const Tensor new_level = (u[1] > 0.25).to(at::kDouble) + (u[1] > 0.625);
  const Diff found = diff(
      run_of({{{"a", Kind::unordered, {"p", "q"}}, {"b"}}, at::stack({old_level, old_level + probit(u[2])})}),
      run_of({{{"a", Kind::unordered, {"new", "p", "q"}}, {"b"}},
              at::stack({new_level, at::where(new_level == 0, 4, new_level - 1) + probit(u[3])})}));
  EXPECT_THAT(part(found, "a"), holds(0.25 * 3.5, 0.15));
  EXPECT_THAT(part(found, "b"), holds(0, 0.1));
  expect_sum(found);
}

TEST(Diff, PutsNewBlanksDownToThemselves) {
  const auto with_blanks = [](double rate, Seed seed) {
    const Dataset rows = chain(0, std::identity{}, seed);
    rows.values[1].masked_fill_(uniforms({rows.rows()}, seed.child(1)) < rate, NAN);
    return fit({.data = rows,
                .graph = parse_graph("dag {a -> b}", "g"),
                .predictor = std::make_shared<Formula>(Names{"b"},
                                                       [](const Columns& x) { return x[0].nan_to_num(5); })})
        .run;
  };
  const Diff found = diff(with_blanks(0, 1), with_blanks(0.2, 2));
  EXPECT_THAT(part(found, "missing(b)"), holds(1, 0.15));
  EXPECT_EQ(found.model.value, 0);
}

TEST(Diff, PairsTwoModelsOnOneTable) {
  const Dataset rows = chain(1, std::identity{}, 1);
  const Problem other{.data = rows,
                      .graph = parse_graph("dag {a -> b}", "g"),
                      .predictor = std::make_shared<Formula>(
                          Names{"a", "b"}, [](const Columns& x) { return (0.1 * x[0]) + x[1]; })};
  const Diff found = diff(run_of(rows), fit(other, {.seed = 5}).run);
  EXPECT_TRUE(found.same_table);
  EXPECT_NEAR(found.model.value, 0.1 * mean_of(rows.values[0]), 1e-12);
  EXPECT_EQ(part(found, "b").high, 0);
  // Either share alone is good to about 0.02.
  EXPECT_THAT(found.shares.at(0), holds((1.21 / 2.21) - 0.5, 0.004));
}

TEST(Diff, FollowsTiersWhoseEdgesTheDataChoose) {
  const auto tiered = [](double link, double mean, Seed seed) {
    const Tensor n = normals({3, 4000}, seed);
    return fit({.data = Dataset{{{"a"}, {"c"}, {"b"}},
                                at::stack({n[0], n[1] + (link * n[0]), n[0] + n[2] + mean})},
                .tiers = "a,c < b",
                .predictor = std::make_shared<Formula>(reads("b"))})
        .run;
  };
  const Diff found = diff(tiered(0, 0, 1), tiered(1, 2, 2));
  EXPECT_THAT(part(found, "b"), holds(2, 0.2));
  EXPECT_TRUE(part(found, "a").range.has_value());
  expect_sum(found);
}

TEST(Diff, SaysHowGraphsDiffer) {
  const Dataset rows = chain(0, std::identity{}, 1).slice(0, 300);
  const icc::Run run = run_of(rows);
  EXPECT_THAT(refusal([&] { diff(run, run_of(rows, 1, "b -> a")); }),
              HasSubstr("only the old run has a -> b; only the new run has b -> a"));
  EXPECT_THAT(refusal([&] { diff(run, run_of(rows, 1, "b")); }),
              HasSubstr("variables differ: only the old run has a"));
}

TEST(Diff, TakesTwoRunsThatShareAFlowFromTheCommandLine) {
  const std::string before = train_shipped("german");
  const std::string after = train_shipped("german", {"--hidden", "4", "--flow-of", before});
  EXPECT_EQ(contents(after + "/flow.safetensors"), contents(before + "/flow.safetensors"));
  EXPECT_THAT(icc({"train", "--config", source_path("configs/german.json"), "--flow-of", before, "--seed",
                   "1", "--out", scratch("none")})
                  .err,
              HasSubstr("other rows, types or seed"));
  const Json found = icc_json({"diff", before, after});
  EXPECT_EQ(found["change"], found["model"]);
  EXPECT_EQ(json_file(after + "/diff.json"), found);
  EXPECT_THAT(contents(after + "/diff.csv"), testing::StartsWith("part,name,old,new,value,stderr,low,high"));
  icc_json({"report", "--model", after});
  EXPECT_THAT(contents(after + "/report.html"), HasSubstr("all of that is the model"));
  EXPECT_THAT(icc({"diff", before}).err, HasSubstr("needs two runs"));
}

}  // namespace
}  // namespace icc::test
