#include "icc/core/error.hpp"
#include "services/session.hpp"

namespace icc {

std::optional<double> Ranking::score(std::string_view variable) const {
  for (const auto& [name, value] : scores) {
    if (name == variable) return value;
  }
  return std::nullopt;
}

Ratings rate(Session& session, const Subject& subject, const std::vector<Ranking>& rankings,
             const RatingOptions& options, int64_t budget) {
  std::vector<Tensor> scores;
  for (const auto& ranking : rankings) {
    std::vector<double> by_input;
    for (const auto& input : subject.predictor().inputs()) by_input.push_back(ranking.score(input).value());
    scores.push_back(at::tensor(by_input, at::kDouble));
  }
  const int64_t sets =
      std::min(2 * subject.inputs() * std::ssize(rankings), 1L << std::min<int64_t>(subject.inputs(), 30));
  const int64_t affordable = std::clamp<int64_t>(budget / (sets * subject.distinct_row_count()), 4, 1000);
  const NoiseOptions noise{options.noise, options.scale, options.draws.value_or(affordable)};

  Ratings ratings{{subject.rows().size(1), session.run->split().test.rows(), session.about.seed, noise}, {}};
  std::vector<Faithfulness> results(rankings.size());
  try {
    results = measure_faithfulness(subject, scores, noise);
  } catch (const InputError&) {
    for (auto& [pgi, pgu, skipped] : results) pgi = pgu = {{}, {NAN, NAN}, {NAN, NAN}};
    add_new(session.about.warnings, {warning::MethodLeftOut{"the test by PGI and PGU"}});
  }
  for (const Faithfulness& result : results) {
    ratings.methods.push_back({rankings[ratings.methods.size()], result});
    if (result.skipped_draws) add_new(session.about.warnings, {warning::UndefinedUnderNoise{}});
  }
  return ratings;
}

}  // namespace icc
