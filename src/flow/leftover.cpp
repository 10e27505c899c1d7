#include "flow/leftover.hpp"

#include "flow/recovered.hpp"
#include "structure/patterns.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

/// The part of the variable's variance that the mechanism books as noise: how far apart two draws fall under
/// the same parents, over how far under any.
double noise_fraction(const Mechanism& mechanism, const Tensor& rows, Seed seed) {
  const Mechanism first = mechanism.member(0);
  const Tensor parents = rows.slice(0, 0, -1).slice(1, 0, 2048).unsqueeze(1);
  const auto draw = [&](int index) {
    return first.noise_to_value(
        parents, uniforms({1, first.noise_width(), parents.size(2)}, seed.child(index)).to(rows.device()));
  };
  const Support& own = first.support();
  const auto apart = [&](const Tensor& a, const Tensor& b) {
    return (own.variable.lacks_order() ? (a != b).to(at::kDouble) : (own.warp(a) - own.warp(b)).square())
        .mean()
        .item<double>();
  };
  const Tensor one = draw(0);
  const double any = apart(one, one.roll(1, 1));
  return any > 0 ? std::min(1.0, apart(one, draw(1)) / any) : 1;
}

/// [rows], with a mean square of 1: how much the mechanism's mean rises across each row's place along one
/// parent.
Tensor local_rises(const Mechanism& mechanism, const Tensor& rows, int64_t parent) {
  const Support& along = mechanism.parents()[parent];
  const Tensor ranks = along.frequencies.cumsum(0);
  const Tensor quantiles =
      ((at::arange(mechanism.members(), rows.options()) + 0.5) / mechanism.members()).view({-1, 1, 1});
  const auto mean_at = [&](const Tensor& part, double step) {
    const Tensor moved = part.slice(0, 0, -1).clone();
    const Tensor codes = at::bucketize(ranks.take(along.codes(moved[parent])) + step, ranks);
    moved[parent].copy_(along.decode(codes.clamp_max(along.size() - 1)));
    const Tensor values = mechanism.noise_to_value(moved.unsqueeze(1).expand({-1, mechanism.members(), -1}),
                                                   quantiles.expand({-1, 1, part.size(1)}));
    return mechanism.support().warp(values).mean(0);
  };
  const Tensor rises = in_pieces(rows, 512, [&](const Tensor& part) {
                         return mean_at(part, 0.01) - mean_at(part, -0.01);
                       }).cpu();
  return rises / (rises.square().mean().sqrt() + 1e-12);
}

class Search {
 public:
  Search(const Mechanism& mechanism, const Tensor& rows, double noise, bool suspect, Seed seed)
      : members_(mechanism.members()), noise_(noise), least_z_(suspect ? 1 : 2), seed_(seed) {
    for (const Support& parent : mechanism.parents())
      causes_.emplace_back(rows[std::ssize(causes_)], !parent.variable.lacks_order());
  }

  /// Both are [channels, rows]. The result's `of_variable` is left to the caller.
  Leftover in(const Tensor& scores, const Tensor& information) {
    constexpr int64_t fully_searched = 4;
    const double total = std::max(information.sum().item<double>(), scores.square().sum().item<double>());
    Pattern all;
    for (int64_t channel = 0; channel < scores.size(0); ++channel)
      pursue({scores[channel], information[channel]}, total, channel < fully_searched, all);
    // A correlation that could well be chance counts only in part.
    const auto [correlation, z] = neighbour_correlation(causes_, scores);
    const double among_neighbours = z > least_z_ ? correlation * std::min(1.0, z / (2 * least_z_)) : 0;
    return {.of_noise = std::min(1.0, std::max(2 * all.evidence / total, among_neighbours)),
            .is_sure = z > 3.5 || all.evidence > 6,
            .basis = all.basis};
  }

  /// Where the network has blurred a jump, the scores have the sign of its slope on one side and the opposite
  /// on the other. Weighted by that slope, they show the threshold whichever way the other parents make it
  /// jump.
  void add_jumps(const Mechanism& mechanism, const Tensor& rows, const Signal& signal,
                 Leftover& found) const {
    for (int64_t parent = 0; parent < std::min(std::ssize(causes_), most_paired); ++parent) {
      if (!causes_[parent].is_fine()) continue;
      const Tensor rises = local_rises(mechanism, rows, parent);
      const Signal weighted{signal.scores * rises, signal.information * rises.square()};
      const Pattern jumps = find_steps(causes_, weighted, parent);
      const auto total = signal.information.sum().item<double>();
      if (!matters(jumps, weighted, total)) continue;
      found.basis.add(jumps.basis);
      found.of_noise = std::max(found.of_noise, 2 * jumps.evidence / total);
    }
  }

 private:
  [[nodiscard]] bool matters(const Pattern& pattern, const Signal& signal, double total) const {
    return pattern.evidence > 0 &&
           (signal.information * pattern.shifts.square()).sum().item<double>() / total * noise_ >=
               least_leftover;
  }

  /// Takes out the best pattern of any kind, and again from what that leaves.
  void pursue(Signal signal, double total, bool in_full, Pattern& all) {
    constexpr int most_patterns = 3;
    for (int count = 0; count < most_patterns; ++count) {
      std::vector<Pattern> kinds{find_table(causes_, signal, members_, seed_ = seed_.child(0))};
      if (in_full) kinds.insert(kinds.end(), {find_waves(causes_, signal), find_steps(causes_, signal)});
      const Pattern best = std::ranges::max(kinds, {}, &Pattern::evidence);
      if (!matters(best, signal, total)) break;
      all.evidence += best.evidence;
      all.basis.add(best.basis);
      signal.scores = signal.scores - (signal.information * best.shifts);
    }
  }

  std::vector<Cause> causes_;
  int64_t members_;
  double noise_;
  double least_z_;
  Seed seed_;
};

}  // namespace

Leftover find_leftover(const Mechanism& mechanism, const Tensor& rows, bool suspect, Seed seed) {
  const at::NoGradGuard no_grad;
  const double noise = noise_fraction(mechanism, rows, seed.child("noise"));
  if (noise < least_leftover) return {};
  const RecoveredNoise recovered(mechanism, rows);
  Search search(mechanism, rows, noise, suspect, seed);
  const bool is_ordered = mechanism.noise_width() == 1;
  const auto [scores, information] = recovered.location(at::zeros({}, at::kDouble));
  Leftover found =
      search.in(scores.mean(0), (is_ordered ? information : information * (1 - information)).mean(0));
  if (suspect && is_ordered)
    search.add_jumps(mechanism, rows, {scores.mean(0)[0], information.mean(0)[0]}, found);
  // A pattern in the location shows in the spread as well, so that waits for the next fit.
  if (found.basis.size() == 0 && is_ordered && mechanism.support().size() > 2) {
    const Residuals spread = recovered.spread();
    Leftover in_spread = search.in(spread.scores.mean(0), spread.information.mean(0));
    // A change of scale moves half as much variance as a shift with the same evidence.
    in_spread.of_noise /= 2;
    if (in_spread.basis.size() > 0 || in_spread.of_noise > found.of_noise) found = in_spread;
  }
  return {found.of_noise, found.of_noise * noise, found.is_sure, found.basis.to(rows.device())};
}

}  // namespace icc
