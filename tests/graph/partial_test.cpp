#include "icc/graph/partial.hpp"

#include <gmock/gmock.h>

#include <set>

#include "model/expression.hpp"
#include "support/files.hpp"

namespace icc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

TEST(Blocks, TakeInWhatLiesBetweenTheirMembersAndMergeWhereTheyMeet) {
  const std::vector<Edge> edges{{"a", "m"}, {"m", "b"}, {"p", "a"}, {"b", "c"}};
  EXPECT_THAT(closed_blocks({{"", {"a", "b"}}, {"", {"x", "y"}}, {"own", {"y", "z"}}}, edges),
              ElementsAre(Pair("a & b & m", Names{"a", "b", "m"}), Pair("own", Names{"x", "y", "z"})));
}

TEST(PartialOrder, PutsEachOfAJoinedSetFirstAndLastWithinItsTier) {
  for (size_t size = 2; size <= 9; ++size) {
    Names tier;
    std::vector<Edge> links;
    while (tier.size() < size) {
      tier.push_back("v" + std::to_string(tier.size()));
      if (tier.size() > 1) links.push_back({tier.front(), tier.back()});
    }
    Names nodes = tier;
    nodes.insert(nodes.end(), {"early", "late"});
    std::set<std::string> firsts;
    std::set<std::string> lasts;
    std::set<Names> distinct;
    for (const Names& order : PartialOrder({nodes, {}}, {{"early"}, tier, {"late"}}, {}).orders(links, 16)) {
      EXPECT_EQ(order.front(), "early");
      EXPECT_EQ(order.back(), "late");
      firsts.insert(order[1]);
      lasts.insert(order[size]);
      distinct.insert(order);
    }
    EXPECT_EQ(firsts.size(), size);
    EXPECT_EQ(lasts.size(), size);
    EXPECT_TRUE(size != 3 || distinct.size() == 6);
  }
}

TEST(Orientations, OfAChainAreItsEquivalenceClass) {
  const Dag none({"a", "b", "c", "d"}, {});
  const std::vector<Edge> chain{{"a", "b"}, {"b", "c"}, {"c", "d"}};
  EXPECT_EQ(orientations(none, chain, {none, {}, {}}, false).size(), 4);  // One for each root.
  EXPECT_EQ(orientations(none, chain, {none, {}, {}}, true).size(), 8);
}

TEST(Expression, FollowsTheUsualOrderOfOperations) {
  const Tensor values = at::tensor({2.0, 3.0}, at::kDouble).view({2, 1});
  for (const auto& [text, value] : std::map<std::string, double>{{"a - `b c` - 1", -2},
                                                                 {"a / `b c` * 6", 4},
                                                                 {"-a ^ `b c` ^ 2", -512},
                                                                 {"(a + b) ** 2 > 24", 1},
                                                                 {"max(a, log(exp(b))) * 1e-1", 0.3}})
    EXPECT_NEAR(Expression(text)(values).item<double>(), value, 1e-12) << text;
  for (const std::string text : {"a +", "(a", "a b", "sin(a)", "`a"})
    EXPECT_THAT(refusal([&] { Expression{text}; }), HasSubstr("needs")) << text;
}

}  // namespace
}  // namespace icc::test
