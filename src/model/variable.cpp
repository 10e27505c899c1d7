#include "icc/model/variable.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "icc/core/error.hpp"

namespace icc {

std::string Variable::spell(double value) const {
  return is_category() ? levels.at(static_cast<size_t>(value)) : exactly(value);
}

double Variable::parse(std::string_view text) const {
  if (is_category()) {
    if (const auto level = position_in_any_case(levels, text)) return static_cast<double>(*level);
    Names shown = levels;
    std::ranges::replace(shown, "", blank_level);
    if (const auto level = position_of(shown, text)) return static_cast<double>(*level);
    throw InputError(std::format("'{}' is not a level of '{}'", text, name), suggestion(text, shown));
  }
  const auto number = parse_number(text);
  if (number && std::isfinite(*number)) return *number;
  throw InputError(std::format("'{}' holds numbers, and '{}' is not one", name, text));
}

Names names_of(const Variables& variables) {
  Names names;
  for (const auto& variable : variables) names.push_back(variable.name);
  return names;
}

}  // namespace icc
