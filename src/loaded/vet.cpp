#include "loaded/vet.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"

namespace icc {
namespace {

/// Whether it tells some row from the same with each of a few other values in the `input`.
bool responds(const Predictor& model, const Tensor& values, int64_t input, const Tensor& column,
              int64_t levels) {
  const Tensor turns = at::arange(column.numel(), column.options()).remainder_(std::max<int64_t>(levels, 1));
  const Tensor others = levels > 0 ? at::stack({column, turns, turns.flip(0)})
                                   : at::stack({column, column.min().expand_as(column),
                                                column.max().expand_as(column), column.flip(0)});
  const Tensor variants = values.repeat({1, others.size(0)});
  variants[input].copy_(others.flatten());
  const Tensor outputs = model.predict(variants).unflatten(1, others.sizes());
  return ((outputs - outputs.slice(1, 0, 1)).abs().max() > 1e-6 * outputs.abs().max()).item<bool>();
}

}  // namespace

void require_row_by_row(const Predictor& model, const Dataset& sample) {
  const at::NoGradGuard no_grad;
  const Tensor outputs = model.predict(sample.values);
  if (!at::allclose(outputs, model.predict(sample.values), 1e-5, 1e-6, /*equal_nan=*/true))
    throw InputError("the model gives different outputs for the same rows",
                     "take out its randomness: in PyTorch, call model.eval() first");
  // Rows that are alike have other statistics than the whole. Quantised models follow those a little.
  const Tensor highest = outputs[0].argsort(/*stable=*/true, 0, /*descending=*/true).slice(0, 0, 16);
  const Tensor shifts =
      model.predict(sample.values.index_select(1, highest)) - outputs.index_select(1, highest);
  if ((shifts.abs().mean() > (0.03 * outputs.std(1).max()) + (1e-5 * outputs.abs().max())).item<bool>()) {
    throw InputError("the model's output for a row changes with the other rows that it is given",
                     "fix any statistics that it takes of its batch: in PyTorch, call model.eval() first");
  }
}

Names idle_inputs(const Predictor& model, const Dataset& sample, bool is_confirmed) {
  const at::NoGradGuard no_grad;
  Names idle;
  for (int64_t i = 0; i < sample.values.size(0); ++i) {
    const Variable& variable = sample.variables[i];
    const Tensor column = sample.values[i];
    const int64_t levels = std::ssize(variable.levels);
    // A hundred rows settle it for most inputs.
    if (responds(model, sample.values.slice(1, 0, 100), i, column.slice(0, 0, 100), levels) ||
        responds(model, sample.values, i, column, levels)) {
      std::erase(idle, variable.blanks_of);
      continue;
    }
    if (variable.is_indicator() || column.min().equal(column.max())) continue;
    if (const auto ranked = as_ranks(variable, column);
        ranked && !is_confirmed && responds(model, sample.values, i, ranked->coding(column), 0)) {
      throw InputError(
          std::format("the model ignores the values of '{}', but not the codes 0, 1, ... in their place",
                      variable.name),
          std::format("if it was fitted on such codes, say {}; if not, confirm it with --predictions",
                      ranked->option));
    }
    idle.push_back(variable.name);
  }
  return idle;
}

std::optional<Ranked> as_ranks(const Variable& variable, const Tensor& column) {
  constexpr int64_t few = 60;
  if (variable.kind != Kind::number) return std::nullopt;
  const Tensor values = std::get<0>(at::_unique(seen(column), /*sorted=*/true));
  if (values.numel() > few || !values.equal(values.round()) ||
      values.equal(at::arange(values.numel(), values.options())))
    return std::nullopt;
  Variable spelt{variable.name};
  for (const double value : to_vector(values)) spelt.levels.push_back(exactly(value));
  return Ranked{Coding::by_place(variable, spelt.levels, Coding::Unknown::is_blank), codes_option(spelt)};
}

}  // namespace icc
