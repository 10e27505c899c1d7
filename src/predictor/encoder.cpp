#include "icc/predictor/encoder.hpp"

#include <algorithm>
#include <utility>

#include "icc/model/blanks.hpp"

namespace icc {

namespace {

Tensor within(const Tensor& bounds, const Tensor& values) {
  return bounds.defined() ? values.clamp(bounds[0], bounds[1]) : values;
}

}  // namespace

Encoder Encoder::fit(const Dataset& inputs, Scaling scaling, const Tensor& bounds) {
  const Tensor values = within(bounds, patched(inputs).values);
  Tensor offset = values.new_zeros({values.size(0)});
  Tensor unit = at::ones_like(offset);
  if (scaling == Scaling::standard) std::tie(unit, offset) = at::std_mean(values, at::IntArrayRef{1});
  if (scaling == Scaling::min_max) {
    offset = values.amin(1);
    unit = values.amax(1) - offset;
  }
  const Tensor varies = values.amax(1) > values.amin(1);
  for (int64_t i = 0; i < values.size(0); ++i) {
    if (!inputs.variables[i].is_indicator()) continue;
    offset[i].fill_(0);
    unit[i].fill_(1);
  }
  return {inputs.variables, at::stack({offset, unit.where(varies, 1)}).unsqueeze(2), bounds};
}

Encoder::Encoder(Variables variables, Tensor affine, Tensor bounds)
    : variables_(std::move(variables)), affine_(std::move(affine)), bounds_(std::move(bounds)) {
  std::vector<int64_t> owners;
  std::vector<int64_t> first_features;
  std::vector<int64_t> is_indicator;
  for (const auto& variable : variables_) {
    first_features.push_back(std::ssize(owners));
    owners.insert(owners.end(), variable.lacks_order() ? variable.levels.size() : 1,
                  std::ssize(is_indicator));
    is_indicator.push_back(variable.lacks_order() ? 1 : 0);
  }
  std::vector<int64_t> hidden;
  std::vector<int64_t> hiders;
  for (int64_t i = 0; i < std::ssize(variables_); ++i) {
    if (!variables_[i].is_indicator()) continue;
    if (const auto column = position_of(names_of(variables_), variables_[i].blanks_of)) {
      hidden.push_back(*column);
      hiders.push_back(i);
    }
  }
  hidden_ = index_tensor(hidden, affine_.device());
  hiders_ = index_tensor(hiders, affine_.device());
  owners_ = index_tensor(owners, affine_.device());
  first_features_ = index_tensor(first_features, affine_.device()).unsqueeze(1);
  is_indicator_ = index_tensor(is_indicator, affine_.device()).unsqueeze(1).to(at::kFloat);
}

Tensor Encoder::scaled(const Tensor& values) const {
  Tensor all = (within(bounds_, values) - affine_[0]).div_(affine_[1]).to(at::kFloat);
  if (hidden_.numel() > 0)
    all.index_copy_(0, hidden_, all.index_select(0, hidden_).mul_(1 - all.index_select(0, hiders_)));
  return all;
}

Tensor Encoder::encode(const Tensor& values) const {
  Tensor heights = scaled(values);
  if (features() == values.size(0)) return heights;
  const Tensor positions = (values * is_indicator_).to(at::kLong).add_(first_features_);
  return heights.new_zeros({features(), values.size(1)})
      .scatter_(0, positions, heights.lerp_(is_indicator_, is_indicator_));
}

Features Encoder::compact(const Tensor& values) const {
  const auto is_wide = [](const Variable& it) {
    return it.lacks_order() && std::ssize(it.levels) > Features::most_indicators;
  };
  if (std::ranges::none_of(variables_, is_wide)) return {encode(values).unsqueeze(0)};
  const Tensor heights = scaled(values).unsqueeze(0);
  Features all;
  std::vector<Tensor> parts{heights.slice(1, 0, 0)};
  for (int64_t i = -1, start = 0; const Variable& variable : variables_) {
    const int64_t count = variable.lacks_order() ? std::ssize(variable.levels) : 1;
    const Tensor own = heights.narrow(1, ++i, 1);
    if (count == 1) {
      parts.push_back(own);
    } else if (const Tensor codes = values[i].to(at::kLong).view_as(own); is_wide(variable)) {
      all.coded.push_back({start, count, codes, at::ones_like(own)});
    } else {
      parts.push_back(own.new_zeros({1, count, own.size(2)}).scatter_(1, codes, 1));
    }
    start += count;
  }
  all.plain = at::cat(parts, 1);
  return all;
}

Encoder Encoder::first(int64_t count) const {
  return {{variables_.begin(), variables_.begin() + count},
          affine_.slice(1, 0, count),
          bounds_.defined() ? bounds_.slice(1, 0, count) : Tensor()};
}

Tensor Encoder::sum_by_variable(const Tensor& by_feature) const {
  if (features() == std::ssize(variables_)) return by_feature;
  return at::one_hot(owners_, std::ssize(variables_)).t().to(by_feature.dtype()).matmul(by_feature);
}

}  // namespace icc
