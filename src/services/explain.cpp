#include "icc/services/explain.hpp"

#include <algorithm>

#include "services/parameters.hpp"
#include "services/shares.hpp"

namespace icc {

std::vector<Ranking> Explanation::rankings() const {
  std::vector<Ranking> all;
  for (const auto& [aggregate, result] : shares) {
    Ranking& ranking = all.emplace_back("icc-" + name_of(aggregate));
    for (const Share& share : result.variables) ranking.scores.emplace_back(share.name, share.value);
    // A block's members rank with it.
    for (const Share& block : result.blocks) {
      for (const auto& member : block.members) {
        if (!ranking.score(member)) ranking.scores.emplace_back(member, block.value);
      }
    }
  }
  return all;
}

Explanation explain(const Run& run, const ExplainOptions& options, const Context& context) {
  Session session(run, options.focus, context);
  Explanation explanation{{}, validated(options), {}, {}};
  explanation.networks = std::ssize(run.siblings) + 1;
  explanation.true_values = run.true_valued_inputs();
  explanation.mended_graphs = std::ranges::count(run.alternatives, 0, &Alternative::weight);
  explanation.graphs = 1 + std::ssize(run.alternatives) - explanation.mended_graphs;
  explanation.target = run.explained_target;
  if (run.model->reads_outcome()) explanation.outcome = run.outcome.name;
  for (const Aggregate aggregate : chosen(options.aggregate)) {
    const auto [shares, directions] = shares_under(aggregate, session, options);
    if (explanation.shares.empty()) explanation.directions = directions;
    explanation.shares[aggregate] = shares;
  }
  if (!run.model->reads_outcome()) {
    const Subject subject = session.subject(
        std::clamp<int64_t>(1600 / std::ssize(session.output.inputs()), 10, 200), "faithfulness");
    explanation.faithfulness = rate(session, subject, explanation.rankings(), options.rating, 30'000);
  }
  explanation.about = session.about;
  return explanation;
}

}  // namespace icc
