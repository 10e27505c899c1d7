#include "loaded/spellings.hpp"

#include <algorithm>
#include <format>

#include "icc/core/error.hpp"
#include "table/text_column.hpp"

namespace icc {
namespace {

constexpr std::string_view unknown_level = "\x01";

bool stands_for_blank(const std::string& level, const Binding& binding) {
  return level.empty() || (binding.markers_are_blank && (is_missing_marker(level) || level == "None"));
}

Variables with_padding(Variables variables) {
  for (auto& variable : variables) {
    if (!variable.written_levels.empty()) variable.levels = variable.written_levels;
  }
  return variables;
}

class Trial {
 public:
  Trial(Dataset sample, SpeltPrediction predict) : sample_(std::move(sample)), predict_(std::move(predict)) {}

  /// Undefined if the model fails.
  [[nodiscard]] Tensor attempt(const Variables& spellings, const Tensor& values) const try {
    return predict_(spellings, values);
  } catch (const InputError&) {
    return {};
  }

  /// How many rows the model tells from the same with `unknown` spellings, or -1 if it fails.
  [[nodiscard]] int64_t recognised(const Variables& spellings, const Variables& unknown,
                                   const Tensor& values) const {
    const Tensor scores = attempt(spellings, values);
    if (!scores.defined()) return -1;
    const Tensor ignorant = attempt(unknown, values);
    return ignorant.defined() ? (scores != ignorant).any(0).sum().item<int64_t>() : values.size(1);
  }

  /// Those of the first rows that the model takes.
  [[nodiscard]] Tensor taken_rows(const Variables& spellings) const {
    if (attempt(spellings, sample_.values).defined()) return sample_.values;
    std::vector<Tensor> rows{sample_.slice(0, 0).values};
    for (const Tensor& row : sample_.slice(0, 200).values.split(1, 1)) {
      if (attempt(spellings, row).defined()) rows.push_back(row);
    }
    return at::cat(rows, 1);
  }

  /// A model fitted on "a, b" knows the level " b".
  [[nodiscard]] bool knows_padding() const {
    const Variables& trimmed = sample_.variables;
    const Variables padded = with_padding(trimmed);
    if (padded == trimmed) return false;
    Variables unknown = trimmed;
    for (size_t i = 0; i < trimmed.size(); ++i) {
      if (padded[i] != trimmed[i]) std::ranges::fill(unknown[i].levels, unknown_level);
    }
    const auto known = [&](const Variables& spellings) {
      const Tensor rows = taken_rows(spellings);
      return rows.size(1) == 0 ? -1 : recognised(spellings, unknown, rows);
    };
    return known(padded) > known(trimmed);
  }

  /// What the model calls the level, if that is not what the table calls it.
  [[nodiscard]] std::optional<std::string> other_name(Variables spellings, int64_t input, int64_t level,
                                                      const Tensor& rows) const {
    const Tensor values = with_level(rows, input, level);
    Variables unknown = spellings;
    unknown[input].levels[level] = unknown_level;
    if (recognised(spellings, unknown, values) > 0) return std::nullopt;
    for (const char* const name : {"nan", "", "None", "<NA>"}) {
      spellings[input].levels[level] = name;
      if (recognised(spellings, unknown, values) > 0) return name;
    }
    return std::nullopt;
  }

  static Tensor with_level(const Tensor& rows, int64_t input, int64_t level) {
    Tensor values = rows.clone();
    values[input].fill_(level);
    return values;
  }

 private:
  Dataset sample_;
  SpeltPrediction predict_;
};

std::string key_of(const Variable& variable, int64_t level) {
  return variable.name + "=" + variable.levels[level];
}

/// Calls `visit(input, level)` for each level that is sent as text.
void for_each_level(const Variables& variables, const std::vector<bool>& is_text, const auto& visit) {
  for (int64_t input = 0; input < std::ssize(variables); ++input) {
    for (int64_t level = 0; is_text[input] && level < std::ssize(variables[input].levels); ++level)
      visit(input, level);
  }
}

}  // namespace

Variables settle_spellings(const Dataset& sample, const std::vector<bool>& is_text, Binding& binding,
                           const SpeltPrediction& predict) {
  const Trial trial(sample, predict);
  const Variables& variables = sample.variables;
  if (!binding.padded_levels) binding.padded_levels = trial.knows_padding();
  Variables spellings = binding.padded_levels.value() ? with_padding(variables) : variables;

  const bool is_new = !binding.blank_spellings;
  auto& names = is_new ? binding.blank_spellings.emplace() : binding.blank_spellings.value();
  const Tensor rows = is_new && std::ranges::count(is_text, true) > 0 ? trial.taken_rows(spellings)
                                                                      : sample.slice(0, 0).values;
  for_each_level(variables, is_text, [&](int64_t input, int64_t level) {
    const Variable& variable = variables[input];
    if (rows.size(1) > 0 && stands_for_blank(variable.levels[level], binding)) {
      if (const auto name = trial.other_name(spellings, input, level, rows))
        names[key_of(variable, level)] = *name;
    }
    if (const auto name = names.find(key_of(variable, level)); name != names.end())
      spellings[input].levels[level] = name->second;
    if (rows.size(1) > 0 &&
        !trial.attempt(spellings, Trial::with_level(rows.slice(1, 0, 1), input, level)).defined()) {
      throw InputError(
          std::format("the model does not know the level '{}' of '{}'",
                      variable.levels[level].empty() ? blank_level : variable.levels[level], variable.name),
          "spell it as in training, or remove its rows");
    }
  });
  return spellings;
}

}  // namespace icc
