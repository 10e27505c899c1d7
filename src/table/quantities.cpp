#include "table/quantities.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <regex>
#include <set>
#include <utility>

#include "core/dates.hpp"
#include "table/numbers.hpp"

namespace icc {
namespace {

bool looks_like_a_date(std::string_view cell) {
  static const std::regex shapes = [] {
    const std::string month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
    const Names dates{R"(\d{1,4}[-/]\d{1,2}[-/]\d{1,4})",
                      R"(\d\d?\. ?\d\d?\. ?\d{4}|\d{4}\.\d\d?\.\d\d?|\d\d\.\d\d\.\d\d)",
                      R"(\d\d?[-/](19|20)\d\d|(19|20)\d\d/(0?\d|1[0-2])|\d{8}t\d+z?)",
                      R"(\d{4}[- ]?[qwm]\d\d?|q\d[- /]\d{4}|\d{4}年.*|\d\d?:\d\d.*)",
                      R"(\d{1,4}(st|nd|rd|th|\.)?[- /]?)" + month + R"(([- /,]*\d{1,4})?)",
                      month + R"([- /]?\d{1,4}(st|nd|rd|th)?([- /,]+\d{2,4})?)"};
    return std::regex(
        std::format(R"(((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?({})(,?[ t]\d\d?:.*)?)", join(dates, "|")),
        std::regex::icase);
  }();
  return cell.size() < 50 && cell.find_first_of("0123456789") != std::string_view::npos &&
         std::regex_match(cell.begin(), cell.end(), shapes);
}

/// Some of a column's cells, of one kind.
struct Tally {
  int64_t cells = 0;
  std::set<std::string_view> distinct;

  void add(std::string_view cell) {
    ++cells;
    distinct.insert(cell);
  }
};

/// Up to some thousands of a column's cells, blanks aside, by what they look like.
struct Survey {
  explicit Survey(const TextColumn& text) {
    const size_t stride = 1 + (text.cells.size() / 2000);
    for (size_t row = 0; row < text.cells.size(); ++row) {
      if (is_blank_among_numbers(text.cells[row])) continue;
      add(text.cells[row], text.decimal);
      row += all.cells > 100 ? stride - 1 : 0;
    }
  }

  void add(std::string_view cell, char decimal) {
    all.add(cell);
    if (read_number(cell, decimal)) {
      numbers.add(cell);
    } else if (parse_moment(cell) || looks_like_a_date(cell)) {
      dates.add(cell);
    } else {
      add_word(cell, decimal);
    }
  }

  void add_word(std::string_view cell, char decimal) {
    if (cell.find_first_not_of("0123456789.,-/:'\"()$% ") == std::string_view::npos) figures.add(cell);
    const auto amount = split_amount(cell);
    if (!amount || !read_number(amount->number, decimal)) return;
    amounts.add(cell);
    units[amount->unit].add(cell);
  }

  Tally all;
  Tally numbers;
  Tally dates;
  Tally amounts;
  Tally figures;  // Digits and signs that are no number.
  std::map<std::string, Tally> units;
};

/// Such as 00501, which as a number would lose its zeros.
bool holds_padded_codes(const Tally& numbers) {
  const auto is_whole = [](std::string_view cell) {
    return cell.find_first_not_of("0123456789") == std::string_view::npos;
  };
  return std::ranges::all_of(numbers.distinct, is_whole) &&
         std::ranges::any_of(numbers.distinct,
                             [](auto cell) { return cell.size() > 1 && cell.starts_with('0'); });
}

std::string as_levels(const TextColumn& text) {
  return std::format("if the column holds levels, say --types '{}=unordered'", text.name);
}

/// `others` are the rows of the cells that are not what the column holds.
[[noreturn]] void refuse_words(const TextColumn& text, const std::vector<size_t>& others,
                               std::string_view what) {
  constexpr size_t few = 6;
  Names words;
  for (size_t i = 0; i < others.size() && words.size() <= few; ++i) {
    if (!position_of(words, text.cells[others[i]])) words.emplace_back(text.cells[others[i]]);
  }
  // A word with a figure in it, such as 3+ or $1.2M, is a real value.
  const bool could_be_codes =
      words.size() <= few && std::ranges::none_of(words, [](const auto& word) {
        return word.size() > 40 || word.find_first_of(",'0123456789") != std::string::npos;
      });
  text.refuse(
      others.front(), std::format("is not {}", what),
      could_be_codes
          ? std::format("correct it, or if it stands for a blank say --missing-values '{}={}'; {}", text.name,
                        join(words, ","), as_levels(text))
          : std::format(
                "write every cell as {}, and name any that stand for a blank with --missing-values; {}", what,
                as_levels(text)));
}

/// Of days or years, but not of ms.
std::string_view singular(std::string_view unit) {
  return unit.substr(0, unit.size() - static_cast<size_t>(unit.size() > 3 && unit.ends_with('s')));
}

/// With the `unit`, or with none if `is_optional`.
std::optional<double> read_amount(std::string_view cell, const std::string& unit, bool is_optional,
                                  char decimal) {
  if (const auto plain = read_number(cell, decimal)) return is_optional || *plain == 0 ? plain : std::nullopt;
  const auto amount = split_amount(cell);
  return amount && singular(amount->unit) == singular(unit) ? read_number(amount->number, decimal)
                                                            : std::nullopt;
}

}  // namespace

std::optional<Variable> guess_quantity(const TextColumn& text) {
  const Survey survey(text);
  const auto& [all, numbers, dates, amounts, figures, units] = survey;
  if (all.cells == 0)
    text.refuse(0, "is missing, and so is every other cell there", std::string(leave_it_out));
  if (dates.cells * 2 >= all.cells) return Variable{text.name, Kind::date};
  if (amounts.cells > numbers.cells) {
    const auto& [unit, own] =
        *std::ranges::max_element(units, {}, [](const auto& entry) { return entry.second.cells; });
    const bool is_measured = is_measure(unit) || own.distinct.size() >= 5 || amounts.distinct.size() >= 20;
    if (own.cells == all.cells || (is_measured && (amounts.cells + numbers.cells) * 2 >= all.cells))
      return Variable{.name = text.name, .unit = unit};
  }
  if (holds_padded_codes(numbers)) return std::nullopt;
  const bool is_mostly_numbers =
      numbers.cells * 2 >= all.cells || numbers.distinct.size() * 2 >= all.distinct.size();
  const bool is_mostly_figures =
      figures.distinct.size() >= 20 && figures.distinct.size() * 10 >= all.distinct.size() * 8;
  return is_mostly_numbers || is_mostly_figures ? std::optional(Variable{text.name}) : std::nullopt;
}

Column number_column(const TextColumn& text, Variable variable) {
  // icc's own samples have no units.
  const bool is_bare =
      variable.unit.empty() || std::ranges::none_of(text.cells, [&](std::string_view cell) {
        return cell.find(variable.unit.front()) != std::string_view::npos && !is_blank_among_numbers(cell);
      });
  std::vector<double> values(text.cells.size(), NAN);
  std::vector<size_t> others;
  for (size_t row = 0; row < values.size(); ++row) {
    if (const auto number = read_amount(text.cells[row], variable.unit, is_bare, text.decimal)) {
      // Beyond this, a variance overflows.
      if (std::abs(*number) > 1e100)
        text.refuse(row, "is infinite or too large",
                    std::format("correct it, or say --missing-values '{}={}'", text.name, text.cells[row]));
      values[row] = *number;
    } else if (!is_blank_among_numbers(text.cells[row])) {
      others.push_back(row);
    }
  }
  if (others.empty()) return {std::move(variable), std::move(values)};
  refuse_words(text, others,
               variable.unit.empty() ? "a number" : std::format("a number of '{}'", variable.unit));
}

Column date_column(const TextColumn& text, Variable variable) {
  std::vector<double> values(text.cells.size(), NAN);
  std::vector<size_t> others;
  std::optional<bool> has_zone;
  for (size_t row = 0; row < values.size(); ++row) {
    const std::string_view cell = text.cells[row];
    if (const auto moment = parse_moment(cell)) {
      if (std::exchange(has_zone, moment->has_zone) == !moment->has_zone)
        text.refuse(row, "differs from the dates above it in having a time zone",
                    "give every date a zone, or none");
      values[row] = moment->days;
    } else if (looks_like_a_date(cell)) {
      text.refuse(
          row, "is a date or a time, but not a valid one as ISO 8601 writes them",
          "write dates as 2024-12-31 or 2024-12-31 23:59, or as plain numbers such as days since a start; " +
              as_levels(text));
    } else if (!is_blank_among_numbers(cell)) {
      others.push_back(row);
    }
  }
  if (!others.empty()) refuse_words(text, others, "a date");
  if (has_zone == true) variable.unit = "UTC";
  return {std::move(variable), std::move(values)};
}

}  // namespace icc
