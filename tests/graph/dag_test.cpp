#include "icc/graph/dag.hpp"

#include <numeric>

#include "graph/order_sampler.hpp"
#include "support/files.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

std::vector<double> draw_times(OrderSampler& sampler, int64_t nodes, std::mt19937_64& random) {
  std::vector<double> times(nodes);
  for (double& time : times) time = std::uniform_real_distribution()(random);
  sampler.uniforms_to_times(times);
  return times;
}

TEST(Dag, NumbersNamesBeyondAsciiByTheirBytesAsSavedRunsExpect) {
  EXPECT_EQ(Dag({"à", "É", "b", "C"}, {}).names(), (Names{"b", "C", "É", "à"}));
}

TEST(Dag, NumbersCausesFirstHoweverItIsWritten) {
  const Dag graph({"lone"}, {{"z", "a"}, {"m", "z"}, {"m", "z"}});
  EXPECT_THAT(graph.names(), ElementsAre("lone", "m", "z", "a"));
  EXPECT_EQ(graph, Dag({"a", "lone"}, {{"m", "z"}, {"z", "a"}}));
  EXPECT_THAT(Dag({"B", "a"}, {}).names(), ElementsAre("a", "B"));
  EXPECT_THAT(graph.with_ancestors({2}), ElementsAre(1, 2));
  EXPECT_THAT(graph.with_descendants({2}), ElementsAre(2, 3));
}

TEST(Dag, PrintsTheCycleAndTheEdgeThatClosesIt) {
  EXPECT_THAT(
      refusal([] {
        Dag({}, {{"income", "savings"}, {"savings", "debt"}, {"debt", "a"}, {"debt", "income", "g.dot:9"}});
      }),
      HasSubstr("g.dot:9: debt -> income closes the cycle income -> savings -> debt -> income"));
  EXPECT_THAT(refusal([] { Dag({}, {{"a", "a"}}); }), HasSubstr("cycle a -> a"));
}

TEST(Dag, RefusesMoreVariablesThanTheLimit) {
  Names names;
  for (int i = 0; i <= 1000; ++i) names.push_back(std::to_string(i));
  EXPECT_THAT(refusal([&] { Dag(names, {}); }), HasSubstr("limit is 1,000"));
}

TEST(OrderSampler, DrawsEveryOrderOfRandomGraphsEquallyOften) {
  std::mt19937_64 random(1);
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Names names{"a", "b", "c", "d", "e"};
    std::vector<Edge> edges;
    for (size_t pair = 0; pair < 25; ++pair) {
      if (pair / 5 < pair % 5 && random() % 3 == 0) edges.push_back({names[pair / 5], names[pair % 5]});
    }
    const Dag graph(names, edges);
    std::map<Nodes, double> counts;
    Nodes order{0, 1, 2, 3, 4};
    do {
      const auto respected = [&](const Edge& edge) {
        return std::ranges::find(order, graph.index(edge.cause)) <
               std::ranges::find(order, graph.index(edge.effect));
      };
      if (std::ranges::all_of(edges, respected)) counts[order] = 0;
    } while (std::ranges::next_permutation(order).found);

    constexpr double each = 2000;
    OrderSampler sampler(graph, seed);
    for (size_t draw = 0; draw < counts.size() * 2000; ++draw) {
      const auto times = draw_times(sampler, 5, random);
      std::ranges::sort(order, {}, [&](int64_t node) { return times[node]; });
      ++counts.at(order);
    }
    for (const auto& [drawn, count] : counts) EXPECT_NEAR(count / each, 1, 0.13);
  }
}

// A lone node falls in each of a chain's 61 gaps alike, even on a sampler's first draw.
TEST(OrderSampler, StartsAtEquilibriumOnALongChain) {
  std::vector<Edge> edges;
  for (int i = 1; i < 60; ++i) edges.push_back({std::to_string(i - 1), std::to_string(i)});
  const Dag graph({"lone"}, edges);
  std::mt19937_64 random(2);
  double before_tenth = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    OrderSampler sampler(graph, seed);
    before_tenth += draw_times(sampler, 61, random)[graph.index("9")] / 100;
  }
  EXPECT_NEAR(before_tenth, 10.0 / 61, 0.015);
}

}  // namespace
}  // namespace icc::test
