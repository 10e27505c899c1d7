// No page or figure shows one person's value.

#include <regex>

#include "icc/icc.hpp"
#include "services/veil.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

/// Every number in it has seven digits or more. Each of the levels "person..." is on a row or two.
Dataset random_table(uint64_t seed) {
  const int64_t rows = std::array{30, 40, 47, 200, 1000}.at(seed % 5);
  const Tensor u = uniforms({6, rows}, seed);
  const Tensor income = ((probit(u[0]).exp() * 3e6) + 2e6).round();
  const Tensor wild = (u[1] * 8e6).round() + 1e6;
  wild[0].mul_(1e4).add_(123);
  const Tensor few = ((u[2] * 3).floor() * 1'111'111) + 1'234'567;
  few.slice(0, 0, 2).copy_(wild.slice(0, 2, 4));
  const Tensor mostly_zero = (u[3] * 9e8).round().add(1e8).div(100) * (u[4] > 0.85);
  const Tensor level = (u[5] * 2).floor();
  level.slice(0, 3, 7).copy_(at::arange(2, 6).clamp_max(4));
  return {{{"income"},
           {"wild"},
           {"few"},
           {"zeros"},
           {"town", Kind::unordered, {"p", "q", "personA", "persona", "personB"}},
           {"y"}},
          at::stack({income, wild, few, mostly_zero, level, (income / 1e7) + u[2]})};
}

TEST(Privacy, NoPageOrFigureOfARandomTableShowsARareValue) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Dataset data = random_table(seed);
    const Problem problem{.data = data,
                          .graph = GraphFile{{"wild", "few"}, {{"town", "income"}, {"income", "zeros"}}},
                          .target = "y"};
    const auto run =
        fit(problem, {.network = {.hidden = {4}}, .flow = {.members = 2, .max_steps = 30}, .seed = seed}).run;
    const Review shown =
        review(run, {}, {},
               {.explanation = explain(run, {.budget = 5000}),
                .gaps = {gap(run, {.feature = "town"})},
                .row_summary = explain_rows(run, {.rows = data.slice(0, 6), .walks = 16}).summary()});
    ASSERT_THAT(join(describe(shown.about.warnings)),
                AllOf(HasSubstr(exactly(data.values[1][0].item<double>())), HasSubstr("person")));

    const auto [values, unused, counts] = at::_unique2(data.values.slice(0, 0, 4), false, false, true);
    const Tensor rare = values.masked_select(counts < Review::crowd);
    for (const auto& [name, text] : render_files(shown)) {
      EXPECT_THAT(text, Not(HasSubstr("person"))) << name;
      const std::regex number(R"([ >]([0-9][0-9.,]*(e\+[0-9]+)?))");
      for (std::sregex_iterator match(text.begin(), text.end(), number), end; match != end; ++match) {
        std::string digits = (*match)[1];
        std::erase(digits, ',');
        // Six digits would give a value away. A round number, such as a tick, may lie near one by chance.
        const double value = parse_number(digits).value_or(0);
        if (value < 1e6 || std::fmod(value, 1e4) == 0) continue;
        EXPECT_GT((rare / value - 1).abs().min().item<double>(), 1e-5)
            << digits << " in " << name << ", seed " << seed;
      }
    }
  }
}

TEST(Privacy, APageLeavesOutALoneValueAndALoneClass) {
  const Tensor values =
      at::cat({normals({1, 200}, 1), at::zeros({1, 200}, at::kDouble), (uniforms({1, 200}, 2) * 2).floor()});
  values[1][0] = 73;
  values[2][1] = 2;
  const Problem problem{
      .data = Dataset{{{"a"}, {"dose"}, {"y", Kind::unordered, {"p", "q", "person"}}}, values},
      .graph = GraphFile{{"a", "dose"}},
      .target = "y"};
  const Review shown = review(fit(problem, {.network = {.hidden = {4}}}).run);
  EXPECT_THAT(render_text(shown.effects), AllOf(HasSubstr("dose: 0 → 73"), HasSubstr("person")));
  EXPECT_THAT(render_page(shown),
              AllOf(HasSubstr("a: about"), Not(HasSubstr("dose:")), Not(HasSubstr("person"))));
}

TEST(Veil, RoundsUntilNoRareValueIsSpelt) {
  const Veil ages(column({18, 27, 27, 30, 30, 30, 30, 30, 43, 61}).flatten());
  EXPECT_EQ(ages.rounded(30, 16), 30);
  EXPECT_EQ(ages.rounded(43, 16), 40);
  EXPECT_EQ(Veil(column({0.1234, 0.5678}).flatten()).rounded(0.5678, 0.4), 0.57);
}

TEST(Veil, DrawsTheSameWhateverTheExtremeRowsHold) {
  for (const int64_t rows : {30, 33, 34}) {
    const Tensor values = normals({rows}, rows).msort();
    const Tensor wilder = values.clone();
    wilder[0].sub_(100);
    wilder[-1].add_(100);
    EXPECT_EQ(largest_gap(Veil(wilder).blurred(wilder), Veil(values).blurred(values)), 0);
    EXPECT_EQ(mean_of(at::isin(Veil(values).blurred(values), values)), 0);
  }
}

}  // namespace
}  // namespace icc::test
