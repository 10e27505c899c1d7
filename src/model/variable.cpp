#include "icc/model/variable.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/dates.hpp"
#include "icc/core/error.hpp"

namespace icc {

std::string Variable::spell(double value) const {
  if (std::isnan(value)) return "";
  if (kind == Kind::date) return spell_moment({value, !unit.empty()});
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
  if (kind == Kind::date) {
    if (const auto moment = parse_moment(text)) return moment->days;
    throw InputError(std::format("'{}' holds dates, and '{}' is not one", name, text),
                     "write it as in 2024-12-31");
  }
  std::string bare(text);
  if (const size_t at = bare.find(unit); at != std::string::npos) bare.erase(at, unit.size());
  const auto number = parse_number(trim(bare));
  if (number && std::isfinite(*number)) return *number;
  throw InputError(std::format("'{}' holds numbers, and '{}' is not one", name, text));
}

Names names_of(const Variables& variables) {
  Names names;
  for (const auto& variable : variables) names.push_back(variable.name);
  return names;
}

}  // namespace icc
