#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "icc/core/spelling.hpp"

namespace icc {

enum class Kind : uint8_t { number, ordered, unordered, date };
inline Spellings<Kind> spellings(Kind) {
  return {{Kind::number, "number"},
          {Kind::ordered, "ordered"},
          {Kind::unordered, "unordered"},
          {Kind::date, "date"}};
}

/// How an empty level is shown to people, who may type it so too.
constexpr std::string_view blank_level = "(blank)";

/// What a column holds. A number stands for itself, a date is stored as days since 1970 began, and a category
/// as its index in `levels`. NaN is a blank.
struct Variable {
  std::string name;
  Kind kind = Kind::number;
  Names levels{};
  Names written_levels{};  ///< With the file's padding, which a user's model may have been trained on.
  std::string
      unit{};  ///< What stands beside every number, as "kg" does. For dates, "UTC" if they have a zone.
  Names missing_codes{};    ///< Cells that stand for a blank, besides the usual markers.
  std::string blanks_of{};  ///< For missing(x), which is 1 where x is blank: x.

  std::string formula{};  ///< If other variables give it exactly.
  Names level_columns{};  ///< If it stands for one-hot columns: the one that is 1 at each level. Empty for no
                          ///< column.

  [[nodiscard]] bool is_category() const { return kind == Kind::ordered || kind == Kind::unordered; }
  [[nodiscard]] bool is_indicator() const { return !blanks_of.empty(); }
  /// Two levels have only one order, up to a flip that changes nothing.
  [[nodiscard]] bool lacks_order() const { return kind == Kind::unordered && levels.size() > 2; }

  /// A stored value as the table spells it.
  [[nodiscard]] std::string spell(double value) const;
  /// The same for a result, in which a number stays one.
  [[nodiscard]] Value shown(double value) const { return kind == Kind::number ? Value(value) : spell(value); }
  /// The stored value for what the user typed. Throws InputError if the column cannot hold it.
  [[nodiscard]] double parse(std::string_view text) const;

  bool operator==(const Variable&) const = default;
};

using Variables = std::vector<Variable>;

Names names_of(const Variables& variables);

}  // namespace icc
