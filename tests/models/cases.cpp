#include "models/cases.hpp"

#include <format>
#include <numbers>
#include <random>

#include "tensor/random.hpp"

namespace icc::exact {
namespace {

using X = const Columns&;
using U = const Tensor&;

Equation uniform(const std::string& name, double low, double high) {
  return {name, {}, [=](X, U u) { return low + (u * (high - low)); }};
}

Equation lognormal(const std::string& name, double sd) {
  return {name, {}, [=](X, U u) { return (probit(u) * sd).exp(); }};
}

Equation binary(const std::string& name, double probability) {
  return {name, {}, [=](X, U u) { return coin(at::full_like(u, probability), u); }};
}

Equation binary(const std::string& name, const std::string& parent, double if_yes, double if_no) {
  return {name, {parent}, [=](X x, U u) { return coin(if_no + (x[0] * (if_yes - if_no)), u); }};
}

Tensor poisson(const Tensor& rate, const Tensor& u) {
  Tensor term = (-rate).exp();
  Tensor cumulative = term.clone();
  Tensor count = at::zeros_like(u);
  for (int k = 1; k < 40; ++k) {
    count += u > cumulative;
    term = term * rate / k;
    cumulative += term;
  }
  return count;
}

/// The quantile function of a distribution on (-60, 60), from a table of its CDF.
auto quantile_of(const std::function<Tensor(const Tensor&)>& cdf) {
  const Tensor grid = at::linspace(-4.8, 4.8, 40'001, at::kDouble).sinh();
  return [grid, levels = cdf(grid)](const Tensor& u) {
    return grid.to(u.device()).take(at::bucketize(u.contiguous(), levels.to(u.device())).clamp_max(40'000));
  };
}

Case synthetic() {
  const double sd = std::sqrt(0.1);
  return {ensemble({uniform("P", 0, 1), linear("Q", {{"P", 2}}, sd), linear("R", {{"P", 2}, {"Q", -1}}, sd)}),
          {{"P", "Q", "R"}, [](X x) { return x[2].square() + (x[1] / 2).exp(); }},
          {{"P", .5987}, {"Q", .3061}, {"R", .0953}},
          {{"P", .5912}, {"Q", .2659}, {"R", .1429}}};
}

Case asia() {
  return {
      ensemble({binary("asia", .01),
                binary("smoke", .5),
                binary("tub", "asia", .05, .01),
                binary("lung", "smoke", .1, .01),
                binary("bronc", "smoke", .6, .3),
                {"either", {"tub", "lung"}, [](X x, U) { return x[0].maximum(x[1]); }},
                binary("xray", "either", .98, .05)}),
      {{"bronc", "either", "xray"}, [](X x) { return .1 + (.7 * x[0]) + (.6 * x[1]) - (.5 * x[0] * x[1]); }},
      {{"asia", .0003},
       {"tub", .0129},
       {"smoke", .2167},
       {"lung", .0427},
       {"bronc", .7274},
       {"either", 0},
       {"xray", 0}},
      {{"asia", .0000},
       {"tub", .0129},
       {"smoke", .1107},
       {"lung", .0477},
       {"bronc", .8287},
       {"either", 0},
       {"xray", 0}}};
}

Case ishigami() {
  constexpr double pi = std::numbers::pi;
  const Shares shares{{"a", .4357}, {"b", .4424}, {"c", .1218}};
  return {ensemble({uniform("a", -pi, pi), uniform("b", -pi, pi), uniform("c", -pi, pi)}),
          {{"a", "b", "c"},
           [](X x) { return (x[0].sin() * (1 + (0.1 * x[2].pow(4)))) + (7 * x[1].sin().square()); }},
          shares,
          shares};
}

/// Its shares, like those of `mixed`, are by quasi-Monte Carlo and good to 0.001.
Case counts() {
  const auto claim = [](X x, U u) {
    const Tensor none = .85 - (.05 * x[1].clamp_max(6));
    return (6 + (.03 * x[0]) + (.8 * probit(u))).exp() * (u > none);
  };
  return {ensemble({uniform("a", 20, 70),
                    {"b", {"a"}, [](X x, U u) { return poisson(((x[0] - 45) / 20).exp(), u); }},
                    {"c", {"a", "b"}, claim}}),
          {{"a", "b", "c"}, [](X x) { return (.01 * x[0]) + (.4 * x[1].sign()) + (.1 * x[2].log1p()); }},
          {{"a", .382}, {"b", .170}, {"c", .448}},
          {{"a", .330}, {"b", .170}, {"c", .500}}};
}

Case mixed() {
  const auto two_humps = quantile_of(
      [](U t) { return (.4 * at::special_ndtr((t + 1) / .3)) + (.6 * at::special_ndtr((t - 1) / .3)); });
  const auto student_5 = quantile_of([](U t) {
    const Tensor angle = (t / std::sqrt(5.0)).atan();
    return .5 +
           ((angle + (angle.sin() * angle.cos() * (1 + (angle.cos().square() * 2 / 3)))) / std::numbers::pi);
  });
  return {
      ensemble({lognormal("a", .6),
                {"b", {"a"}, [=](X x, U u) { return (1.2 * x[0].log()) + two_humps(u); }},
                {"c",
                 {"a", "b"},
                 [](X x, U u) { return ((.8 * x[1]) + ((.4 + (.3 * x[0])) * probit(u)) - .5).relu(); }},
                {"d",
                 {"b", "c"},
                 [=](X x, U u) { return (1.5 * x[0]).sin() + (.5 * x[1]) + (.4 * student_5(u)); }},
                {"e", {"a", "d"}, [](X x, U) { return x[0] + x[1]; }}}),
      {{"c", "d", "e"}, [](X x) { return ((.4 * x[2]) - .5).tanh() + (.5 * x[0].sign()) + (.25 * x[1]); }},
      {{"a", .340}, {"b", .457}, {"c", .082}, {"d", .121}, {"e", 0}},
      {{"a", .246}, {"b", .523}, {"c", .109}, {"d", .122}, {"e", 0}}};
}

Case shop() {
  const auto visits = [](X x, U u) { return poisson(0.5 + (4 * x[0].square()), u); };
  const auto spend = [](X x, U u) { return x[0].sqrt() * (10 + (15 * x[1])) * (0.4 * probit(u)).exp(); };
  return {ensemble({uniform("interest", 0, 1),
                    binary("member", 0.3),
                    {"visits", {"interest"}, visits},
                    {"spend", {"visits", "member"}, spend},
                    {"points", {"spend", "member"}, [](X x, U) { return x[0] * x[1]; }},
                    {"returned", {"spend"}, [](X x, U u) { return coin(((x[0] / 15) - 2).sigmoid(), u); }}}),
          {{"spend", "points", "returned"}, [](X x) { return x[0].log1p() + (0.02 * x[1]) - (1.2 * x[2]); }}};
}

/// This played no part in choosing the flow's defaults.
Case clinic() {
  const auto laplace = [](U u) { return (u - 0.5).sign() * -(1 - (2 * (u - 0.5).abs())).log(); };
  const auto stage = [](X x, U u) {
    return (((x[0] - 55) / 15) + u.logit()).div(1.5).round().clamp(-2, 2) + 3;
  };
  const auto dose = [](X x, U u) { return ((0.5 * x[0]) - 1.5 + probit(u)).sigmoid(); };
  const auto marker = [=](X x, U u) {
    return (4 * (x[1] - 0.5).square() * x[0]) + ((0.2 + (0.1 * x[0])) * laplace(u));
  };
  return {
      ensemble({uniform("age", 25, 85),
                {"stage", {"age"}, stage},
                {"dose", {"stage"}, dose},
                {"marker", {"stage", "dose"}, marker},
                {"wait", {"dose"}, [](X x, U u) { return -(1 - u).log() * (1 + (2 * x[0])); }}}),
      {{"age", "marker", "wait"}, [](X x) { return ((0.02 * x[0]) + x[1] + (0.3 * x[2]) - 3).sigmoid(); }}};
}

/// The predictor reads `y`, which is a rough function of its parents plus normal noise. `own` is its share.
Case rough(std::vector<Equation> causes, const std::function<Tensor(X)>& mean, double noise_sd, double own) {
  Names parents;
  for (const auto& cause : causes) parents.push_back(cause.name);
  causes.push_back({"y", parents, [=](X x, U u) { return mean(x) + (noise_sd * probit(u)); }});
  return {ensemble(causes), reads("y"), {{"y", own}}, {{"y", own}}};
}

Equation whole(const std::string& name, int64_t values) {
  return {name, {}, [=](X, U u) { return (u * values).floor(); }};
}

Case postcode() {
  const Tensor effects = normals({150}, 1);
  return rough(
      {whole("code", 150)}, [=](X x) { return effects.take(x[0].to(at::kLong)); }, 1,
      1 / (1 + effects.var(false).item<double>()));
}

Case bands() {
  const Tensor heights = at::tensor({5, 9, 7, 14, 12, 20, 11, 25, 18, 30}, at::kDouble);
  return rough(
      {uniform("a", 0, 100)}, [=](X x) { return heights.take((x[0] / 10).to(at::kLong)); }, 0.5, 0.004);
}

}  // namespace

Ensemble grouped_model(double gap) {
  const auto mean = [=](X x) { return (x[0] == 1) + ((x[0] == 2) * gap) + (0.5 * x[1]); };
  const auto kind = [=](X x, U u) {
    return (at::stack({mean(x), 0 * x[1], -0.5 * x[1]}) - (-u.log()).log()).argmax(0);
  };
  return ensemble({{"group", {}, [](X, U u) { return u[0] > 0.5; }, 3},
                   linear("age"),
                   {"amount", {"group", "age"}, [=](X x, U u) { return mean(x) + probit(u); }},
                   {"flag", {"group", "age"}, [=](X x, U u) { return mean(x) + u.logit() > 0; }},
                   {"kind", {"group", "age"}, kind, 3}});
}

Dataset draw_groups(const Ensemble& model, int64_t rows, int64_t small, Seed seed) {
  const Dataset large = draw_rows(model, rows, seed.child("large"));
  const Tensor few = sample_rows(model, small, seed.child("small"), at::kCPU, {{large.index("group"), 2}});
  return {large.variables, at::cat({large.values, few}, 1).index_select(1, permutation(rows + small, seed))};
}

const std::map<std::string, Case>& cases() {
  static const std::map<std::string, Case> all{
      {"chain",
       {ensemble({linear("a"), linear("b", {{"a", 2}})}),
        reads("b"),
        {{"a", .8}, {"b", .2}},
        {{"a", .8}, {"b", .2}}}},
      {"orders",
       {ensemble({linear("a"), linear("b", {{"a", 1}}), linear("c")}),
        {{"a", "b", "c"}, [](X x) { return x[0] * x[2]; }},
        {{"a", .5}, {"b", 0}, {"c", .5}},
        {{"a", 1. / 3}, {"b", 0}, {"c", 2. / 3}}}},
      {"tails",
       {ensemble({lognormal("a", 1), {"b", {"a"}, [](X x, U u) { return x[0] * (probit(u) / 2).exp(); }}}),
        reads("b"),
        {{"a", .788}, {"b", .212}},
        {{"a", .690}, {"b", .310}}}},
      {"ishigami", ishigami()},
      {"synthetic", synthetic()},
      {"asia", asia()},
      {"counts", counts()},
      {"mixed", mixed()},
      {"shop", shop()},
      {"clinic", clinic()},
      {"weekly", rough(
                     {whole("day", 364)},
                     [](X x) { return 100 + (.02 * x[0]) + (30 * (x[0].remainder(7) >= 5)); }, 8, .253)},
      {"tide",
       rough(
           {uniform("t", 0, 48)}, [](X x) { return (2 * std::numbers::pi * x[0] / 6.2).sin(); }, .3, .153)},
      {"waves", rough(
                    {uniform("a", -3, 3), uniform("b", -3, 3)},
                    [](X x) { return (2 * x[0]).sin() * (2 * x[1]).cos(); }, .2, .138)},
      {"postcode", postcode()},
      {"bands", bands()},
  };
  return all;
}

Case random_linear_case(int64_t variables, Seed seed) {
  std::mt19937_64 random(seed.value());
  std::uniform_real_distribution<double> unit;
  const auto name = [](int64_t node) { return std::format("x{:03}", node); };
  const Tensor effects = at::eye(variables, at::kDouble);  // [node, noise]
  std::vector<Equation> equations;
  Names names;
  for (int64_t node = 0; node < variables; ++node) {
    std::map<std::string, double> weights;
    for (int64_t parent = 0; parent < node; ++parent) {
      if (unit(random) * static_cast<double>(variables) > 4) continue;
      const double size = 0.3 + (0.4 * unit(random));
      weights[name(parent)] = unit(random) < 0.5 ? size : -size;
      effects[node] += effects[parent] * weights[name(parent)];
    }
    equations.push_back(linear(names.emplace_back(name(node)), weights));
  }
  const Tensor variances = effects.sum(0).square();
  Shares shares;
  for (int64_t node = 0; node < variables; ++node)
    shares[name(node)] = (variances[node] / variances.sum()).item<double>();
  return {ensemble(equations), {names, [](X x) { return at::stack(x).sum(0); }}, shares, shares};
}

}  // namespace icc::exact
