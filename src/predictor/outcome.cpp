#include "icc/predictor/outcome.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"

namespace icc {
namespace {

/// A forest gives probabilities of exactly 0 and 1, whose logits are infinite.
constexpr double least_probability = 1e-6;

}  // namespace

Outcome Outcome::of_target(const Variable& target, const Tensor& with_blanks) {
  const Tensor values = seen(with_blanks);
  Outcome outcome{.name = target.name, .link = Link::logit, .classes = target.levels};
  if (!target.is_category()) {
    const auto [low, high] = values.aminmax();
    if (!(values == low).logical_or(values == high).all().item<bool>()) return {.name = target.name};
    outcome.classes = {target.spell(low.item<double>()), target.spell(high.item<double>())};
  }
  outcome.choose_positive(outcome.class_indices(target, values).bincount({}, 2));
  return outcome;
}

void Outcome::choose_positive(const Tensor& frequencies) {
  if (classes.size() != 2) return;
  const auto affirms = [](const std::string& label) {
    return as_boolean(label) == true || parse_number(label) == 1;
  };
  const auto found = std::ranges::find_if(classes, affirms);
  positive =
      found != classes.end() ? found - classes.begin() : (frequencies[1] <= frequencies[0]).item<int64_t>();
}

Tensor Outcome::probabilities(const Tensor& raw) const {
  if (link == Link::logit) return log_probabilities(raw).exp();
  return raw.size(0) == 1 ? at::cat({1 - raw, raw}) : raw;
}

Tensor Outcome::log_probabilities(const Tensor& raw) const {
  if (link == Link::probability) return probabilities(raw).clamp_min(least_probability).log();
  return (raw.size(0) == 1 ? at::cat({at::zeros_like(raw), raw}) : raw).log_softmax(0);
}

Tensor Outcome::class_indices(const Variable& target, const Tensor& values) const {
  Tensor indices = at::full_like(values, -1, at::kLong);
  for (int64_t index = 0; index < std::ssize(classes); ++index) {
    const std::optional<double> value =
        target.is_category() ? std::optional<double>(position_in_any_case(target.levels, classes[index]))
                             : parse_number(classes[index]);
    if (value) indices.masked_fill_(values == *value, index);
  }
  return indices;
}

Tensor OutcomeColumn::predict(const Tensor& values) const {
  if (!outcome_.is_classifier()) return values.clone();
  const Tensor classes = at::arange(std::ssize(outcome_.classes), values.options()).unsqueeze(1);
  return (outcome_.class_indices(variable_, values) == classes).to(at::kDouble);
}

ExplainedOutput::ExplainedOutput(std::shared_ptr<const Predictor> model, Outcome outcome,
                                 const OutputChoice& choice)
    : model_(std::move(model)),
      outcome_(std::move(outcome)),
      logit_(choice.scale == Scale::logit),
      threshold_(choice.threshold) {
  if (!outcome_.is_classifier() && (logit_ || !choice.class_name.empty())) {
    throw InputError(
        std::format("'{}' is predicted as a number, so it has no classes and no logit scale", outcome_.name));
  }
  if (!choice.class_name.empty()) {
    class_ = static_cast<int64_t>(
        Variable{outcome_.name, Kind::unordered, outcome_.classes}.parse(choice.class_name));
  } else if (outcome_.classes.size() == 2) {
    class_ = outcome_.positive;
  }
  if (outcome_.is_classifier() && reads_outcome() && (logit_ || threshold_)) {
    throw InvalidOption(logit_ ? "scale" : "threshold",
                        std::format("needs a score, and the outcome '{}' holds classes", outcome_.name),
                        "leave it out");
  }
  if (!threshold_ || !outcome_.is_classifier()) return;
  if (!class_)
    throw InvalidOption("threshold", "is for one class's score",
                        "name one with --class: " + join(outcome_.classes));
  if (!logit_ && (*threshold_ <= 0 || *threshold_ > 1))
    throw InvalidOption("threshold", "is on a probability, so it must be above 0 and at most 1");
}

const Differentiable* ExplainedOutput::differentiable() const {
  return model_->differentiable() != nullptr && !threshold_ ? this : nullptr;
}

Tensor ExplainedOutput::select(const Tensor& raw) const {
  if (!outcome_.is_classifier()) return raw;
  const auto chosen = [&](const Tensor& by_class) {
    return class_ ? by_class.narrow(0, *class_, 1) : by_class;
  };
  if (!logit_) return chosen(outcome_.probabilities(raw));
  // log p - log(1 - p), with 1 - p summed from the other classes so that it never rounds to 0.
  const Tensor logs = outcome_.log_probabilities(raw);
  const Tensor without_own = chosen(at::eye(logs.size(0), logs.options()) * -1e30).unsqueeze(2);
  return chosen(logs) - (logs + without_own).logsumexp(1);
}

std::string ExplainedOutput::description() const {
  const std::string cut = threshold_ ? " ≥ " + exactly(*threshold_) : "";
  if (!outcome_.is_classifier()) {
    if (reads_outcome()) return outcome_.name + cut;
    return (outcome_.name == "prediction" ? "the prediction" : "predicted " + outcome_.name) + cut;
  }
  const std::string event =
      std::format("{} = {}", outcome_.name, class_ ? outcome_.classes[*class_] : "each class");
  return reads_outcome() ? event : std::format("{}P({}){}", logit_ ? "logit " : "", event, cut);
}

std::string ExplainedOutput::in_words() const {
  std::string words = outcome_.name == "prediction" ? "the prediction" : "the predicted " + outcome_.name;
  if (reads_outcome()) words = outcome_.name;
  if (class_) {
    const std::string event = std::format("{} is {}", outcome_.name, outcome_.classes[*class_]);
    words = reads_outcome() ? "whether " + event
                            : std::format("the predicted {} that {}", logit_ ? "log odds" : "chance", event);
  }
  return threshold_ ? std::format("whether {} is at least {}", words, exactly(*threshold_)) : words;
}

Names ExplainedOutput::classes() const {
  return class_ ? Names{outcome_.classes[*class_]} : outcome_.classes;
}

}  // namespace icc
