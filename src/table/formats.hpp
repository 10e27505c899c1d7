#pragma once

#include <arrow/io/type_fwd.h>
#include <arrow/result.h>

#include <format>
#include <functional>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "table/text_table.hpp"

/// The readers behind `read_text_table`.
namespace icc {

enum class Extent : uint8_t { header, everything };

constexpr int32_t block_bytes = 1 << 22;

enum class Format : uint8_t { text, parquet, feather, arrow_stream };
/// From a file's first bytes. Throws InputError, which names it, for one that icc does not read.
Format format_of(std::string_view start, const TableFile& file);

/// The file's bytes as they are stored, and decompressed if they need it.
std::shared_ptr<arrow::io::RandomAccessFile> open_stored(const TableFile& file);
std::shared_ptr<arrow::io::InputStream> open_unpacked(const TableFile& file);
void for_each_block(const std::shared_ptr<arrow::io::InputStream>& stream, const Path& path,
                    const std::function<void(std::string_view)>& visit);

TextTable read_delimited(const TableFile& file, const Names& names, Extent extent);
TextTable read_columnar(const TableFile& file, Format format, const Names& names, Extent extent);
/// Parquet files, perhaps under folders named column=value.
TextTable read_folder(const Path& folder, const Names& names, Extent extent);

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
