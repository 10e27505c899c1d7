#pragma once

#include <memory>

#include "icc/model/dataset.hpp"
#include "icc/model/predictor.hpp"

namespace icc {

/// A model that takes NaN in some inputs, as a predictor of true values and indicators. Its inputs are the
/// model's, then missing(x) for each such x.
class GivenBlanks final : public Predictor, private Differentiable {
 public:
  GivenBlanks(std::shared_ptr<const Predictor> model, const Names& columns);

  /// The model itself if there are no such columns.
  static std::shared_ptr<const Predictor> around(std::shared_ptr<const Predictor> model,
                                                 const Names& columns) {
    return columns.empty() ? model : std::make_shared<GivenBlanks>(std::move(model), columns);
  }
  /// The model inside `predictor` if it is one of these, and otherwise itself.
  static const Predictor& unwrapped(const Predictor& predictor);

  [[nodiscard]] Names inputs() const override { return inputs_; }
  [[nodiscard]] Tensor predict(const Tensor& values) const override;
  /// Being blank is a jump, so an indicator has no slope.
  [[nodiscard]] const Differentiable* differentiable() const override;

 private:
  [[nodiscard]] Tensor encode(const Tensor& values) const override;
  [[nodiscard]] Tensor owners() const override;
  [[nodiscard]] Tensor predict_encoded(const Tensor& features) const override;
  /// [the model's inputs, rows], from the indicators that end `values`.
  [[nodiscard]] Tensor is_blank(const Tensor& values) const;

  std::shared_ptr<const Predictor> model_;
  Names inputs_;
  std::vector<int64_t> positions_;  // Of the columns, among the model's inputs.
};

/// Those of `columns` in which `model` takes NaN, by trial on `sample`: its inputs, with no blanks.
Names columns_taking_blanks(const Predictor& model, const Dataset& sample, const Names& columns);

}  // namespace icc
