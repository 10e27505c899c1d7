#include "table/text_table.hpp"

#include <arrow/array/array_binary.h>
#include <arrow/chunked_array.h>
#include <arrow/io/interfaces.h>

#include <algorithm>
#include <set>

#include "io/record.hpp"
#include "table/formats.hpp"

namespace icc {
namespace {

/// None for a folder.
std::optional<Format> format_of(const TableFile& file) {
  std::error_code ignored;
  if (!file.bytes && is_directory(file.path, ignored)) return std::nullopt;
  return format_of(std::string_view(*checked(open_unpacked(file)->Read(512), file.path)), file);
}

TextTable read(const TableFile& file, const Names& names, Extent extent) {
  const auto format = format_of(file);
  if (!format) return read_folder(file.path, names, extent);
  return format == Format::text ? read_delimited(file, names, extent)
                                : read_columnar(file, *format, names, extent);
}

}  // namespace

Cells TextTable::written_cells(size_t column) const {
  Cells cells;
  cells.reserve(lines.size());
  auto line = lines.begin();
  for (const auto& chunk : columns[column]->chunks()) {
    const arrow::BinaryArray array(chunk->View(arrow::binary()).ValueOrDie()->data());
    for (int64_t row = 0; row < array.length(); ++row) {
      if (*line++ != 0) cells.push_back(array.IsNull(row) ? "" : array.GetView(row));
    }
  }
  return cells;
}

Cells TextTable::cells(size_t column) const {
  Cells cells = written_cells(column);
  std::ranges::transform(cells, cells.begin(), clean_cell);
  return cells;
}

std::string TextTable::where(int64_t line) const {
  return separator == 0 ? std::format("{}: row {}", source, line) : std::format("{}:{}", source, line);
}

std::vector<int> matching_columns(const Names& header, const Names& names) {
  std::set<std::string> wanted;
  for (const auto& name : names) wanted.insert(lowercase(name));
  std::vector<int> columns;
  for (int column = 0; column < std::ssize(header); ++column) {
    if (wanted.contains(lowercase(header[column]))) columns.push_back(column);
  }
  return columns;
}

bool holds_text(const TableFile& file) { return format_of(file) == Format::text; }

Names read_header(const TableFile& file, const Names& names) {
  return read(file, names, Extent::header).header;
}

TextTable read_text_table(const TableFile& file, const Names& names) {
  return read(file, names, Extent::everything);
}

}  // namespace icc
