#include "loaded/infer_outcome.hpp"

#include <algorithm>
#include <format>

#include "icc/core/error.hpp"
#include "icc/predictor/score.hpp"
#include "tensor/distinct.hpp"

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

}  // namespace

Outcome infer_outcome(const Predictor& model, const Dataset& data, const OutcomeHints& hints) {
  const auto* const loaded = dynamic_cast<const LoadedModel*>(&model);
  const Names own_classes = loaded != nullptr ? loaded->classes() : Names{};
  const Tensor raw = predict_rows(model, data.slice(0, 4096));
  if (!raw.isfinite().all().item<bool>())
    throw InputError("the model gives infinite or undefined outputs on the table's rows");
  const int64_t count = std::max<int64_t>(2, raw.size(0));
  const bool has_target = position_of(names_of(data.variables), hints.target).has_value();
  const Names from_target = has_target ? target_classes(data, hints.target, count) : Names{};
  const bool is_classifier = !hints.classes.empty() || !own_classes.empty() || !from_target.empty() ||
                             (has_target && data.variable(hints.target).is_category());

  Outcome outcome{.name = hints.target.empty() ? "prediction" : hints.target};
  if (hints.link) {
    outcome.link = *hints.link;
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
  if (outcome.link == Link::probability && !look_like_probabilities(raw))
    throw InputError("the model's outputs are not probabilities", "try --model-output logit");

  outcome.classes = hints.classes.empty() ? name_classes(own_classes, from_target, count) : hints.classes;
  if (std::ssize(outcome.classes) != count) {
    throw InputError(
        std::format("the model has {} classes, but --classes names {}", count, outcome.classes.size()));
  }
  if (hints.classes.empty() && outcome.classes == from_target && own_classes != from_target)
    require_one_order(data.variable(hints.target), from_target);
  Tensor frequencies = outcome.probabilities(raw).mean(1);
  if (has_target) {
    const Tensor labels = outcome.class_indices(data.variable(hints.target), data.column(hints.target));
    if ((labels < 0).sum().item<int64_t>() * 2 > labels.numel()) {
      throw InputError(std::format("the model's classes ({}) are not the values of '{}'",
                                   join(outcome.classes), hints.target),
                       "list what they stand for, in order, with --classes");
    }
    frequencies = (labels + 1).bincount({}, count + 1).slice(0, 1);
  }
  outcome.choose_positive(frequencies);
  return outcome;
}

void verify_predictions(const Predictor& model, const Outcome& outcome, const Dataset& data,
                        const std::string& column, const Tensor& rows) {
  const Tensor can_run =
      needs_filling(data.select(model.inputs())).logical_or_(data.column(column).isnan()).logical_not_();
  const Tensor tried = can_run.nonzero().squeeze(1).slice(0, 0, 10'000);
  if (tried.numel() == 0)
    throw InputError(
        std::format("'{}' cannot be checked: every row has a blank that the model does not take", column),
        "export the model with its imputer, or leave out --predictions");
  const Dataset sample = patched({data.variables, take_rows(data.values, tried)});
  const Variable& variable = sample.variable(column);
  const Tensor given = sample.column(column);
  const Tensor raw = predict_rows(model, sample);
  Tensor ours = outcome.is_classifier() ? outcome.probabilities(raw) : raw;
  if (outcome.link == Link::logit) ours = at::cat({ours, raw});
  // Room for a column saved with three decimals.
  const double tolerance =
      outcome.is_classifier() ? 1e-3 : (1e-2 * given.std() + 1e-6 * given.abs().max()).item<double>();
  Tensor differs = (ours - given).abs() > tolerance;
  const auto closest = differs.sum(1).argmin().item<int64_t>();
  differs = differs[closest];
  const Tensor labels = outcome.class_indices(variable, given);
  const bool holds_labels =
      outcome.is_classifier() && (variable.is_category() || (labels >= 0).all().item<bool>());
  if (holds_labels) differs = labels != outcome.probabilities(raw).argmax(0);

  const auto count = differs.sum().item<int64_t>();
  // Single precision moves a tree's thresholds, which shifts a few rows far, or in a forest many a little.
  const bool close =
      !holds_labels && ((ours[closest] - given).square().mean().sqrt() < 0.03 * given.std()).item<bool>();
  if (count * 200 <= sample.rows() || close) return;
  const auto row = differs.nonzero()[0].item<int64_t>();
  const std::string predicted =
      holds_labels ? outcome.classes[outcome.probabilities(raw).argmax(0)[row].item<int64_t>()]
                   : std::format("{:.6g}", ours[closest][row].item<double>());
  throw InputError(
      std::format("the model disagrees with '{}' on {} of {} rows tried; on row {} it gives {}, not {}",
                  column, with_commas(count), with_commas(sample.rows()),
                  rows[tried[row].item<int64_t>()].item<int64_t>(), predicted,
                  variable.spell(given[row].item<double>())),
      "check the order of --inputs and that the export includes the preprocessing; if the model gives "
      "logits, say --model-output logit");
}

}  // namespace icc
