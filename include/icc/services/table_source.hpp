#pragma once

#include <optional>
#include <variant>

#include "icc/core/path.hpp"
#include "icc/model/dataset.hpp"

namespace icc {

/// A file, a folder of Parquet parts, "-" for standard input, or a table in memory in which NaN is missing.
using TableSource = std::variant<Path, Dataset>;

template <typename InMemory>
bool is_given(const std::variant<Path, InMemory>& source) {
  return source.index() != 0 || !std::get<Path>(source).empty();
}

enum class DecimalMark : uint8_t { point, comma };
inline Spellings<DecimalMark> spellings(DecimalMark) {
  return {{DecimalMark::point, "point"}, {DecimalMark::comma, "comma"}};
}

struct TableFormat {
  std::string encoding{};                ///< Empty for UTF-8.
  std::optional<DecimalMark> decimal{};  ///< By default the numbers tell.
  std::map<std::string, Names>
      missing_values{};  ///< More markers of a blank, by column. The name * is every column.
};

}  // namespace icc
