#include <arrow/buffer.h>
#include <arrow/csv/reader.h>
#include <arrow/io/transform.h>
#include <arrow/memory_pool.h>
#include <arrow/table.h>

#include "io/record.hpp"
#include "io/unicode.hpp"
#include "table/formats.hpp"
#include "table/header.hpp"
#include "table/record_checker.hpp"

namespace icc {
namespace {

using Stream = std::shared_ptr<arrow::io::InputStream>;

Stream transformed(const Stream& stream, auto transform) {
  return std::make_shared<arrow::io::TransformInputStream>(
      stream, [transform](const std::shared_ptr<arrow::Buffer>& block) mutable {
        return arrow::Result(arrow::Buffer::FromString(transform(std::string_view(*block))));
      });
}

/// The file as UTF-8.
Stream open_text(const TableFile& file) {
  const Stream stream = open_unpacked(file);
  return file.encoding.empty() ? stream : transformed(stream, Utf8Converter(file.encoding));
}

Stream open_body(const TableFile& file, const Header& header) {
  const Stream stream = open_text(file);
  check(stream->Advance(static_cast<int64_t>(header.end)), file.path);
  return header.separator == ' ' ? transformed(stream, SpaceNormaliser()) : stream;
}

/// Arrow needs a block to hold a whole record, and reserves a block's room for each column.
int32_t block_size_for(size_t columns, size_t longest_record, const std::string& source) {
  constexpr size_t room = 1U << 26U;
  if (longest_record > (1U << 30U)) throw InputError(source + " has a row of over a gigabyte");
  return static_cast<int32_t>(std::max(std::min<size_t>(room / columns, block_bytes), longest_record + 2));
}

void read_columns(TextTable& table, const Stream& body, const std::vector<int>& wanted,
                  size_t longest_record) {
  auto reading = arrow::csv::ReadOptions::Defaults();
  reading.use_threads = false;
  reading.block_size = block_size_for(wanted.size(), longest_record, table.source);
  for (size_t column = 0; column < table.header.size(); ++column)
    reading.column_names.push_back(std::to_string(column));
  auto parsing = arrow::csv::ParseOptions::Defaults();
  parsing.delimiter = table.separator;
  parsing.newlines_in_values = true;
  // The checker has refused every ragged row but the blank ones.
  parsing.invalid_row_handler = [](const auto&) { return arrow::csv::InvalidRowResult::Skip; };
  auto converting = arrow::csv::ConvertOptions::Defaults();
  for (const int column : wanted) {
    converting.column_types[converting.include_columns.emplace_back(std::to_string(column))] =
        arrow::binary();
  }

  const arrow::io::IOContext context(arrow::system_memory_pool());
  const auto reader =
      checked(arrow::csv::TableReader::Make(context, body, reading, parsing, converting), table.source);
  const auto cells = checked(reader->Read(), table.source);
  if (cells->num_rows() != std::ssize(table.lines))
    throw InputError(table.source + " is not well-formed CSV", "check its quotes");
  for (int i = 0; i < std::ssize(wanted); ++i) table.columns[wanted[i]] = cells->column(i);
}

}  // namespace

TextTable read_delimited(const TableFile& file, const Names& names, Extent extent) {
  const std::string head = checked(open_text(file)->Read(block_bytes), file.path)->ToString();
  const Header header = find_header(head, names);
  TextTable table{file.path.string(), header.separator, header.names};
  if (trim(without_byte_order_mark(head)).empty()) throw InputError(table.source + " is empty");
  if (header.matches < names.size() && !is_utf8(head.substr(0, header.end))) {
    throw InputError(table.source + " is neither UTF-8 text nor in a binary format that icc knows",
                     "if it is text, name its encoding, as in --encoding windows-1252");
  }
  table.columns.resize(header.names.size());
  if (extent == Extent::header || header.matches == 0) return table;

  RecordChecker checker(table.source, header.names, header.separator,
                        1 + count_lines(head.substr(0, header.end)));
  for_each_block(open_body(file, header), file.path, [&](std::string_view block) { checker.feed(block); });
  table.lines = checker.finish();
  if (table.lines.empty()) throw InputError(table.source + " has a header but no rows");
  read_columns(table, open_body(file, header), matching_columns(header.names, names),
               checker.longest_record());
  return table;
}

}  // namespace icc
