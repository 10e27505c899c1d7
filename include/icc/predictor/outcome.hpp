#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "icc/core/spelling.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/predictor.hpp"

namespace icc {

enum class Link : uint8_t { value, probability, logit };
inline Spellings<Link> spellings(Link) {
  return {{Link::value, "value"}, {Link::probability, "probability"}, {Link::logit, "logit"}};
}

/// What a model's raw outputs mean. A classifier has one for each class, or one for the second of two.
struct Outcome {
  std::string name;
  Link link = Link::value;
  Names classes{};
  int64_t positive = 0;  ///< With two classes, the one to explain.

  /// A regression, unless the target is a category or has two values. It takes logits for a classifier.
  static Outcome of_target(const Variable& target, const Tensor& with_blanks);
  /// Picks yes, true or 1, or else the rarer class by `frequencies`.
  void choose_positive(const Tensor& frequencies);

  [[nodiscard]] bool is_classifier() const { return link != Link::value; }
  /// [classes, rows]
  [[nodiscard]] Tensor probabilities(const Tensor& raw) const;
  [[nodiscard]] Tensor log_probabilities(const Tensor& raw) const;
  /// Each target value's position in `classes`, or -1.
  [[nodiscard]] Tensor class_indices(const Variable& target, const Tensor& values) const;
};

enum class Scale : uint8_t { probability, logit };
inline Spellings<Scale> spellings(Scale) {
  return {{Scale::probability, "probability"}, {Scale::logit, "logit"}};
}

struct OutputChoice {
  std::string class_name{};  ///< Empty for the positive class of two, or for every class of more.
  Scale scale = Scale::probability;
};

/// The output that is explained: the value, or classes on the probability or the logit scale.
class ExplainedOutput final : public Predictor, private Differentiable {
 public:
  ExplainedOutput(std::shared_ptr<const Predictor> model, Outcome outcome, const OutputChoice& choice);

  [[nodiscard]] Names inputs() const override { return model_->inputs(); }
  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    return select(model_->predict(values));
  }
  [[nodiscard]] const Differentiable* differentiable() const override;

  /// Such as "P(risk = bad)".
  [[nodiscard]] std::string description() const;
  /// The class of each output; none for a regression.
  [[nodiscard]] Names classes() const;

 private:
  [[nodiscard]] Tensor select(const Tensor& raw) const;
  [[nodiscard]] Tensor encode(const Tensor& values) const override {
    return model_->differentiable()->encode(values);
  }
  [[nodiscard]] Tensor owners() const override { return model_->differentiable()->owners(); }
  [[nodiscard]] Tensor predict_encoded(const Tensor& features) const override {
    return select(model_->differentiable()->predict_encoded(features));
  }

  std::shared_ptr<const Predictor> model_;
  Outcome outcome_;
  std::optional<int64_t> class_;
  bool logit_;
};

}  // namespace icc
