#pragma once

#include <map>
#include <string>
#include <vector>

#include "icc/core/context.hpp"
#include "icc/core/error.hpp"
#include "icc/core/warning.hpp"
#include "table/column_typing.hpp"

namespace icc {

struct TableRequest {
  Names columns{};       ///< All others are ignored, whatever they hold.
  std::string target{};  ///< One of `columns`, in which a missing marker is never a level.
  Variables declared{};  ///< Types that are not to be inferred.
  Names as_written{};    ///< Columns that are levels whatever they look like, unless their type is declared.
  std::map<std::string, Names>
      missing_values{};  ///< More markers of a blank, by column. The name * is every column.
  std::string label{};   ///< A column to keep as text, whatever it holds.
};

struct Table {
  std::vector<Column> columns;  ///< In the order asked for.
  Warnings warnings{};
  Names labels{};

  [[nodiscard]] int64_t rows() const { return std::ssize(columns.front().values); }
};

/// Reads and types the columns. Anything that is wrong throws an InputError that names the column, the line
/// and the value.
Table read_table(const TableFile& file, const TableRequest& request, const Context& context = {});

/// The same for columns that are typed already, one for each that the request names. NaN is missing.
Table adopt_table(std::vector<Column> columns, const TableRequest& request, const std::string& source);

/// Throws InputError, with a suggestion, unless each name is in `header` in some letter case.
void require_columns(const Names& header, const Names& names, const std::string& source);

}  // namespace icc
