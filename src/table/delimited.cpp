#include <arrow/buffer.h>
#include <arrow/csv/reader.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/io/transform.h>
#include <arrow/memory_pool.h>
#include <arrow/table.h>
#include <arrow/util/compression.h>

#include "io/record.hpp"
#include "io/unicode.hpp"
#include "table/formats.hpp"
#include "table/record_checker.hpp"

namespace icc {
namespace {

using Stream = std::shared_ptr<arrow::io::InputStream>;
constexpr int32_t block_bytes = 1 << 22;

void for_each_block(const Stream& stream, const Path& path,
                    const std::function<void(std::string_view)>& visit) {
  for (auto block = checked(stream->Read(block_bytes), path); block->size() > 0;
       block = checked(stream->Read(block_bytes), path)) {
    visit(std::string_view(*block));
  }
}

/// The file as UTF-8, from byte `offset` of that text.
Stream open(const TableFile& file, size_t offset) {
  Stream stream = checked(arrow::io::ReadableFile::Open(file.path), file.path);
  if (extension_of(file.path) == ".gz") {
    static const auto gzip = checked(arrow::util::Codec::Create(arrow::Compression::GZIP), file.path);
    stream = checked(arrow::io::CompressedInputStream::Make(gzip.get(), stream), file.path);
  }
  if (!file.encoding.empty()) {
    auto convert = [to_utf8 =
                        Utf8Converter(file.encoding)](const std::shared_ptr<arrow::Buffer>& block) mutable {
      return arrow::Result(arrow::Buffer::FromString(to_utf8(std::string_view(*block))));
    };
    stream = std::make_shared<arrow::io::TransformInputStream>(stream, convert);
  }
  check(stream->Advance(static_cast<int64_t>(offset)), file.path);
  return stream;
}

struct Header {
  Names names;
  char separator = ',';
  size_t end = 0;
  size_t matches = 0;
};

Header find_header(std::string_view text, const Names& names) {
  constexpr int most_lines_above = 100;
  Header best;
  size_t start = text.size() - without_byte_order_mark(text).size();
  for (int line = 0; line < most_lines_above && start < text.size(); ++line) {
    for (const char separator : field_separators) {
      Record record = first_record(text.substr(start), separator);
      std::ranges::transform(record.fields, record.fields.begin(), composed);
      const size_t matches = matching_columns(record.fields, names).size();
      // With no match at all, the widest line makes the most useful error.
      if (matches > best.matches || (best.matches == 0 && record.fields.size() > best.names.size())) {
        best = {record.fields, separator, start + record.bytes, matches};
      }
    }
    if (best.matches >= names.size() && best.names.size() > 1) break;
    start = std::min(text.find_first_of("\r\n", start), text.size());
    start += text.substr(start, 2) == "\r\n" ? 2 : 1;
  }
  return best;
}

void read_columns(TextTable& table, const Stream& body, const std::vector<int>& wanted) {
  auto reading = arrow::csv::ReadOptions::Defaults();
  reading.use_threads = false;
  reading.block_size = block_bytes;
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
  const std::string head = checked(open(file, 0)->Read(block_bytes), file.path)->ToString();
  const Header header = find_header(head, names);
  TextTable table{file.path.string(), header.separator, header.names, {}, {}};
  if (trim(without_byte_order_mark(head)).empty()) throw InputError(table.source + " is empty");
  if (header.matches < names.size() && !is_utf8(head.substr(0, header.end))) {
    throw InputError(table.source + " is not UTF-8 text",
                     "name its encoding, as in --encoding windows-1252 or --encoding utf-16");
  }
  table.columns.resize(header.names.size());
  if (extent == Extent::header || header.matches == 0) return table;

  RecordChecker checker(table.source, header.names, header.separator,
                        1 + count_lines(head.substr(0, header.end)));
  for_each_block(open(file, header.end), file.path, [&](std::string_view block) { checker.feed(block); });
  table.lines = checker.finish();
  if (table.lines.empty()) throw InputError(table.source + " has a header but no rows");
  read_columns(table, open(file, header.end), matching_columns(header.names, names));
  return table;
}

}  // namespace icc
