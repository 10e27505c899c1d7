#include "icc/predictor/given_blanks.hpp"

#include <algorithm>

#include "icc/model/blanks.hpp"

namespace icc {
namespace {

/// A model that cannot take them either fails, in whatever way, or passes the NaN on.
bool takes_blanks(const Predictor& model, const Dataset& sample, const std::string& column) try {
  const Dataset blanked{sample.variables, sample.values.clone()};
  blanked.column(column).fill_(NAN);
  return model.predict(blanked.values).isfinite().all().item<bool>();
} catch (const std::exception&) {
  return false;
}

}  // namespace

GivenBlanks::GivenBlanks(std::shared_ptr<const Predictor> model, const Names& columns)
    : model_(std::move(model)), inputs_(model_->inputs()) {
  for (const auto& column : columns) {
    positions_.push_back(position_of(inputs_, column).value());
    inputs_.push_back(missing_name(column));
  }
}

const Predictor& GivenBlanks::unwrapped(const Predictor& predictor) {
  const auto* const wrapper = dynamic_cast<const GivenBlanks*>(&predictor);
  return *(wrapper != nullptr ? wrapper->model_.get() : &predictor);
}

Tensor GivenBlanks::is_blank(const Tensor& values) const {
  const int64_t count = std::ssize(positions_);
  Tensor flags = values.new_zeros({std::ssize(inputs_) - count, values.size(1)}, at::kBool);
  for (int64_t i = 0; i < count; ++i) flags[positions_[i]].copy_(values[i - count] > 0.5);
  return flags;
}

Tensor GivenBlanks::predict(const Tensor& values) const {
  return model_->predict(values.slice(0, 0, -std::ssize(positions_)).masked_fill(is_blank(values), NAN));
}

const Differentiable* GivenBlanks::differentiable() const {
  return model_->differentiable() != nullptr ? this : nullptr;
}

Tensor GivenBlanks::encode(const Tensor& values) const {
  const int64_t split = -std::ssize(positions_);
  return at::cat(
      {model_->differentiable()->encode(values.slice(0, 0, split)), values.slice(0, split).to(at::kFloat)});
}

Tensor GivenBlanks::owners() const {
  const Tensor own = model_->differentiable()->owners();
  return at::cat({own, at::arange(std::ssize(inputs_), own.options()).slice(0, -std::ssize(positions_))});
}

Tensor GivenBlanks::predict_encoded(const Tensor& features) const {
  const Differentiable& model = *model_->differentiable();
  return model.predict_encoded(features.slice(0, 0, -std::ssize(positions_))
                                   .masked_fill(is_blank(features).index_select(0, model.owners()), NAN));
}

Names columns_taking_blanks(const Predictor& model, const Dataset& sample, const Names& columns) {
  const at::NoGradGuard no_grad;
  Names taken;
  std::ranges::copy_if(columns, std::back_inserter(taken),
                       [&](const auto& column) { return takes_blanks(model, sample, column); });
  return taken;
}

}  // namespace icc
