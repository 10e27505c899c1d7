#include "table/table_file.hpp"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <arrow/util/compression.h>

#include <algorithm>

#include "table/formats.hpp"

namespace icc {
namespace {

std::optional<arrow::Compression::type> compression_of(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return arrow::Compression::GZIP;
  if (start.starts_with("\x28\xb5\x2f\xfd")) return arrow::Compression::ZSTD;
  if (start.starts_with("\x04\x22\x4d\x18")) return arrow::Compression::LZ4_FRAME;
  if (start.starts_with("BZh") && start.find("1AY&SY") == 4) return arrow::Compression::BZ2;
  return std::nullopt;
}

}  // namespace

TableFile rereadable(TableFile file) {
  std::error_code ignored;
  const bool is_standard_input = file.path == "-";
  if (!is_standard_input && !is_fifo(file.path, ignored) && file.path != "/dev/stdin") return file;
  file.bytes = arrow::Buffer::FromString(bytes_of(is_standard_input ? "/dev/stdin" : file.path));
  if (is_standard_input) file.path = "standard input";
  return file;
}

std::vector<Path> parts_of(const Path& folder) {
  if (exists(folder / "_delta_log")) {
    throw InputError(folder.string() + " is a Delta table, whose folder also holds rows that were deleted",
                     "save the table as Parquet");
  }
  std::vector<Path> parts;
  for (auto entry = std::filesystem::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
    if (entry->path().filename().string().find_first_of("_.") == 0) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      parts.push_back(entry->path());
    }
  }
  if (parts.empty()) throw InputError(folder.string() + " is a folder with no Parquet files");
  // So that part.10 comes after part.9.
  const auto padded = [](const Path& path) {
    return std::tuple(path.parent_path(), path.string().size(), path);
  };
  std::ranges::sort(parts, {}, padded);
  return parts;
}

std::string sha256_of(const TableFile& file) {
  if (file.bytes) return sha256(std::string_view(*file.bytes));
  return is_directory(file.path) ? sha256_of_files(parts_of(file.path)) : sha256_of_file(file.path);
}

std::shared_ptr<arrow::io::RandomAccessFile> open_stored(const TableFile& file) {
  if (file.bytes) return std::make_shared<arrow::io::BufferReader>(file.bytes);
  require_file(file.path);
  return checked(arrow::io::ReadableFile::Open(file.path, arrow::system_memory_pool()), file.path);
}

std::shared_ptr<arrow::io::InputStream> open_unpacked(const TableFile& file) {
  const auto compression = compression_of(std::string_view(*checked(open_stored(file)->Read(10), file.path)));
  if (!compression) return open_stored(file);
  const auto codec = checked(arrow::util::Codec::Create(*compression), file.path);
  return checked(
      arrow::io::CompressedInputStream::Make(codec.get(), open_stored(file), arrow::system_memory_pool()),
      file.path);
}

void for_each_block(const std::shared_ptr<arrow::io::InputStream>& stream, const Path& path,
                    const std::function<void(std::string_view)>& visit) {
  for (auto block = checked(stream->Read(block_bytes), path); block->size() > 0;
       block = checked(stream->Read(block_bytes), path)) {
    visit(std::string_view(*block));
  }
}

}  // namespace icc
