#include "flow/learn_mechanism.hpp"

#include "flow/conditional_mmd.hpp"
#include "flow/leftover.hpp"
#include "flow/level_shifts.hpp"
#include "flow/recovered.hpp"

namespace icc {
namespace {

bool is_exact(const Learnt& learnt) { return learnt.summary.law == MechanismSummary::Law::rule; }

Leftover test(const Learnt& learnt, const std::vector<Tensor>& table, Seed seed) {
  if (is_exact(learnt)) return {};
  // A smooth mechanism needs no added features, and seldom many steps.
  const bool is_suspect =
      learnt.summary.is_rough() ||
      learnt.summary.convergence.steps > 450 + std::min<int64_t>(table[0].size(1) / 512, 256);
  const auto search = [&](int64_t rows) {
    std::vector<Tensor> columns;
    for (const Tensor& column : table) columns.push_back(column.slice(1, 0, rows));
    return find_leftover(learnt.mechanism, at::cat(columns), is_suspect, seed);
  };
  // Fewer rows show whether there is anything to find than show what it is.
  constexpr int64_t screened = 16'000;
  const int64_t most_rows = std::min(table[0].size(1), RecoveredNoise::most_rows(learnt.mechanism));
  if (most_rows < 2 * screened || learnt.summary.is_rough()) return search(most_rows);
  const Leftover hint = search(screened);
  return hint.basis.size() > 0 || hint.of_variable >= least_leftover ? search(most_rows) : hint;
}

/// A network would memorise many small levels, or if stopped early understate them. So it gets no indicators
/// for them, and if they matter the test gives it a table of their effects.
Tensor rarest_indicators(const Support& own, const std::vector<Support>& parents, int64_t rows,
                         const FlowOptions& options) {
  const double small = 100 / static_cast<double>(rows);
  const bool fits_tables = options.refits > 0 && own.feature_count() <= 16;  // Each of its levels needs one.
  std::vector<double> rarest;
  for (const Support& parent : parents) {
    const bool has_many =
        parent.variable.lacks_order() && (parent.frequencies < small).sum().item<int64_t>() >= 20;
    rarest.push_back(fits_tables && has_many ? small : 0);
  }
  return at::tensor(rarest, at::kDouble);
}

/// Levels that act together with another parent get their indicators back, since a table sees that one only
/// in bins.
void enrich(Design& design, const Basis& more) {
  design.basis.add(more);
  design.rarest = design.rarest.clone();
  for (const LookUp& table : more.tables) {
    if (table.parents.size() > 1) design.rarest.index_fill_(0, index_tensor(table.parents), 0);
  }
}

Learnt completed(Learnt learnt, const Leftover& leftover, const std::vector<Tensor>& table, Seed seed) {
  if (is_exact(learnt)) return learnt;
  const Mechanism& mechanism = learnt.mechanism;
  const bool was_in_doubt = learnt.summary.refits > 0 || leftover.of_variable >= least_leftover;
  Amendments amendments{.level_shifts =
                            fit_level_shifts(mechanism, was_in_doubt, table, seed.child("shifts"))};
  if (!mechanism.has_levels())
    amendments.tails = Tails::fit(mechanism.support(), mechanism.form().edges, table[0].size(1));

  if (leftover.of_variable >= 2 * least_leftover) {
    if (leftover.is_sure) learnt.summary.leftover = leftover.of_variable;
    amendments.doubt = Doubt::about(leftover.of_noise, mechanism.members(), mechanism.noise_width(),
                                    std::ssize(mechanism.parents()), seed.child("doubt"), table[0].device());
  }
  learnt.mechanism.amend(amendments);
  return learnt;
}

}  // namespace

Learnt learn_mechanism(const Support& own, const std::vector<Support>& parents,
                       const std::vector<Tensor>& table, const Resamples& rows, const FlowOptions& options,
                       Seed seed, const Context& context) {
  Design design{
      options.members, options.width, {}, rarest_indicators(own, parents, table[0].size(1), options)};
  const auto train = [&](Seed weights, std::optional<int64_t> least_steps) {
    const Mechanism mechanism(own, parents, design, weights);
    return Learnt{mechanism, fit_conditional(mechanism, table, rows, options, least_steps, context)};
  };
  Learnt best = train(seed, std::nullopt);
  Leftover leftover = test(best, table, seed.child("test"));
  bool is_first = true;
  bool is_stuck = false;
  int64_t refits = 0;
  for (; refits < options.refits && leftover.calls_for_refit(); ++refits) {
    const bool has_no_lead = is_stuck || leftover.basis.size() == 0;
    const bool is_large = leftover.of_variable >= 5 * least_leftover;
    // A wider network is slow to train, and never gained on a small leftover.
    if (has_no_lead && (design.width > options.width || !is_large)) break;
    if (options.hasty && (is_stuck || !is_large)) break;
    if (has_no_lead) design.width *= 2;
    if (!is_stuck) enrich(design, leftover.basis);
    // An interaction with no main effect may keep the loss on a plateau for hundreds of steps.
    const Learnt next =
        train(seed.child("refit").child(refits), options.max_steps / (design.width > options.width ? 2 : 16));
    is_stuck = !is_exact(next) &&
               held_out_score(next.mechanism, table, rows) >= held_out_score(best.mechanism, table, rows);
    if (is_stuck) continue;
    best = next;
    is_first = false;
    leftover = test(best, table, seed.child("test").child(refits));
  }
  best.summary.refits = refits;
  int64_t& steps = best.summary.convergence.steps;
  if (is_first) steps += settle_shape(best.mechanism, table, rows, options, steps, context);
  return completed(best, leftover, table, seed);
}

Learnt complete_mechanism(const Learnt& trained, const std::vector<Tensor>& table, Seed seed) {
  return completed(trained, test(trained, table, seed.child("test")), table, seed);
}

}  // namespace icc
