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

/// In place of a model: a column of the table, or an indicator of each of its classes.
class OutcomeColumn final : public Predictor {
 public:
  OutcomeColumn(Variable variable, Outcome outcome)
      : variable_(std::move(variable)), outcome_(std::move(outcome)) {}

  [[nodiscard]] Names inputs() const override { return {variable_.name}; }
  [[nodiscard]] Tensor predict(const Tensor& values) const override;
  [[nodiscard]] bool reads_outcome() const override { return true; }

 private:
  Variable variable_;
  Outcome outcome_;
};

enum class Scale : uint8_t { probability, logit };
inline Spellings<Scale> spellings(Scale) {
  return {{Scale::probability, "probability"}, {Scale::logit, "logit"}};
}

struct OutputChoice {
  std::string class_name{};  ///< Empty for the positive class of two, or for every class of more.
  Scale scale = Scale::probability;
  std::optional<double> threshold{};  ///< For the decision, which is 1 where the output is at least this.
};

/// The output that is explained: the value, classes on the probability or the logit scale, or a decision.
class ExplainedOutput final : public Predictor, private Differentiable {
 public:
  ExplainedOutput(std::shared_ptr<const Predictor> model, Outcome outcome, const OutputChoice& choice);

  [[nodiscard]] Names inputs() const override { return model_->inputs(); }
  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    const Tensor score = select(model_->predict(values));
    return threshold_ ? (score - *threshold_).sign_().add_(1).clamp_max_(1) : score;
  }
  [[nodiscard]] const Differentiable* differentiable() const override;

  [[nodiscard]] bool reads_outcome() const override { return model_->reads_outcome(); }

  /// The same output of another model with the same outcome.
  [[nodiscard]] ExplainedOutput of(std::shared_ptr<const Predictor> model) const {
    ExplainedOutput other = *this;
    other.model_ = std::move(model);
    return other;
  }
  /// Whether it is always 0 or 1.
  [[nodiscard]] bool is_decision() const {
    return threshold_ || (reads_outcome() && outcome_.is_classifier());
  }

  /// Whether it always lies between 0 and 1.
  [[nodiscard]] bool is_probability() const { return threshold_ || (outcome_.is_classifier() && !logit_); }

  /// Such as "P(risk = bad)".
  [[nodiscard]] std::string description() const;
  /// Such as "the predicted chance that risk is bad".
  [[nodiscard]] std::string in_words() const;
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
  std::optional<double> threshold_;
};

}  // namespace icc
