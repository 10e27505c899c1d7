#include "icc/baselines/faithfulness.hpp"

#include <map>

#include "tensor/random.hpp"

namespace icc {
namespace {

/// Numbers every distinct set of inputs that some curve needs.
class InputSets {
 public:
  /// The sets for k = 1..d: the top k of `order`, or the rest.
  Tensor add_curve(const std::vector<int64_t>& order, bool top) {
    std::vector<bool> members(order.size(), !top);
    std::vector<int64_t> numbers;
    for (const int64_t input : order) {
      members[input] = top;
      numbers.push_back(numbers_.try_emplace(members, numbers_.size()).first->second);
    }
    return index_tensor(numbers);
  }

  /// [inputs, sets]
  [[nodiscard]] Tensor masks() const {
    std::vector<Tensor> masks(numbers_.size());
    for (const auto& [members, number] : numbers_)
      masks[number] = at::tensor(std::vector<double>(members.begin(), members.end()), at::kDouble);
    return at::stack(masks, 1);
  }

 private:
  std::map<std::vector<bool>, int64_t> numbers_;
};

/// Moves every input of a row at once.
class Perturber {
 public:
  Perturber(const Dataset& reference, const NoiseOptions& noise) : noise_(noise) {
    low_ = reference.values.amin(1, /*keepdim=*/true);
    const Tensor high = reference.values.amax(1, /*keepdim=*/true);
    range_ = (high - low_).unsqueeze(2);
    // 0 for a continuous input.
    levels_ = (reference.values == low_)
                  .logical_or(reference.values == high)
                  .all(1)
                  .to(at::kDouble)
                  .view({-1, 1, 1}) *
              2;
    low_ = low_.unsqueeze(2);
    level_step_ = range_.clone();
    for (int64_t input = 0; const auto& variable : reference.variables) {
      if (variable.is_category()) {
        levels_[input].fill_(std::ssize(variable.levels));
        level_step_[input].fill_(1);
        low_[input].fill_(0);
      }
      ++input;
    }
  }

  /// [inputs, rows, draws]
  Tensor operator()(const Chunk& chunk) const {
    const Tensor x = chunk.values.unsqueeze(2);
    const Tensor u = uniforms({x.size(0), x.size(1), noise_.draws}, chunk.seed).to(x.device());
    const Tensor moved = x + ((noise_.kind == Noise::uniform ? u : probit(u)) * (range_ * noise_.scale));
    const double chance =
        std::min(1.0, noise_.scale * (noise_.kind == Noise::uniform ? 0.5 : std::sqrt(2 / std::numbers::pi)));
    // Below `chance`, u is still uniform, so it also picks among the other levels.
    const Tensor level = ((x - low_) / level_step_).nan_to_num(0, 0, 0).round();
    const Tensor other = (level + 1 + (u / chance * (levels_ - 1)).floor()).remainder(levels_.clamp_min(1));
    return at::where(levels_ == 0, moved, at::where(u < chance, low_ + (other * level_step_), x));
  }

 private:
  NoiseOptions noise_;
  Tensor low_;
  Tensor range_;
  Tensor levels_;
  Tensor level_step_;
};

/// [sets + 1, rows]: the mean change in the output when each set of inputs is `moved` [inputs, rows, draws],
/// and last, whether any draw was left out because the model is undefined there.
Tensor mean_gaps(const Subject& subject, const Chunk& chunk, const Tensor& moved, const Tensor& masks) {
  const int64_t draws = moved.size(2);
  const Tensor x = chunk.values.unsqueeze(2);
  std::vector<Tensor> parts;
  for (const Tensor& some : masks.split(masks.is_cpu() ? (4096 / draws) + 1 : masks.size(1), 1)) {
    const Tensor variants = at::lerp(x.unsqueeze(3), moved.unsqueeze(2), some.view({x.size(0), 1, -1, 1}));
    parts.push_back(subject.predict_variants(chunk, variants.flatten(2)).unflatten(1, {-1, draws}));
  }
  const Tensor gaps =
      (at::cat(parts, 1) - subject.predict_variants(chunk, x).unsqueeze(2)).abs().transpose(0, 1);
  const Tensor defined = gaps.isfinite().sum(2);
  const Tensor means = gaps.nan_to_num(0, 0).sum(2) / defined.clamp_min(1);
  // The empty set's gap is exactly 0.
  return at::cat(
      {means * masks.amax(0).unsqueeze(1), (defined < draws).any(0, /*keepdim=*/true).to(at::kDouble)});
}

RowMean over_rows(const Tensor& values) {
  const double error = values.numel() > 1 ? values.std().item<double>() / std::sqrt(values.numel()) : 0;
  return {values.mean().item<double>(), error};
}

GapCurve curve_of(const Tensor& gaps) {
  const int64_t length = gaps.size(0);
  GapCurve curve{.by_k = {},
                 .auc = over_rows(length == 1 ? gaps[0] : at::trapezoid(gaps, 1, 0) / (length - 1)),
                 .sum = over_rows(gaps.sum(0))};
  for (const Tensor& at_k : gaps.unbind()) curve.by_k.push_back(over_rows(at_k));
  return curve;
}

}  // namespace

std::vector<Faithfulness> measure_faithfulness(const Subject& subject, const std::vector<Tensor>& scores,
                                               const NoiseOptions& noise) {
  if (scores.empty()) return {};
  InputSets sets;
  std::vector<std::pair<Tensor, Tensor>> curves;
  for (const Tensor& score : scores) {
    const auto order = to_vector<int64_t>(score.abs().argsort(/*stable=*/true, 0, /*descending=*/true));
    const Tensor top = sets.add_curve(order, true);
    curves.emplace_back(top, sets.add_curve(order, false));
  }
  const Tensor masks = sets.masks().to(subject.rows().device());
  const Perturber perturb(subject.reference(), noise);

  const auto measure = [&](const Chunk& chunk) { return mean_gaps(subject, chunk, perturb(chunk), masks); };
  const Tensor measured = subject.for_rows(masks.size(1) * noise.draws, measure).cpu();
  const Tensor gaps = measured.slice(0, 0, -1);
  const bool skipped_draws = measured[-1].any().item<bool>();

  std::vector<Faithfulness> results;
  results.reserve(curves.size());
  for (const auto& [top, rest] : curves)
    results.push_back(
        {curve_of(gaps.index_select(0, top)), curve_of(gaps.index_select(0, rest)), skipped_draws});
  return results;
}

}  // namespace icc
