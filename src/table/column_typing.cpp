#include "table/column_typing.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>
#include <unordered_map>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "io/record.hpp"
#include "io/unicode.hpp"
#include "table/numbers.hpp"
#include "table/quantities.hpp"

namespace icc {
namespace {

/// Whether the values are some shuffle of k, k + 1, k + 2, ...
bool counts_the_rows(const std::vector<double>& values) {
  if (!std::ranges::all_of(values, [](double value) { return value == std::floor(value); })) return false;
  const auto [low, high] = std::ranges::minmax(values);
  if (high - low + 1 != static_cast<double>(values.size())) return false;
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  return std::ranges::adjacent_find(sorted) == sorted.end();
}

/// A spreadsheet's closing row of totals would pass for one huge observation.
void refuse_total(const TextColumn& text, const std::vector<double>& values) {
  double sum = 0;
  double largest = 0;
  for (const double value : values | std::views::take(values.size() - 1)) {
    sum += std::isnan(value) ? 0 : value;
    largest = std::fmax(largest, std::abs(value));
  }
  if (std::abs(values.back()) > 2 * largest && std::abs(values.back() - sum) < 1e-4 * std::abs(sum)) {
    text.refuse(values.size() - 1, "is the total of the rows above it", "remove that row");
  }
}

/// Other than yes and no.
bool holds_words(const TextColumn& text) {
  return std::ranges::any_of(text.cells, [&](std::string_view cell) {
    return !is_blank_among_numbers(cell) && !read_number(cell, text.decimal) && !as_boolean(cell);
  });
}

/// The levels in alphabetical order, or in numerical order if all are numbers.
Variable find_levels(const TextColumn& text, Kind kind) {
  std::map<std::string, std::pair<int64_t, size_t>> commonest;  // Of the spellings of each level.
  std::unordered_map<std::string_view, std::pair<int64_t, std::string>> spellings;  // Count and key.
  const bool has_blank_level = !text.is_target && kind == Kind::unordered;
  const auto is_blank = has_blank_level || holds_words(text) ? is_missing_marker : is_blank_among_numbers;
  for (size_t row = 0; row < text.cells.size(); ++row) {
    if (!has_blank_level && is_blank(text.cells[row])) continue;
    auto& [count, key] = spellings[text.written[row]];
    if (++count == 1)
      key = level_key(text.cells[row]) +
            (text.is_stored_category && !text.is_target ? '\1' + std::string(text.written[row]) : "");
    auto& best = commonest[key];
    best = std::max(best, {count, row});
    if (std::ssize(commonest) > limits::levels) {
      text.refuse(
          row,
          std::format("is over the limit of {} levels, as an ID or free text would be",
                      with_commas(limits::levels)),
          read_number(text.cells[row], text.decimal)
              ? std::format("{}; if it is a quantity, say --types '{}=number'", leave_it_out, text.name)
              : std::format("{}; or merge its rare levels", leave_it_out));
    }
  }
  std::vector<size_t> rows;
  for (const auto& [key, best] : commonest) {
    if (!is_utf8(key))
      throw InputError(std::format("{}: column '{}' is not UTF-8 text", text.where(best.second), text.name),
                       "name the encoding, as in --encoding windows-1252");
    rows.push_back(best.second);
  }
  const auto number = [&](size_t row) { return read_number(text.cells[row], text.decimal); };
  if (std::ranges::all_of(rows, [&](size_t row) { return number(row).has_value(); })) {
    std::ranges::stable_sort(rows, {}, number);
  } else if (kind == Kind::ordered && rows.size() > 2) {
    throw InputError(std::format("the order of the levels of '{}' is not given", text.name),
                     std::format("list them, as in --types '{}=low,medium,high'", text.name));
  }
  Variable variable{text.name, kind};
  for (const size_t row : rows) {
    const bool has_twin =
        std::ranges::count(rows, text.cells[row], [&](size_t other) { return text.cells[other]; }) > 1;
    variable.levels.push_back(has_twin ? std::string(text.written[row]) : composed(text.cells[row]));
    variable.written_levels.emplace_back(text.written[row]);
  }
  return variable;
}

Column category_column(const TextColumn& text, Variable variable) {
  std::unordered_map<std::string_view, double> codes;
  std::vector<double> values;
  values.reserve(text.cells.size());
  if (variable.written_levels.empty()) variable.written_levels = variable.levels;
  for (size_t row = 0; row < text.cells.size(); ++row) {
    const std::string_view cell = text.cells[row];
    const auto [entry, is_new] = codes.try_emplace(text.written[row], NAN);
    if (is_new) {
      auto level = position_of(variable.written_levels, text.written[row]);
      if (!level) level = position_in_any_case(variable.levels, composed(cell));
      if (!level) level = position_of(variable.levels, unguarded(cell));
      if (level) {
        entry->second = static_cast<double>(*level);
      } else if (!is_blank_among_numbers(cell)) {
        text.refuse(row, "is not one of its levels", suggestion(cell, variable.levels));
      }
    }
    values.push_back(entry->second);
  }
  return {std::move(variable), std::move(values)};
}

}  // namespace

Column type_column(const TextColumn& text, const std::optional<Variable>& declared) {
  if (declared && declared->is_category())
    return category_column(text, declared->levels.empty() ? find_levels(text, declared->kind) : *declared);
  const auto quantity = declared ? declared : guess_quantity(text);
  if (!quantity) {
    Variable variable = find_levels(text, Kind::unordered);
    if (variable.levels.size() >= 20 && variable.levels.size() * 10 >= text.cells.size() * 9) {
      text.refuse(0, "looks like an ID: nearly every row has its own",
                  std::format("{}; if it is no ID, say --types '{}=unordered'", leave_it_out, text.name));
    }
    return category_column(text, std::move(variable));
  }
  if (quantity->kind == Kind::date) return date_column(text, *quantity);
  Column column = number_column(text, *quantity);
  if (declared) return column;
  refuse_total(text, column.values);
  if (std::ssize(column.values) >= limits::fewest_rows && counts_the_rows(column.values)) {
    text.refuse(0, "looks like an ID: the column numbers the rows",
                std::format("{}; if it is no ID, say --types '{}=number'", leave_it_out, text.name));
  }
  return column;
}

}  // namespace icc
