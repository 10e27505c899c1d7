#include <arrow/chunked_array.h>
#include <arrow/compute/cast.h>
#include <arrow/io/file.h>
#include <arrow/type.h>
#include <parquet/arrow/reader.h>

#include <numeric>

#include "io/unicode.hpp"
#include "table/formats.hpp"

namespace icc {

TextTable read_parquet(const TableFile& file, const Names& names, Extent extent) try {
  const Path& path = file.path;
  const auto reader = checked(parquet::arrow::OpenFile(checked(arrow::io::ReadableFile::Open(path), path),
                                                       arrow::system_memory_pool()),
                              path);
  std::shared_ptr<arrow::Schema> schema;
  check(reader->GetSchema(&schema), path);
  TextTable table;
  table.source = path.string();
  for (const auto& name : schema->field_names()) table.header.push_back(composed(trim(name)));
  if (extent == Extent::header) return table;

  const int64_t rows = reader->parquet_reader()->metadata()->num_rows();
  limit_rows(rows, table.source);
  table.lines.resize(rows);
  std::iota(table.lines.begin(), table.lines.end(), 1);
  table.columns.resize(table.header.size());
  for (const int column : matching_columns(table.header, names)) {
    std::shared_ptr<arrow::ChunkedArray> values;
    check(reader->ReadColumn(column, &values), path);
    // As text, a column is typed by the same rules as in a CSV. Numbers print exactly.
    const auto text = arrow::compute::Cast(values, arrow::utf8());
    if (!text.ok() || values->length() != rows) {
      throw InputError(std::format("{}: column '{}' holds {}, not numbers or text", table.source,
                                   table.header[column], values->type()->ToString()));
    }
    table.columns[column] = text->chunked_array();
  }
  return table;
} catch (const parquet::ParquetException& error) {
  throw InputError(std::format("cannot read {}: {}", file.path.string(), error.what()));
}

}  // namespace icc
