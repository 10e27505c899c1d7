#pragma once

#include <arrow/result.h>

#include <format>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "table/text_table.hpp"

/// The readers behind `read_text_table`.
namespace icc {

enum class Extent : uint8_t { header, everything };

TextTable read_delimited(const TableFile& file, const Names& names, Extent extent);
TextTable read_parquet(const TableFile& file, const Names& names, Extent extent);

/// The positions in `header` of all that match one of `names` in any letter case.
std::vector<int> matching_columns(const Names& header, const Names& names);

inline void check(const arrow::Status& status, const Path& path) {
  if (!status.ok()) throw InputError(std::format("cannot read {}: {}", path.string(), status.message()));
}

template <typename Value>
Value checked(arrow::Result<Value> result, const Path& path) {
  check(result.status(), path);
  return std::move(result).ValueUnsafe();
}

inline void limit_rows(int64_t rows, const std::string& source) {
  if (rows > limits::rows) {
    throw InputError(std::format("{} is over the limit of {} rows", source, with_commas(limits::rows)),
                     "use a random sample of it");
  }
}

}  // namespace icc
