#pragma once

#include <string>
#include <vector>

#include "icc/core/context.hpp"
#include "icc/core/error.hpp"
#include "icc/core/warning.hpp"
#include "table/column_typing.hpp"

namespace icc {

struct TableRequest {
  Names columns;         ///< All others are ignored, whatever they hold.
  std::string target{};  ///< One of `columns`, in which a missing marker is never a level.
  Variables declared{};  ///< Types that are not to be inferred.
};

struct Table {
  std::vector<Column> columns;  ///< In the order asked for.
  std::vector<int64_t> rows;    ///< Each kept row's number among the file's rows, from 1.
  Warnings warnings;
};

/// Reads and types the columns, and leaves out the rows with a missing number or target, with a warning.
/// Anything else that is wrong throws an InputError that names the column, the line and the value.
Table read_table(const TableFile& file, const TableRequest& request, const Context& context = {});

/// The same for columns that are typed already, one for each that the request names. NaN is missing.
Table adopt_table(std::vector<Column> columns, const TableRequest& request, const std::string& source);

/// Throws InputError, with a suggestion, unless each name is in `header` in some letter case.
void require_columns(const Names& header, const Names& names, const std::string& source);

}  // namespace icc
