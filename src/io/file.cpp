#include "io/file.hpp"

#include <openssl/evp.h>
#include <unistd.h>

#include <array>
#include <format>
#include <fstream>
#include <memory>
#include <sstream>
#include <utility>
#include <vector>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "icc/core/text.hpp"
#include "io/unicode.hpp"

namespace icc {
namespace {

/// Of the streams that `open` gives for each of the `sources` in turn.
std::string sha256_of_streams(const auto& sources, const auto& open) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(hash.get(), EVP_sha256());
  std::vector<char> block(1U << 16U);
  for (const auto& source : sources) {
    auto stream = open(source);
    while (stream.read(block.data(), std::ssize(block)).gcount() > 0)
      EVP_DigestUpdate(hash.get(), block.data(), stream.gcount());
  }
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(hash.get(), digest.data(), nullptr);
  std::string hex;
  for (const auto byte : digest) hex += std::format("{:02x}", byte);
  return hex;
}

}  // namespace

void require_file(const Path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!exists(status)) throw InputError(std::format("{}: no such file", path.string()));
  if (!is_regular_file(status)) throw InputError(std::format("{} is not a regular file", path.string()));
  if (!std::ifstream(path))
    throw InputError(std::format("{} cannot be read", path.string()), "check its permissions");
}

void require_writable(const Path& folder) {
  Path nearest = absolute(folder);
  while (!exists(nearest)) nearest = nearest.parent_path();
  if (!is_directory(nearest) || access(nearest.c_str(), W_OK) != 0) {
    throw InputError(
        std::format("cannot write {}: {} is not a writable folder", folder.string(), nearest.string()),
        "choose another --out");
  }
}

std::string extension_of(const Path& path) { return lowercase(path.extension().string()); }

std::string bytes_of(const Path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

std::string read_file(const Path& path) {
  require_file(path);
  if (std::cmp_greater(file_size(path), limits::text_file_bytes)) {
    throw InputError(
        std::format("{} is over the limit of {} bytes", path.string(), with_commas(limits::text_file_bytes)));
  }
  return bytes_of(path);
}

std::string read_text_file(const Path& path) {
  const std::string text = read_file(path);
  if (!is_utf8(text))
    throw InputError(std::format("{} is not UTF-8 text", path.string()), "save it as UTF-8");
  return composed(without_byte_order_mark(text));
}

void write_file(const Path& path, std::string_view content) {
  write_file(path, [&](std::ostream& out) { out << content; });
}

Content content_of(const Path& path) {
  return [path](std::ostream& out) {
    std::ifstream file(path, std::ios::binary);
    if (file.peek() != EOF) out << file.rdbuf();
    // A copy that stops part of the way is no failure to the stream.
    if (!file.is_open() || (!file.eof() && file.peek() != EOF)) out.setstate(std::ios::badbit);
  };
}

void write_file(const Path& path, const Content& content) {
  const Path draft = path.parent_path() / std::format(".{}.{}", path.filename().string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  content(file);
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) rename(draft, path, error);
  if (file && !error) return;
  std::error_code ignored;
  remove(draft, ignored);
  throw WriteError(path, error);
}

void make_folder(const Path& path) {
  std::error_code error;
  create_directories(path, error);
  if (error) throw WriteError(path, error);
}

void fail_to_write(const Path& path) { throw WriteError(path, {errno, std::generic_category()}); }

std::string sha256(std::string_view bytes) {
  return sha256_of_streams(std::array{bytes}, [](auto all) { return std::istringstream(std::string(all)); });
}

std::string sha256_of_file(const Path& path) { return sha256_of_files({path}); }

std::string sha256_of_files(const std::vector<Path>& paths) {
  return sha256_of_streams(paths, [](const Path& path) { return std::ifstream(path); });
}

}  // namespace icc
