#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "icc/core/text.hpp"
#include "icc/model/variable.hpp"
#include "table/table_file.hpp"

namespace arrow {
class ChunkedArray;
}

namespace icc {

using Cells = std::vector<std::string_view>;

/// Some columns of a file, as text. Arrow's own guess at types would turn "007" into 7.
struct TextTable {
  std::string source;
  char separator = 0;  ///< 0 unless the file is text.
  Names header{};
  std::vector<std::shared_ptr<arrow::ChunkedArray>> columns{};  ///< Beside `header`; null where not read.
  std::vector<uint32_t> lines{};  ///< Where each record starts in the file; 0 for a blank one.
  std::map<size_t, std::optional<Variable>> categories{};  ///< The type of each column that is stored as one.

  /// A column's cells as they are written, without the blank records.
  [[nodiscard]] Cells written_cells(size_t column) const;
  /// The same, cleaned.
  [[nodiscard]] Cells cells(size_t column) const;
  /// "file:line", or the row if the file is not text.
  [[nodiscard]] std::string where(int64_t line) const;
};

bool holds_text(const TableFile& file);
/// The header is the first line, and the separator the one, that yields the most of `names`.
Names read_header(const TableFile& file, const Names& names);
/// Reads every column that matches one of `names` in any letter case. The file's content gives its format.
TextTable read_text_table(const TableFile& file, const Names& names);

}  // namespace icc
