// The makers' own predictions are matched in python/tests/test_trees.py.

#include "trees/evaluator.hpp"

#include <gmock/gmock.h>

#include <random>

namespace icc::test {
namespace {

class RandomForest {
 public:
  explicit RandomForest(uint64_t seed) : random_(seed) {
    forest.features = 4;
    forest.base = {0.5, -1};
    for (int i = 0; i < 40; ++i) {
      Tree tree{.forks = {}, .leaves = {}, .output = random_() % 2};
      grow(tree, std::vector<size_t>{1, 2, 31, 256, 257, 900}[random_() % 6]);
      forest.trees.push_back(tree);
    }
  }

  /// On a grid that thresholds share, with more steps than a byte has.
  double value() {
    return random_() % 10 == 0 ? static_cast<double>(random_() % 3)
                               : (static_cast<double>(random_() % 900) / 8) - 20;
  }
  double value_or_blank() { return random_() % 10 == 0 ? NAN : value(); }

  Forest forest;

 private:
  int32_t grow(Tree& tree, size_t leaves) {
    if (leaves == 1) {
      tree.leaves.push_back(value());
      return -static_cast<int32_t>(tree.leaves.size());
    }
    Fork fork{.threshold = value(),
              .feature = static_cast<uint32_t>(random_() % 4),
              .blank_goes_left = random_() % 2 == 0,
              .zero_is_blank = random_() % 5 == 0};
    if (random_() % 8 == 0) fork.set = forest.add_set({random_() % 2 == 0, true, random_() % 2 == 0});
    const size_t place = tree.forks.size();
    tree.forks.push_back(fork);
    const size_t left = random_() % 4 == 0 ? 1 : 1 + (random_() % (leaves - 1));
    fork.children = {grow(tree, left), grow(tree, leaves - left)};
    tree.forks[place] = fork;
    return static_cast<int32_t>(place);
  }

  std::mt19937_64 random_;
};

TEST(Evaluator, EqualsWalkingEachRowDownEachTree) {
  constexpr int64_t rows = 700;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    RandomForest made(seed);
    const Forest& forest = made.forest;
    forest.validate();
    std::vector<double> values(4 * rows);
    std::ranges::generate(values, [&] { return made.value_or_blank(); });
    std::vector<double> expected(2 * rows);
    for (int64_t row = 0; row < rows; ++row) {
      for (const size_t output : {0, 1}) expected[(output * rows) + row] = forest.base[output];
      for (const Tree& tree : forest.trees) {
        int32_t place = tree.forks.empty() ? -1 : 0;
        while (place >= 0) {
          const Fork& fork = tree.forks[place];
          place = fork.children.at(forest.goes_left(fork, values[(fork.feature * rows) + row]) ? 0 : 1);
        }
        expected[(tree.output * rows) + row] += tree.leaves[-1 - place];
      }
    }
    EXPECT_EQ(to_vector(Evaluator(forest)(at::tensor(values, at::kDouble).view({4, rows}))), expected)
        << seed;
  }
}

TEST(Forest, RefusesATreeThatLoopsOrReachesOutside) {
  for (const Fork& fork : {Fork{.children = {0, -1}},
                           {.children = {-1, -1}},
                           {.children = {-1, -3}},
                           {.children = {-1, -2}, .feature = 1}}) {
    Forest forest;
    forest.features = 1;
    forest.base = {0};
    forest.trees = {{{fork}, {1, 2}}};
    EXPECT_THROW(forest.validate(), std::invalid_argument);
  }
}

}  // namespace
}  // namespace icc::test
