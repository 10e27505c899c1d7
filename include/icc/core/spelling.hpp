#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "icc/core/text.hpp"

namespace icc {

/// The word for each value of an enum, in options and in saved files. An enum has them through a function
/// `spellings(Enum)` beside it.
template <typename Enum>
using Spellings = std::vector<std::pair<Enum, std::string>>;

template <typename Enum>
concept Spelt = requires(Enum value) { spellings(value); };

template <Spelt Enum>
std::string name_of(Enum value) {
  const auto all = spellings(value);
  return all.at(std::ranges::find(all, value, &std::pair<Enum, std::string>::first) - all.begin()).second;
}

template <Spelt Enum>
std::optional<Enum> from_name(std::string_view name) {
  for (const auto& [value, word] : spellings(Enum{})) {
    if (word == name) return value;
  }
  return std::nullopt;
}

template <Spelt Enum>
Names names_in() {
  Names names;
  for (const auto& [value, word] : spellings(Enum{})) names.push_back(word);
  return names;
}

}  // namespace icc
