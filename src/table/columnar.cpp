#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/feather.h>
#include <arrow/ipc/reader.h>
#include <arrow/scalar.h>
#include <arrow/table.h>
#include <arrow/util/uri.h>
#include <parquet/arrow/reader.h>

#include <numeric>

#include "core/dates.hpp"
#include "io/unicode.hpp"
#include "table/formats.hpp"

namespace icc {
namespace {

using Values = std::shared_ptr<arrow::ChunkedArray>;

/// A file whose columns can be read one at a time.
struct Columns {
  std::shared_ptr<arrow::Schema> schema;
  std::function<Values(int column)> read;
};

std::shared_ptr<arrow::io::RandomAccessFile> open_seekable(const TableFile& file) {
  const auto stream = open_unpacked(file);
  if (auto seekable = std::dynamic_pointer_cast<arrow::io::RandomAccessFile>(stream)) return seekable;
  std::string bytes;
  for_each_block(stream, file.path, [&](std::string_view block) { bytes += block; });
  return arrow::io::BufferReader::FromString(std::move(bytes));
}

Columns open_columns(const TableFile& file, Format format) {
  const Path& path = file.path;
  if (format == Format::parquet) {
    const std::shared_ptr reader =
        checked(parquet::arrow::OpenFile(open_seekable(file), arrow::system_memory_pool()), path);
    limit_rows(reader->parquet_reader()->metadata()->num_rows(), path.string());
    Columns columns{{}, [reader, path](int column) {
                      Values values;
                      check(reader->ReadColumn(column, &values), path);
                      return values;
                    }};
    check(reader->GetSchema(&columns.schema), path);
    return columns;
  }
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.memory_pool = arrow::system_memory_pool();
  options.use_threads = false;
  if (format == Format::feather) {
    const auto reader = checked(arrow::ipc::feather::Reader::Open(open_seekable(file), options), path);
    return {reader->schema(), [reader, path](int column) {
              std::shared_ptr<arrow::Table> table;
              check(reader->Read(std::vector{column}, &table), path);
              return table->column(0);
            }};
  }
  const auto reader = checked(arrow::ipc::RecordBatchStreamReader::Open(open_seekable(file), options), path);
  const auto table = checked(reader->ToTable(), path);
  return {table->schema(), [table](int column) { return table->column(column); }};
}

/// Arrow would need the system's database of zones to print these, though they are stored in UTC.
Values zoned_times_as_text(const arrow::ChunkedArray& times, arrow::TimeUnit::type unit, const Path& path) {
  const double per_day = 86'400 * std::pow(1000, static_cast<int>(unit));
  arrow::StringBuilder builder(arrow::system_memory_pool());
  for (const auto& chunk : times.chunks()) {
    for (const auto time : arrow::TimestampArray(chunk->data()))
      check(builder.Append(time ? spell_moment({static_cast<double>(*time) / per_day, true}) : ""), path);
  }
  return std::make_shared<arrow::ChunkedArray>(checked(builder.Finish(), path));
}

/// As text, a column is typed by the same rules as in a CSV. Numbers print exactly.
Values as_text(const Values& values, const std::string& name, const Path& path) {
  check(values->ValidateFull(), path);
  const auto* const times = dynamic_cast<const arrow::TimestampType*>(values->type().get());
  if (times != nullptr && !times->timezone().empty())
    return zoned_times_as_text(*values, times->unit(), path);
  if (const auto text = arrow::compute::Cast(values, arrow::utf8()); text.ok()) return text->chunked_array();
  throw InputError(std::format("{}: column '{}' holds {}, not numbers or text", path.string(), name,
                               values->type()->ToString()));
}

/// None unless it is stored as a category. Only one with an order gets its levels.
std::optional<Variable> stored_category(const arrow::ChunkedArray& values, const Path& path) {
  const auto* const type = dynamic_cast<const arrow::DictionaryType*>(values.type().get());
  if (type == nullptr) return std::nullopt;
  Variable variable{"", Kind::unordered};
  if (!type->ordered()) return variable;
  for (const auto& chunk : values.chunks()) {
    const auto dictionary = arrow::DictionaryArray(chunk->data()).dictionary();
    if (dictionary->length() > limits::levels) return variable;
    for (int64_t i = 0; i < dictionary->length(); ++i) {
      const std::string level = checked(dictionary->GetScalar(i), path)->ToString();
      if (position_of(variable.written_levels, level)) continue;
      variable.written_levels.push_back(level);
      variable.levels.push_back(composed(trim(level)));
    }
  }
  variable.kind = Kind::ordered;
  return variable;
}

void number_rows(TextTable& table, int64_t rows) {
  limit_rows(rows, table.source);
  table.lines.resize(rows);
  std::iota(table.lines.begin(), table.lines.end(), 1);
}

/// With a column for each folder named column=value on its path.
TextTable read_part(const Path& folder, const Path& path, const Names& names, Extent extent) {
  if (!checked(open_stored({path})->Read(4), path)->Equals(arrow::Buffer("PAR1")))
    throw InputError(
        std::format("{} is a folder, and {} in it is not Parquet", folder.string(), path.filename().string()),
        "name one file, or a folder of Parquet parts");
  TextTable part = read_columnar({path}, Format::parquet, names, extent);
  for (const Path& step : path.parent_path().lexically_relative(folder)) {
    const Names sides = split(step.string(), '=');
    if (sides.size() != 2 || position_of(part.header, arrow::util::UriUnescape(sides[0]))) continue;
    const arrow::StringScalar value(
        sides[1] == "__HIVE_DEFAULT_PARTITION__" ? "" : arrow::util::UriUnescape(sides[1]));
    part.header.push_back(arrow::util::UriUnescape(sides[0]));
    part.columns.push_back(std::make_shared<arrow::ChunkedArray>(
        checked(arrow::MakeArrayFromScalar(value, std::ssize(part.lines)), path)));
  }
  return part;
}

}  // namespace

TextTable read_columnar(const TableFile& file, Format format, const Names& names, Extent extent) try {
  const Columns columns = open_columns(file, format);
  TextTable table{.source = file.path.string()};
  for (const auto& name : columns.schema->field_names()) table.header.push_back(composed(trim(name)));
  table.columns.resize(table.header.size());
  if (extent == Extent::header) return table;

  for (const int column : matching_columns(table.header, names)) {
    const Values values = columns.read(column);
    if (table.lines.empty()) number_rows(table, values->length());
    if (values->length() != std::ssize(table.lines))
      throw InputError(table.source + " has columns of different lengths");
    table.columns[column] = as_text(values, table.header[column], file.path);
    table.categories[column] = stored_category(*values, file.path);
  }
  return table;
} catch (const parquet::ParquetException& error) {
  throw InputError(std::format("cannot read {}: {}", file.path.string(), error.what()));
}

TextTable read_folder(const Path& folder, const Names& names, Extent extent) {
  const std::vector<Path> paths = parts_of(folder);
  TextTable table = read_part(folder, paths.front(), names, Extent::header);
  table.source = folder.string();
  if (extent == Extent::header) return table;

  std::map<int, arrow::ArrayVector> chunks;
  int64_t rows = 0;
  for (const Path& path : paths) {
    const TextTable part = read_part(folder, path, names, extent);
    if (part.header != table.header)
      throw InputError(std::format("{} and {} have different columns", paths.front().string(), path.string()),
                       "name a folder that holds the parts of one table");
    for (const int column : matching_columns(table.header, names))
      std::ranges::copy(part.columns[column]->chunks(), std::back_inserter(chunks[column]));
    table.categories.insert(part.categories.begin(), part.categories.end());
    limit_rows(rows += std::ssize(part.lines), table.source);
  }
  for (const auto& [column, own] : chunks)
    table.columns[column] = std::make_shared<arrow::ChunkedArray>(own, arrow::utf8());
  number_rows(table, rows);
  return table;
}

}  // namespace icc
