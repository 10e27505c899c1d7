#include "icc/baselines/faithfulness.hpp"
#include "icc/cli/analyses.hpp"
#include "icc/report/documents.hpp"
#include "icc/report/views.hpp"

namespace icc {

Options noise_options() {
  using Type = Option::Type;
  return {
      {"noise", Type::text, "The noise of PGI and PGU", "gaussian", {"gaussian", "uniform"}},
      {"noise-scale",
       Type::number,
       "Its size, in units of each column's range",
       NoiseOptions().scale,
       {},
       1e-6,
       100},
      {"noise-draws", Type::integer, "Its draws for each row [by the problem's size]", nullptr, {}, 1, 1e5}};
}

std::vector<Ranking> icc_rankings(const Json& explanation) {
  std::vector<Ranking> rankings;
  for (const auto& aggregate : aggregates_in(explanation)) {
    Json scores = Json::object();
    for (const auto& feature : explanation[aggregate]["features"])
      scores[feature["name"].get<std::string>()] = feature["share"];
    rankings.push_back({"icc-" + aggregate, scores});
  }
  return rankings;
}

Json rate_rankings(const Session& session, const Subject& subject, const std::vector<Ranking>& rankings,
                   int64_t budget, Warnings& warnings) {
  const Settings& settings = session.settings;
  std::vector<Tensor> scores;
  for (const auto& ranking : rankings) {
    std::vector<double> by_input;
    for (const auto& input : subject.predictor().inputs()) by_input.push_back(ranking.scores.at(input));
    scores.push_back(at::tensor(by_input, at::kDouble));
  }
  const int64_t sets =
      std::min(2 * subject.inputs() * std::ssize(rankings), 1L << std::min<int64_t>(subject.inputs(), 30));
  const int64_t affordable = std::clamp<int64_t>(budget / (sets * subject.distinct_row_count()), 4, 1000);
  const NoiseOptions noise{settings["noise"] == "uniform", settings["noise-scale"],
                           settings.get<int64_t>("noise-draws", affordable)};

  Json methods = Json::array();
  const auto results = measure_faithfulness(subject, scores, noise);
  const std::string partial = "PGI and PGU leave out the noisy rows at which the model is undefined";
  if (results.front().skipped_draws && !position_of(warnings, partial)) warnings.push_back(partial);
  for (const Faithfulness& result : results) {
    const Ranking& ranking = rankings[methods.size()];
    methods.emplace_back(Json{{"name", ranking.method}, {"scores", ranking.scores}}).update(Json(result));
  }
  return {{"rows", subject.rows().size(1)},
          {"test_rows", Split(session.run.data).test.rows()},
          {"seed", session.seed_number()},
          {"noise", settings["noise"]},
          {"noise_scale", noise.scale},
          {"draws", noise.draws},
          {"methods", methods}};
}

std::string faithfulness_csv(Json methods) {
  for (auto& method : methods) {
    for (const auto* curve : {"pgi", "pgi_stderr", "pgu", "pgu_stderr"}) method.erase(curve);
  }
  return render_csv(methods);
}

}  // namespace icc
