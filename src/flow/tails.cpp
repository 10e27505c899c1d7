#include "flow/tails.hpp"

namespace icc {
namespace {

/// A column stays on its side of 0, and within 1 or 100 if it looks like a fraction or a percentage.
double natural_bound(double low, double high, bool is_upper) {
  if (!is_upper) return low >= 0 ? 0 : -HUGE_VAL;
  if (high <= 0) return 0;
  if (low >= 0 && high <= 1) return 1;
  return low >= 0 && high > 98 && high <= 100 ? 100 : HUGE_VAL;
}

}  // namespace

Tails Tails::fit(const Support& support, const Tensor& edges, int64_t rows) {
  const auto values = to_vector(support.values);
  const auto frequencies = to_vector(support.frequencies);
  const Tensor warped = support.warp(support.values).cpu();
  const Tensor inner = edges.slice(0, 1, -1).cpu();
  const Tensor between = midpoints(warped);
  const int64_t span = std::max<int64_t>(2, support.size() / 4);
  std::vector<double> ends;
  for (const bool is_upper : {false, true}) {
    const size_t last = is_upper ? values.size() - 1 : 0;
    const int64_t edge = is_upper ? -1 : 0;
    const int64_t inward = is_upper ? -1 - span : span;
    // The warp may squeeze values that are orders of magnitude below the rest into one point.
    const auto width = [&](const Tensor& line) { return (line[edge] - line[inward]).abs().clamp_min(1e-9); };
    const Tensor slope = width(between) / width(inner);
    const Tensor start = inner[edge] + ((warped[edge] - between[edge]) / slope);
    // Rows pile up at a real bound, such as a cap or the end of a scale.
    const bool is_piled = support.variable.is_category() ||
                          frequencies[last] >= std::max(0.01, 4.5 / static_cast<double>(rows));
    ends.insert(ends.end(),
                {start.item<double>(), slope.item<double>(),
                 is_piled ? values[last] : natural_bound(values.front(), values.back(), is_upper)});
  }
  return {at::tensor(ends, at::kDouble).view({2, 3}), support.values.frac().eq(0).all().item<bool>()};
}

std::optional<Tails> Tails::load(const NamedTensors& tensors, const std::string& prefix) {
  if (!tensors.contains(prefix + "tails")) return std::nullopt;
  return Tails{tensors.at(prefix + "tails").cpu(), tensors.at(prefix + "whole").item<bool>()};
}

void Tails::save(NamedTensors& tensors, const std::string& prefix) const {
  tensors[prefix + "tails"] = ends;
  tensors[prefix + "whole"] = at::scalar_tensor(is_whole, at::kDouble);
}

Tensor Tails::extend(const Support& support, const Tensor& latent, const Tensor& values) const {
  const auto end = ends.accessor<double, 2>();
  const Tensor beyond =
      ((latent - end[0][0]).clamp_max_(0) * end[0][1]) + ((latent - end[1][0]).clamp_min_(0) * end[1][1]);
  return moved(support, values, beyond);
}

Tensor Tails::moved(const Support& support, const Tensor& values, const Tensor& by) const {
  const Tensor few = by.flatten().nonzero().squeeze(1);
  if (few.numel() == 0) return values;
  const auto end = ends.accessor<double, 2>();
  const Tensor result =
      support.warp.undo(support.warp(values.take(few)) + by.take(few)).clamp_(end[0][2], end[1][2]);
  return values.flatten().index_copy(0, few, is_whole ? result.round_() : result).view_as(values);
}

}  // namespace icc
