#include "loaded/infer_outcome.hpp"

#include <algorithm>
#include <format>

#include "icc/core/error.hpp"
#include "icc/predictor/score.hpp"
#include "loaded/verify_predictions.hpp"

namespace icc {
namespace {

bool look_like_probabilities(const Tensor& raw) {
  if (raw.min().item<double>() < -1e-6 || raw.max().item<double>() > 1 + 1e-6) return false;
  return raw.size(0) == 1 || (raw.sum(0) - 1).abs().max().item<double>() < 1e-3;
}

/// In the order that scikit-learn numbers them: by value, or else by bytes. None if there are not `count`.
Names target_classes(const Dataset& data, const std::string& target, int64_t count) {
  const Variable& variable = data.variable(target);
  Names classes = variable.levels;
  std::ranges::sort(classes);
  const auto is_number = [](const std::string& level) { return parse_number(level).has_value(); };
  if (std::ranges::all_of(classes, is_number)) std::ranges::stable_sort(classes, {}, parse_number);
  if (!variable.is_category()) {
    const Tensor distinct = std::get<0>(at::_unique(data.column(target)));
    if (distinct.numel() != count) return {};
    for (const double value : to_vector(distinct)) classes.push_back(variable.spell(value));
  }
  return std::ssize(classes) == count ? classes : Names{};
}

/// A model that only numbers its classes may have counted them in the sorted order or in the declared one.
void require_one_order(const Variable& target, const Names& sorted) {
  if (target.kind != Kind::ordered || target.levels == sorted) return;
  throw InputError(std::format("the model does not name its classes, which could be {} or {}",
                               join(target.levels, ","), join(sorted, ",")),
                   "list them in its order with --classes");
}

/// The model's own labels, unless they are mere positions or some are missing and the target can name them.
Names name_classes(Names own, const Names& from_target, int64_t count) {
  own.resize(count);
  bool are_positions = true;
  bool agree = !from_target.empty();
  for (int64_t i = 0; i < count; ++i) {
    are_positions = are_positions && (own[i].empty() || own[i] == std::to_string(i));
    agree = agree && (own[i].empty() || lowercase(own[i]) == lowercase(from_target[i]));
  }
  if (!from_target.empty() && (are_positions || agree)) return from_target;
  for (int64_t i = 0; i < count; ++i) {
    if (!own[i].empty()) continue;
    if (!are_positions)
      throw InputError("the model does not name all its classes",
                       "list them in its order with --classes, or export it with ZipMap");
    own[i] = std::to_string(i);
  }
  return own;
}

/// One output that strays outside [0, 1], for a target with two values: a logit, or a regression's value.
Link link_of_unbounded(const Tensor& raw, const Dataset& rows, const OutcomeHints& hints,
                       const Names& classes) {
  const Tensor values = rows.column(hints.target);
  const Tensor labels = Outcome{.name = "", .classes = classes}
                            .class_indices(rows.variable(hints.target), values)
                            .to(at::kDouble);
  const auto estimates = [&](const Tensor& truth) {
    return ((raw - truth).square().mean() < 1.25 * truth.var()).item<bool>();
  };
  if (classes.empty() || (!estimates(labels) && !estimates(values))) return Link::logit;
  if (!hints.predictions.empty())
    return agree(raw.sigmoid(), rows.column(hints.predictions), true) ? Link::logit : Link::value;
  throw InputError(
      std::format(
          "the model's output runs from {} to {}, so it could be a regression's estimate of '{}' or a logit",
          significant(raw.min().item<double>()), significant(raw.max().item<double>()), hints.target),
      "for a regressor say --model-output value, and for a logit --model-output logit");
}

Tensor first_outputs(const Predictor& model, const Dataset& data) {
  Tensor raw = predict_rows(model, data.slice(0, 4096));
  if (!raw.isfinite().all().item<bool>())
    throw InputError("the model gives infinite or undefined outputs on the table's rows",
                     "if a column with levels has blanks, which the model does not take, give them a code "
                     "with --codes, as (blank)");
  return raw;
}

Tensor class_counts(const Outcome& outcome, const Dataset& data) {
  const Tensor labels = outcome.class_indices(data.variable(outcome.name), data.column(outcome.name));
  if ((labels < 0).sum().item<int64_t>() * 2 > labels.numel()) {
    throw InputError(std::format("the model's classes ({}) are not the values of '{}'", join(outcome.classes),
                                 outcome.name),
                     "list what they stand for, in order, with --classes");
  }
  return (labels + 1).bincount({}, std::ssize(outcome.classes) + 1).slice(0, 1);
}

}  // namespace

Outcome infer_outcome(const Predictor& model, const Dataset& data, const OutcomeHints& hints) {
  const auto* const loaded = dynamic_cast<const LoadedModel*>(&model);
  const Names own_classes = loaded != nullptr ? loaded->classes() : Names{};
  const Tensor raw = first_outputs(model, data);
  const int64_t count = std::max<int64_t>(2, raw.size(0));
  const bool has_target = position_of(names_of(data.variables), hints.target).has_value();
  const Names from_target = has_target ? target_classes(data, hints.target, count) : Names{};
  const bool is_classifier = !hints.classes.empty() || !own_classes.empty() || !from_target.empty() ||
                             (has_target && data.variable(hints.target).is_category());

  Outcome outcome{.name = hints.target.empty() ? "prediction" : hints.target};
  const auto own_link = loaded != nullptr ? loaded->link() : std::nullopt;
  if (hints.link || own_link) {
    outcome.link = hints.link ? *hints.link : *own_link;
  } else if (raw.size(0) == 1 && has_target && is_classifier && hints.classes.empty() &&
             !look_like_probabilities(raw)) {
    outcome.link = link_of_unbounded(raw[0], data.slice(0, raw.size(1)), hints, from_target);
  } else if (is_classifier || raw.size(0) > 1) {
    outcome.link = look_like_probabilities(raw) ? Link::probability : Link::logit;
    if (outcome.link == Link::logit && (!is_classifier || !own_classes.empty())) {
      throw InputError(std::format("the model's {} outputs are not probabilities", raw.size(0)),
                       "if they are logits, say --model-output logit");
    }
  }
  if (!outcome.is_classifier()) {
    if (raw.size(0) > 1)
      throw InputError(std::format("the model predicts {} values, and icc explains one", raw.size(0)),
                       "export a model for one of them");
    return outcome;
  }
  if (outcome.link == Link::probability && own_link != Link::probability && !look_like_probabilities(raw))
    throw InputError("the model's outputs are not probabilities", "try --model-output logit");

  outcome.classes = hints.classes.empty() ? name_classes(own_classes, from_target, count) : hints.classes;
  if (std::ssize(outcome.classes) != count) {
    throw InputError(
        std::format("the model has {} classes, but --classes names {}", count, outcome.classes.size()));
  }
  if (hints.classes.empty() && outcome.classes == from_target && own_classes != from_target)
    require_one_order(data.variable(hints.target), from_target);
  outcome.choose_positive(has_target ? class_counts(outcome, data) : outcome.probabilities(raw).mean(1));
  return outcome;
}

}  // namespace icc
