#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "icc/core/text.hpp"
#include "io/file.hpp"

namespace arrow {
class ChunkedArray;
}

namespace icc {

struct TableFile {
  Path path;
  std::string encoding{};  ///< Empty for UTF-8.
  char decimal = 0;        ///< '.' or ',', or 0 to tell from the numbers.
};

using Cells = std::vector<std::string_view>;

/// Some columns of a file, as text. Arrow's own guess at types would turn "007" into 7.
struct TextTable {
  std::string source;
  char separator = 0;  ///< 0 for Parquet.
  Names header;
  std::vector<std::shared_ptr<arrow::ChunkedArray>> columns;  ///< Beside `header`; null where not read.
  std::vector<uint32_t> lines;  ///< Where each record starts in the file; 0 for a blank one.

  /// A column's cells as they are written, without the blank records.
  [[nodiscard]] Cells written_cells(size_t column) const;
  /// The same, cleaned.
  [[nodiscard]] Cells cells(size_t column) const;
  /// "file:line", or the row of a Parquet file.
  [[nodiscard]] std::string where(int64_t line) const;
};

/// The header is the first line, and the separator the one, that yields the most of `names`.
Names read_header(const TableFile& file, const Names& names);
/// Reads every column that matches one of `names` in any letter case: CSV, TSV, either gzipped, or Parquet.
TextTable read_text_table(const TableFile& file, const Names& names);

}  // namespace icc
