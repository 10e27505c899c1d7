#include "flow/support.hpp"

#include "tensor/distinct.hpp"

namespace icc {
namespace {

constexpr int64_t most_values = 4096;

Tensor distinct(const Tensor& sorted) { return std::get<0>(at::unique_consecutive(sorted)); }

/// Ranks evenly spaced in probit keep every extreme value, and every value that is at all common.
Tensor thinned(const Tensor& sorted) {
  if (Tensor all = distinct(sorted); all.numel() <= most_values) return all;
  const Tensor levels = at::special_ndtr(at::linspace(-5.5, 5.5, most_values, at::kDouble));
  return distinct(sorted.index_select(0, (levels * sorted.numel()).to(at::kLong)));
}

/// The gaps between neighbouring values that have many rows within their own width on both sides, less their
/// rims.
Tensor find_holes(const Tensor& sorted) {
  constexpr int64_t many = 20;
  const auto part = [&](int64_t start) {
    return sorted.slice(0, start, start + sorted.numel() + 1 - (2 * many));
  };
  if (sorted.numel() < 2 * many) return sorted.new_empty({0, 2});
  const Tensor low = part(many - 1);
  const Tensor high = part(many);
  const Tensor width = high - low;
  const Tensor is_hole =
      (width > 0).logical_and_(low - part(0) <= width).logical_and_(part((2 * many) - 1) - high <= width);
  const Tensor rim = width.masked_select(is_hole) / 10;
  return at::stack({low.masked_select(is_hole) + rim, high.masked_select(is_hole) - rim}, 1);
}

}  // namespace

Support Support::fit(const Variable& variable, const Tensor& column) {
  Tensor sorted =
      column.to(at::kCPU, at::kDouble, /*non_blocking=*/false, /*copy=*/true, at::MemoryFormat::Contiguous);
  std::ranges::sort(std::span(sorted.data_ptr<double>(), sorted.numel()));
  Support support{
      variable,
      variable.is_category() ? at::arange(std::ssize(variable.levels), at::kDouble) : thinned(sorted),
      {},
      Warp::fit(sorted)};
  const Tensor counts = at::bincount(support.codes(sorted), {}, support.size());
  support.frequencies = (counts.to(at::kDouble) / sorted.numel()).to(column.device());
  support.values = support.values.to(column.device());
  // Adam moves a rare level's weights as fast as a common one's. A small indicator slows them, so that
  // early stopping ends training before a level with five rows has memorised them.
  if (variable.lacks_order()) support.heights = (support.frequencies * 10).clamp_max(1).to(at::kFloat);
  if (!variable.is_category()) support.holes = find_holes(sorted).to(column.device());
  return support;
}

Support Support::load(const Variable& variable, const NamedTensors& tensors, const std::string& prefix) {
  return {variable,
          tensors.at(prefix + "values"),
          tensors.at(prefix + "frequencies"),
          Warp(tensors.at(prefix + "warp").cpu()),
          saved_or_none(tensors, prefix + "heights"),
          saved_or_none(tensors, prefix + "holes")};
}

void Support::save(NamedTensors& tensors, const std::string& prefix) const {
  tensors[prefix + "values"] = values;
  tensors[prefix + "frequencies"] = frequencies;
  tensors[prefix + "warp"] = warp.parameters();
  if (heights.defined()) tensors[prefix + "heights"] = heights;
  if (holes.defined()) tensors[prefix + "holes"] = holes;
}

Tensor Support::codes(const Tensor& column) const {
  return variable.is_category() ? column.to(at::kLong)
                                : at::bucketize(column.contiguous(), midpoints(values));
}

Tensor Support::decode(const Tensor& codes) const { return look_up(values, codes); }

Tensor Support::rules_out(const Tensor& column) const {
  Tensor is_far = (warp(column) - warp(decode(codes(column)))).abs() > (has_few_values() ? 1e-9 : 1);
  if (!holes.defined() || holes.numel() == 0) return is_far;
  return is_far.logical_or_(at::bucketize(column.contiguous(), holes.flatten()).remainder_(2));
}

Tensor Support::features(const Tensor& column) const {
  // No row lies so far out, and an intervention that does must not overflow a float.
  if (!variable.lacks_order()) return warp.floats(column).clamp_(-1e4, 1e4).unsqueeze(1);
  const Tensor level = codes(column).unsqueeze(1);
  return heights.new_zeros({column.size(0), size(), column.size(1)}).scatter_(1, level, heights.take(level));
}

std::vector<Support> parent_supports(const Dag& graph, int64_t node, const std::vector<Support>& supports) {
  std::vector<Support> parents;
  for (const int64_t parent : graph.parents(node)) parents.push_back(supports[parent]);
  return parents;
}

}  // namespace icc
