// The services, as a program that links the library sees them.

#include <ATen/Parallel.h>

#include <thread>

#include "icc/icc.hpp"
#include "models/exact_model.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

class Library : public testing::Test {
 protected:
  static Dataset table() {
    const Tensor n = normals({4, 600}, 1);
    const Tensor b = (2 * n[0]) + n[1];
    const Tensor y = b + n[3];
    b[7].fill_(NAN);
    return {{{"a"}, {"b"}, {"c", Kind::unordered, {"p", "q", "r"}}, {"y"}},
            at::stack({n[0], b, n[2].clamp(-1, 1).round() + 1, y})};
  }

  const Problem problem{
      .data = table(), .graph = GraphFile{.edges = {{"a", "b"}, {"c", "b"}}}, .target = "y"};
  const FitOptions small{.network = {.hidden = {8}}, .flow = {.members = 2}};
};

TEST_F(Library, GivesFromMemoryWhatTheProgramGivesFromFiles) {
  const std::string file = csv_file("t.csv", table());
  const std::string folder = train({"--data", file, "--graph", scratch_file("g.dot", "{a c} -> b"),
                                    "--target", "y", "--hidden", "8", "--flows", "2"});
  const icc::Run run = fit(problem, small).run;
  EXPECT_EQ(run.data.values.isnan().sum().item<int64_t>(), 1);
  const auto expect_same = [&](const Result& result, Names command, const std::string& key) {
    command.insert(command.end(), {"--model", folder});
    EXPECT_EQ(Json::parse(render_json(result))[key], icc_json(command).at(key)) << command[0];
  };
  expect_same(explain(run), {"explain"}, "shapley");
  expect_same(explain_rows(run, {.rows = table(), .walks = 16}), {"explain", "--rows", file, "--walks", "16"},
              "shapley");
  expect_same(effects(run), {"effects"}, "effects");
  expect_same(check(run), {"check"}, "flow");
  expect_same(compare(run), {"compare"}, "methods");
  expect_same(review(run), {"report"}, "finding");
  EXPECT_EQ(contents(csv_file("rows.csv", sample(run, {.rows = 9}).all())),
            icc({"sample", "-n", "9", "--model", folder}).out);
}

TEST_F(Library, MatchesTheLevelsOfRowsInMemoryByName) {
  const icc::Run run = fit(problem, small).run;
  const auto explained = [&](const Names& levels, double code) {
    const Dataset row{{{"c", Kind::unordered, levels}, {"b"}, {"a"}}, column({code, 1, 0.5})};
    return explain_rows(run, {.rows = row, .walks = 16}).contributions.begin()->second.contributions;
  };
  EXPECT_EQ(largest_gap(explained({"r", "p"}, 0), explained({"p", "q", "r"}, 2)), 0);
  EXPECT_THAT(refusal([&] { explained({"z"}, 0); }),
              HasSubstr("row 1: 'z' in column 'c' is not one of its levels"));
  EXPECT_THAT(refusal([&] { explained({"p"}, 1); }), HasSubstr("not the index of a level"));
}

TEST_F(Library, ExplainsAPredictorInMemory) {
  Problem own = problem;
  own.predictor = std::make_shared<exact::Formula>(exact::reads("b"));
  EXPECT_NEAR(explain(fit(own).run).shares.at(Aggregate::shapley)["a"].value, 0.8, 0.04);
}

TEST_F(Library, RefusesAnOptionOutOfBoundsBeforeAnyWork) {
  const Context never{.on_stage = [](std::string_view stage) { FAIL() << stage; }};
  EXPECT_THAT(refusal([&] { fit(problem, {.flow = {.members = 0}}, never); }),
              HasSubstr("flows must be a whole number from 1"));
  EXPECT_THAT(refusal([&] { fit({}, {}, never); }), HasSubstr("data is required"));
  const icc::Run run = fit(problem, small).run;
  EXPECT_THAT(refusal([&] { explain(run, {.tolerance = -1}, never); }), HasSubstr("tolerance must be"));
  EXPECT_THAT(refusal([&] { effects(run, {.to = "1"}, never); }), HasSubstr("feature is required"));
  EXPECT_THAT(refusal([&] { compare(run, {.lime_samples = 0}, never); }), HasSubstr("lime-samples must be"));
}

TEST_F(Library, StopsOnRequestInTheMiddleOfEndlessWork) {
  const auto stopped_midway = [](const std::function<void(const Context&)>& work) {
    std::stop_source source;
    EXPECT_THROW(work({.stop = source.get_token(), .on_progress = [&](double) { source.request_stop(); }}),
                 Stopped);
  };
  stopped_midway([&](const Context& context) {
    fit(problem, {.network = {.max_steps = 1'000'000'000, .patience = 0}}, context);
  });
  const icc::Run run = fit(problem, small).run;
  stopped_midway(
      [&](const Context& context) { explain(run, {.tolerance = 1e-9, .budget = 100'000'000'000}, context); });
  stopped_midway([&](const Context& context) { effects(run, {.draws = 1'000'000'000}, context); });
}

TEST_F(Library, NeitherChangesNorFollowsTheHostsThreads) {
  const auto under = [&](int threads) {
    at::set_num_threads(threads);
    const std::string result = render_json(review(fit(problem, small).run).comparison.value());
    EXPECT_EQ(at::get_num_threads(), threads);
    std::jthread([&] { EXPECT_EQ(at::get_num_threads(), threads); }).join();
    return result;
  };
  EXPECT_EQ(under(3), under(1));
}

TEST_F(Library, SavesARunThatOpensToTheSameNumbers) {
  Fit fitted = fit(problem, small);
  save_run(fitted, scratch("saved"));
  const icc::Run opened = open_run(scratch("saved"));
  EXPECT_EQ(opened.split().test.rows(), 599 - (599 * 85 / 100));
  EXPECT_EQ(render_json(explain(opened)), render_json(explain(fitted.run)));
}

}  // namespace
}  // namespace icc::test
