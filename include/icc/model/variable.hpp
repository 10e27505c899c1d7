#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "icc/core/spelling.hpp"

namespace icc {

enum class Kind : uint8_t { number, ordered, unordered };
inline Spellings<Kind> spellings(Kind) {
  return {{Kind::number, "number"}, {Kind::ordered, "ordered"}, {Kind::unordered, "unordered"}};
}

/// How an empty level is shown to people, who may type it so too.
constexpr std::string_view blank_level = "(blank)";

/// What a column holds. A number stands for itself; a category is stored as its index in `levels`.
struct Variable {
  std::string name;
  Kind kind = Kind::number;
  Names levels{};
  Names written_levels{};  ///< With the file's padding, which a user's model may have been trained on.

  [[nodiscard]] bool is_category() const { return kind != Kind::number; }
  /// Two levels have only one order, up to a flip that changes nothing.
  [[nodiscard]] bool lacks_order() const { return kind == Kind::unordered && levels.size() > 2; }

  /// A stored value as the table spells it.
  [[nodiscard]] std::string spell(double value) const;
  /// The stored value for what the user typed. Throws InputError if the column cannot hold it.
  [[nodiscard]] double parse(std::string_view text) const;

  bool operator==(const Variable&) const = default;
};

using Variables = std::vector<Variable>;

Names names_of(const Variables& variables);

}  // namespace icc
