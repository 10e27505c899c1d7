#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace icc {

using Names = std::vector<std::string>;
/// A number, or a level or a date as it is spelt.
using Value = std::variant<double, std::string>;

/// Drops white space, no-break spaces included, from both ends.
std::string_view trim(std::string_view text);
/// In every alphabet. Bytes that are not UTF-8 stay as they are.
std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
std::string join(const Names& parts, std::string_view separator = ", ");
/// Joins so many, and counts the rest.
std::string first_few(Names items, size_t few = 3, std::string_view separator = "; ");
/// The trimmed parts between separators.
Names split(std::string_view text, char separator);
/// The number that the whole of `text` spells, with a decimal point.
std::optional<double> parse_number(std::string_view text);
/// Yes or no, true or false, in any letter case.
std::optional<bool> as_boolean(std::string_view text);
/// 1234567 as "1,234,567".
std::string with_commas(int64_t count);
/// With `decimals` places, and never "-0.000".
std::string fixed(double value, int decimals = 3);
/// To four significant digits.
std::string significant(double value);
/// In the fewest digits that read back as `value`.
std::string exactly(double value);

/// A number to six digits, or the text.
std::string briefly(const Value& value);

std::optional<int64_t> position_of(const Names& names, std::string_view name);
/// As `position_of`, but settles for the only name that differs in letter case alone.
std::optional<int64_t> position_in_any_case(const Names& names, std::string_view name);
/// A hint for a name that is not among `candidates`: the nearest one, or else the choices.
std::string suggestion(std::string_view name, const Names& candidates);

}  // namespace icc
