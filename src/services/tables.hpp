#pragma once

#include "icc/services/table_source.hpp"
#include "table/read_table.hpp"

namespace icc {

struct LabelledRows {
  Dataset rows;
  Names labels;
};

/// Reads a file and a table in memory alike.
class TableReader {
 public:
  /// Throws InvalidOption, which names the `option`, if no table is given.
  TableReader(const std::string& option, TableSource source, const TableFormat& format, Context context);

  [[nodiscard]] std::string name() const { return file_.path.string(); }
  [[nodiscard]] Names header(const Names& wanted) const;
  /// Whether it is text, which has no blanks but empty cells and markers.
  [[nodiscard]] bool is_text() const { return source_.index() == 0 && holds_text(file_); }
  /// Empty for a table in memory.
  [[nodiscard]] std::string hash() const { return source_.index() == 0 ? sha256_of(file_) : ""; }
  /// With the format's missing values.
  [[nodiscard]] Table read(TableRequest request) const;
  /// The rows in `order`, on the context's device. It frees each column as it goes.
  [[nodiscard]] Dataset to_dataset(Table& table, const Tensor& order) const;
  /// The variables `names` of `model`, typed as they are there, and the text of any `label` column.
  [[nodiscard]] LabelledRows rows_like(const Dataset& model, const Names& names, const std::string& target,
                                       const std::string& label = {}) const;

 private:
  TableSource source_;
  TableFile file_;
  std::map<std::string, Names> missing_values_;
  Context context_;
};

}  // namespace icc
