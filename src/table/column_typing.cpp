#include "table/column_typing.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>
#include <unordered_map>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "io/unicode.hpp"
#include "table/numbers.hpp"

namespace icc {
namespace {

[[noreturn]] void refuse(const TextColumn& text, size_t row, std::string_view why, const std::string& hint) {
  throw InputError(std::format("{}: '{}' in column '{}' {}", text.where(row), text.cells[row].substr(0, 80),
                               text.name, why),
                   hint);
}

struct Numbers {
  std::vector<double> values;
  int64_t count = 0;
  std::vector<size_t> other_rows;  // Neither a number nor missing.
};

Numbers read_numbers(const TextColumn& text) {
  Numbers numbers;
  numbers.values.assign(text.cells.size(), NAN);
  for (size_t row = 0; row < text.cells.size(); ++row) {
    if (const auto number = read_number(text.cells[row], text.decimal); number && !std::isnan(*number)) {
      numbers.values[row] = *number;
      ++numbers.count;
    } else if (!is_missing_marker(text.cells[row])) {
      numbers.other_rows.push_back(row);
    }
  }
  return numbers;
}

Column number_column(const TextColumn& text, Numbers numbers) {
  if (!numbers.other_rows.empty()) {
    refuse(text, numbers.other_rows.front(), "is not a number",
           std::format("correct it, leave it blank, or declare categories with --types '{}=unordered'",
                       text.name));
  }
  // Beyond this, a variance overflows.
  const auto huge =
      std::ranges::find_if(numbers.values, [](double value) { return std::abs(value) > 1e100; });
  if (huge != numbers.values.end())
    refuse(text, huge - numbers.values.begin(), "is infinite or too large", "correct it, or leave it blank");
  return {{text.name}, std::move(numbers.values)};
}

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
    refuse(text, values.size() - 1, "is the total of the rows above it", "remove that row");
  }
}

/// Yes and YES are one level. Other words keep their case, which may carry meaning, as in genotypes.
std::string level_key(std::string_view cell) { return as_boolean(cell) ? lowercase(cell) : composed(cell); }

/// The levels in alphabetical order, or in numerical order if all are numbers.
Variable find_levels(const TextColumn& text, Kind kind) {
  std::map<std::string, std::pair<int64_t, size_t>> commonest;  // Of the spellings of each level.
  std::unordered_map<std::string_view, std::pair<int64_t, std::string>> spellings;  // Count and key.
  for (size_t row = 0; row < text.cells.size(); ++row) {
    if ((text.is_target || kind == Kind::ordered) && is_missing_marker(text.cells[row])) continue;
    auto& [count, key] = spellings[text.written[row]];
    if (++count == 1) key = level_key(text.cells[row]);
    auto& best = commonest[key];
    best = std::max(best, {count, row});
    if (std::ssize(commonest) > limits::levels) {
      refuse(text, row,
             std::format("is over the limit of {} levels, as an ID or free text would be",
                         with_commas(limits::levels)),
             "take the column out of the graph, or merge its rare levels");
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
    variable.levels.push_back(composed(text.cells[row]));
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
    const auto [entry, is_new] = codes.try_emplace(cell, NAN);
    if (is_new) {
      auto level = position_in_any_case(variable.levels, composed(cell));
      // icc's own CSVs guard a level such as "+" with an apostrophe.
      if (!level && cell.starts_with('\'')) level = position_of(variable.levels, cell.substr(1));
      if (level) {
        entry->second = static_cast<double>(*level);
      } else if (!is_missing_marker(cell) || (variable.kind == Kind::unordered && !text.is_target)) {
        refuse(text, row, "is not one of its levels", suggestion(cell, variable.levels));
      }
    }
    values.push_back(entry->second);
  }
  return {std::move(variable), std::move(values)};
}

/// Text that would be modelled as categories, but cannot have been meant so.
void refuse_disguises(const TextColumn& text, const Variable& variable) {
  const std::string override = std::format("or declare it with --types '{}=unordered'", text.name);
  const auto levels = std::ssize(variable.levels);
  if (levels < 20) return;
  const auto is_quantity = [&](std::string_view level) {
    const size_t first = level.find_first_of("0123456789");
    if (first == std::string_view::npos) return false;
    const size_t last = level.find_last_of("0123456789");
    const std::string unit =
        std::string(trim(level.substr(0, first))) + std::string(trim(level.substr(last + 1)));
    const bool has_unit =
        position_of({"$", "-$", "$-", "€", "-€", "£", "-£", "%", "-%", "", "-", "()"}, unit) ||
        (first == 0 && level.find(' ') == last + 1);
    return has_unit &&
           level.substr(first, last - first).find_first_not_of("0123456789.,-/: ") == std::string_view::npos;
  };
  if (std::ranges::count_if(variable.levels, is_quantity) * 10 >= levels * 8) {
    const auto row = std::ranges::find_if(
        text.cells, [&](auto cell) { return !read_number(cell, text.decimal) && !is_missing_marker(cell); });
    refuse(text, row == text.cells.end() ? 0 : row - text.cells.begin(),
           "is not a plain number, in a column that looks like quantities or dates",
           "write plain numbers (a date as days since a start), " + override);
  }
  if (levels * 10 >= std::ssize(text.cells) * 9) {
    refuse(text, 0, "looks like an ID: nearly every row has its own",
           "take the column out of the graph, " + override);
  }
}

}  // namespace

Column type_column(const TextColumn& text, const std::optional<Variable>& declared) {
  if (declared && declared->is_category()) {
    return category_column(text, declared->levels.empty() ? find_levels(text, declared->kind) : *declared);
  }
  Numbers numbers = read_numbers(text);
  if (declared) return number_column(text, std::move(numbers));
  if (numbers.count == 0 && numbers.other_rows.empty())
    refuse(text, 0, "is missing, and so is every other cell there", "take the column out of the graph");
  if (numbers.count >= 9 * std::ssize(numbers.other_rows)) {
    Column column = number_column(text, std::move(numbers));
    refuse_total(text, column.values);
    if (std::ssize(column.values) >= limits::fewest_rows && counts_the_rows(column.values)) {
      refuse(text, 0, "looks like an ID: the column numbers the rows",
             std::format("take it out of the graph, or declare it with --types '{}=number'", text.name));
    }
    return column;
  }
  Variable variable = find_levels(text, Kind::unordered);
  refuse_disguises(text, variable);
  return category_column(text, std::move(variable));
}

}  // namespace icc
