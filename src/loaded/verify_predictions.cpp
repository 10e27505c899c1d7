#include "loaded/verify_predictions.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "icc/core/error.hpp"
#include "icc/predictor/given_blanks.hpp"
#include "icc/predictor/score.hpp"
#include "loaded/loaded_model.hpp"
#include "loaded/vet.hpp"
#include "table/text_column.hpp"
#include "tensor/distinct.hpp"

namespace icc {
namespace {

constexpr int64_t rows_per_guess = 300;

/// With room for a column saved with three decimals.
Tensor differences(const Tensor& ours, const Tensor& given, bool are_probabilities) {
  const double tolerance =
      are_probabilities ? 1e-3 : (1e-2 * given.std() + 1e-6 * given.abs().max()).item<double>();
  return ~((ours - given).abs() <= tolerance);
}

bool are_few(const Tensor& differs) { return differs.sum().item<int64_t>() * 200 <= differs.numel(); }

/// Every order of up to five, and otherwise the reverse and each swap of two among the first twenty.
std::vector<std::vector<int64_t>> likely_orders(int64_t count) {
  std::vector<int64_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::vector<int64_t>> orders{{order.rbegin(), order.rend()}};
  while (count <= 5 && std::ranges::next_permutation(order).found) orders.push_back(order);
  for (int64_t second = 1; count > 5 && second < std::min<int64_t>(count, 20); ++second) {
    for (int64_t first = 0; first < second; ++first) {
      orders.push_back(order);
      std::swap(orders.back()[first], orders.back()[second]);
    }
  }
  return orders;
}

}  // namespace

bool agree(const Tensor& ours, const Tensor& given, bool are_probabilities) {
  // Single precision moves a tree's thresholds, which shifts a few rows far, or in a forest many a little.
  return are_few(differences(ours, given, are_probabilities)) ||
         ((ours - given).square().mean().sqrt() < 0.03 * given.std()).item<bool>();
}

PredictionCheck::PredictionCheck(const Predictor& model, const Dataset& data, const std::string& column,
                                 const Tensor& numbers)
    : model_(&model), whole_(select_with_indicators(data, model.inputs())), column_(data.variable(column)) {
  const Tensor can_run = needs_filling(whole_).logical_or_(data.column(column).isnan()).logical_not_();
  const Tensor tried = can_run.nonzero().squeeze(1).slice(0, 0, 10'000);
  if (tried.numel() < 2) {
    throw InputError(
        std::format("'{}' cannot be checked: the rows have blanks that the model does not take", column),
        "give the model with its imputer, or leave out --predictions");
  }
  inputs_ = {whole_.variables, take_rows(whole_.values, tried)};
  given_ = data.column(column).take(tried);
  numbers_ = numbers.take(tried.cpu());
}

bool PredictionCheck::holds_labels(const Outcome& outcome) const {
  return outcome.is_classifier() &&
         (column_.is_category() || (outcome.class_indices(column_, given_) >= 0).all().item<bool>());
}

std::optional<Outcome> PredictionCheck::confirm(const Outcome& outcome) const {
  return confirm(outcome, predict_rows(*model_, patched(inputs_)), given_);
}

std::optional<Outcome> PredictionCheck::confirm(Outcome outcome, const Tensor& raw,
                                                const Tensor& given) const {
  if (!outcome.is_classifier()) return agree(raw[0], given, false) ? std::optional(outcome) : std::nullopt;
  const Tensor probabilities = outcome.probabilities(raw);
  if (holds_labels(outcome))
    return are_few(outcome.class_indices(column_, given) != probabilities.argmax(0)) ? std::optional(outcome)
                                                                                     : std::nullopt;
  for (int64_t index = 0; index < probabilities.size(0); ++index) {
    const int64_t own =
        index + raw.size(0) - probabilities.size(0);  // One output stands for the second class.
    if (!agree(probabilities[index], given, true) &&
        (outcome.link != Link::logit || own < 0 || !agree(raw[own], given, false)))
      continue;
    if (probabilities.size(0) == 2) outcome.positive = index;
    return outcome;
  }
  return std::nullopt;
}

bool PredictionCheck::would_agree(const Outcome& outcome, const Tensor& inputs) const try {
  const at::NoGradGuard no_grad;
  return confirm(outcome, GivenBlanks::unwrapped(*model_).predict(inputs), given_.slice(0, 0, inputs.size(1)))
      .has_value();
} catch (const InputError&) {
  return false;
}

std::optional<std::string> PredictionCheck::other_scale(const Outcome& outcome, const Tensor& raw) const {
  if (outcome.link != Link::logit &&
      confirm({outcome.name, Link::logit, Names(std::max<int64_t>(2, raw.size(0)), "?")}, raw, given_))
    return "the model gives logits: say --model-output logit";
  if (outcome.link == Link::probability && agree(raw[-1].logit(1e-12), given_, false))
    return "the column holds the logits of the model's probabilities: save the probabilities there, and use "
           "--scale logit later";
  if (agree(raw[0].exp(), given_, false) || agree(raw[0].expm1(), given_, false))
    return "the model predicts the column's logarithm: give icc the model with its last step, or save its "
           "own outputs there";
  if ((at::stack({raw[0], given_}).corrcoef()[0][1].abs() > 0.9999).item<bool>())
    return "the column is the model's output in other units: give icc the model with its last step, or save "
           "its own outputs there";
  return std::nullopt;
}

std::optional<std::string> PredictionCheck::other_blanks(const Tensor& differs) const {
  Names columns;
  Tensor unexplained = differs;
  for (int64_t i = 0; const Variable& variable : inputs_.variables) {
    const Tensor values = inputs_.values[i++];
    Tensor is_blank = values.isnan();
    for (int64_t level = 0; level < std::ssize(variable.levels); ++level) {
      if (is_blank_among_numbers(variable.levels[level])) is_blank.logical_or_(values == level);
    }
    if (is_blank.logical_and(differs).sum().item<int64_t>() * 2 <= is_blank.sum().item<int64_t>()) continue;
    columns.push_back(variable.name);
    unexplained = unexplained.logical_and(~is_blank);
  }
  if (columns.empty() || !are_few(unexplained)) return std::nullopt;
  return std::format(
      "it differs just where {} is blank: give icc the model with the step that fills in blanks; or, if it "
      "takes a code for a blank, keep that in the table and out of --missing-values, or give it in --codes "
      "as (blank):-1",
      join(columns, " or "));
}

std::optional<std::string> PredictionCheck::other_codes(const Outcome& outcome) const {
  const Dataset sent = inputs_.slice(0, rows_per_guess).select(GivenBlanks::unwrapped(*model_).inputs());
  const Tensor all = sent.values.clone();
  Names options;
  for (int64_t i = 0; i < all.size(0); ++i) {
    const auto ranked = as_ranks(sent.variables[i], whole_.values[i]);
    if (!ranked) continue;
    const Tensor one = sent.values.clone();
    for (const Tensor& values : {one, all}) values[i].copy_(ranked->coding(sent.values[i]));
    options.push_back(ranked->option);
    if (would_agree(outcome, one)) return "the model takes a column as codes: say " + options.back();
  }
  if (options.empty() || !would_agree(outcome, all)) return std::nullopt;
  return "the model takes columns as codes: say " + join(options, " ");
}

std::optional<std::string> PredictionCheck::other_order(const Outcome& outcome) const {
  const Dataset sent = inputs_.slice(0, rows_per_guess).select(GivenBlanks::unwrapped(*model_).inputs());
  for (const auto& order : likely_orders(sent.values.size(0))) {
    Names names;
    bool keeps_levels = true;  // The model is bound to each category where it stands.
    for (const int64_t i : order) {
      keeps_levels = keeps_levels && (i == std::ssize(names) || !sent.variables[i].is_category());
      names.push_back(sent.variables[i].name);
    }
    if (keeps_levels && would_agree(outcome, sent.select(names).values))
      return std::format("the model takes its columns in another order: say --inputs '{}'", join(names, ","));
  }
  return std::nullopt;
}

void PredictionCheck::refuse(const Outcome& outcome, bool is_named) const {
  const Tensor raw = predict_rows(*model_, patched(inputs_));
  Tensor ours = outcome.is_classifier() ? outcome.probabilities(raw) : raw;
  Tensor differs = differences(ours, given_, outcome.is_classifier());
  if (holds_labels(outcome)) {
    ours = ours.argmax(0, /*keepdim=*/true);
    differs = ours != outcome.class_indices(column_, given_);
  }
  const auto closest = (ours - given_).abs().nan_to_num().sum(1).argmin().item<int64_t>();
  differs = differs[closest];

  auto cause = other_scale(outcome, raw);
  if (!cause) cause = other_codes(outcome);
  if (!cause && !is_named) cause = other_order(outcome);
  if (!cause) cause = other_blanks(differs);
  const auto row = differs.to(at::kLong).argmax().item<int64_t>();
  const auto predicted = ours[closest][row].item<double>();
  throw InputError(
      std::format("the model disagrees with '{}' on {} of {} rows tried; on row {} it gives {}, not {}",
                  column_.name, with_commas(differs.sum().item<int64_t>()), with_commas(given_.numel()),
                  numbers_[row].item<int64_t>(),
                  holds_labels(outcome) ? outcome.classes[std::lround(predicted)] : briefly(predicted),
                  column_.spell(given_[row].item<double>())),
      cause.value_or(
          "check that the column is from this very model and these rows, that the model includes its "
          "preprocessing, and the order of any --inputs or --codes"));
}

}  // namespace icc
