#pragma once

#include "icc/services/table_source.hpp"
#include "table/read_table.hpp"

namespace icc {

struct MoreRows {
  Dataset data;
  std::vector<int64_t> numbers;  ///< Each row's, in its table.
  Warnings warnings;
};

/// Reads a file and a table in memory alike.
class TableReader {
 public:
  /// Throws InvalidOption, which names the `option`, if no table is given.
  TableReader(const std::string& option, TableSource source, const TableFormat& format, Context context);

  [[nodiscard]] std::string name() const { return file_.path.string(); }
  [[nodiscard]] Names header(const Names& wanted) const;
  [[nodiscard]] Table read(const TableRequest& request) const;
  /// The rows in `order`, on the context's device. It frees each column as it goes.
  [[nodiscard]] Dataset to_dataset(Table& table, const Tensor& order) const;
  /// Typed as `variables` are.
  [[nodiscard]] MoreRows rows_like(const Variables& variables, const std::string& target) const;

 private:
  TableSource source_;
  TableFile file_;
  Context context_;
};

}  // namespace icc
