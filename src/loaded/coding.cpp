#include "loaded/coding.hpp"

#include <algorithm>
#include <format>

#include "icc/core/error.hpp"
#include "io/unicode.hpp"
#include "table/text_column.hpp"

namespace icc {
namespace {

std::optional<double> number_of(std::string_view level) {
  const auto truth = as_boolean(level);
  return truth ? std::optional<double>(*truth) : parse_number(level);
}

/// pandas and scikit-learn differ only in what they make of a blank.
std::string sorted_codes_advice(const Variable& variable) {
  if (std::ranges::none_of(variable.levels, is_missing_marker))
    return "as with pandas and scikit-learn, say " + codes_option(variable);
  Variable numbered{variable.name};
  for (int64_t code = 0; const auto& level : variable.levels)
    numbered.levels.push_back(
        std::format("{}:{}", level.empty() ? blank_level : level, is_missing_marker(level) ? -1 : code++));
  return std::format(
      "say {} where a blank is -1, as with pandas, or {} where it stays blank, as with scikit-learn",
      codes_option(numbered), codes_option(variable));
}

/// In text, such spellings are one level.
void refuse_twins(const Variable& variable, const Names& levels) {
  for (const auto& written : variable.written_levels) {
    for (const auto& other : levels) {
      if (other == written || level_key(trim(other)) != level_key(trim(written)) ||
          !position_of(levels, written) || position_of(variable.written_levels, other))
        continue;
      throw InputError(std::format("the model tells '{}' from '{}' in '{}', and icc reads them as one level",
                                   written, other, variable.name),
                       "save the table as Parquet, with that column as a category");
    }
  }
}

}  // namespace

Coding Coding::usual(const Variable& variable) {
  if (variable.kind == Kind::date || variable.unit == "%") {
    throw InputError(std::format("the model takes '{}' as a number, but the column holds {}", variable.name,
                                 variable.unit == "%" ? "percentages, and 5% could be 5 or 0.05" : "dates"),
                     "save the column as the numbers that the model was fitted on");
  }
  Coding coding;
  if (!variable.is_category()) return coding;
  std::vector<double> numbers;
  for (const auto& level : variable.levels) {
    if (number_of(level) || is_missing_marker(level)) numbers.push_back(number_of(level).value_or(NAN));
  }
  if (numbers.size() < variable.levels.size() && variable.kind != Kind::ordered) {
    throw InputError(
        std::format("the model takes '{}' as a number, but the column holds text", variable.name),
        "give the model with its encoder, or list the levels that it codes as 0, 1, ...; if that is their "
        "sorted order, " +
            sorted_codes_advice(variable));
  }
  coding.numbers_ = numbers.size() == variable.levels.size()
                        ? at::tensor(numbers, at::kDouble)
                        : at::arange(std::ssize(variable.levels), at::kDouble);
  return coding;
}

Coding Coding::by_place(const Variable& variable, const Names& levels, Unknown unknown) {
  Coding coding;
  std::vector<double> numbers;
  if (!variable.is_category()) {
    for (const auto& level : levels) numbers.push_back(number_of(level).value_or(HUGE_VAL));
    std::tie(coding.keys_, coding.numbers_) = at::tensor(numbers, at::kDouble).sort();
    coding.numbers_ = coding.numbers_.to(at::kDouble);
    return coding;
  }
  refuse_twins(variable, levels);
  for (size_t i = 0; const auto& level : variable.levels) {
    auto place = position_of(levels, variable.written_levels.at(i++));
    if (!place) place = place_of(level, levels);
    if (!place && unknown == Unknown::is_refused && !is_blank_among_numbers(level)) {
      throw InputError(std::format("the model has no code for the level '{}' of '{}'", level, variable.name),
                       std::format("if it is given as a blank, say --missing-values '{}={}'; otherwise {}",
                                   variable.name, level, suggestion(level, levels)));
    }
    numbers.push_back(place ? static_cast<double>(*place) : NAN);
  }
  coding.numbers_ = at::tensor(numbers, at::kDouble);
  return coding;
}

Coding Coding::as_given(const Variable& variable, const Names& items) {
  Names levels;
  std::vector<double> codes;
  for (const auto& item : items) {
    const size_t colon = item.rfind(':');
    if (const auto code = colon == std::string::npos ? std::nullopt : parse_number(item.substr(colon + 1))) {
      levels.push_back(item.substr(0, colon));
      codes.push_back(*code);
    }
  }
  if (codes.size() < items.size()) levels = items;
  std::ranges::replace(levels, std::string(blank_level), "");
  Coding coding = by_place(variable, levels, Unknown::is_refused);
  if (codes.size() < items.size()) return coding;
  Coding renumbering;
  renumbering.numbers_ = at::tensor(codes, at::kDouble);
  coding.numbers_ = renumbering(coding.numbers_);
  return coding;
}

Tensor Coding::operator()(const Tensor& column) const {
  if (!numbers_.defined()) return column;
  const Tensor numbers = numbers_.to(column.device());
  if (!keys_.defined()) return numbers.take(column.nan_to_num().to(at::kLong)).add_(column, 0);
  const Tensor keys = keys_.to(column.device());
  const Tensor places = at::bucketize(column.contiguous(), keys).clamp_max_(keys.numel() - 1);
  return numbers.take(places).where(keys.take(places) == column, NAN);
}

Tensor coded(const Tensor& values, const std::vector<Coding>& codings) {
  auto columns = values.unbind();
  bool changes = false;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Tensor numbers = codings[i](columns[i]);
    changes = changes || !numbers.is_same(columns[i]);
    columns[i] = numbers;
  }
  return changes ? at::stack(columns) : values;
}

std::optional<int64_t> place_of(std::string_view level, const Names& levels) {
  if (const auto exact = position_of(levels, level)) return exact;
  const auto number = number_of(level);
  const auto found = std::ranges::find_if(levels, [&](const std::string& other) {
    return number ? number == number_of(trim(other)) : composed(trim(other)) == level;
  });
  return found == levels.end() ? std::nullopt : std::optional(found - levels.begin());
}

std::string codes_option(const Variable& variable) {
  Names levels = variable.levels;
  std::erase_if(levels, is_missing_marker);
  return std::format("--codes '{}={}'", variable.name,
                     levels.size() <= 60 ? join(levels, ",") : "first,second,...");
}

}  // namespace icc
