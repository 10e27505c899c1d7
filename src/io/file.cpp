#include "icc/io/file.hpp"

#include <arrow/util/utf8.h>
#include <iconv.h>
#include <openssl/evp.h>
#include <unistd.h>
#include <utf8proc.h>

#include <array>
#include <bit>
#include <format>
#include <fstream>
#include <memory>
#include <sstream>
#include <utility>
#include <vector>

#include "icc/core/error.hpp"
#include "icc/core/limits.hpp"
#include "icc/core/text.hpp"

namespace icc {
namespace {

template <typename Stream>
std::string sha256_of_stream(Stream stream) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(hash.get(), EVP_sha256());
  for (std::vector<char> block(1U << 16U); stream.read(block.data(), std::ssize(block)).gcount() > 0;) {
    EVP_DigestUpdate(hash.get(), block.data(), stream.gcount());
  }
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(hash.get(), digest.data(), nullptr);
  std::string hex;
  for (const auto byte : digest) hex += std::format("{:02x}", byte);
  return hex;
}

std::string mapped(std::string_view text, unsigned options) {
  const std::vector<utf8proc_uint8_t> bytes(text.begin(), text.end());
  utf8proc_uint8_t* result = nullptr;
  const auto size = utf8proc_map(bytes.data(), std::ssize(bytes), &result,
                                 static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  return size < 0 ? std::string(text) : std::string(result, std::next(result, size));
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

std::string extension_of(const Path& path) { return lowercase(path.extension().string()); }

std::string read_file(const Path& path) {
  require_file(path);
  if (std::cmp_greater(file_size(path), limits::text_file_bytes)) {
    throw InputError(
        std::format("{} is over the limit of {} bytes", path.string(), with_commas(limits::text_file_bytes)));
  }
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string read_text_file(const Path& path) {
  const std::string text = read_file(path);
  if (!is_utf8(text))
    throw InputError(std::format("{} is not UTF-8 text", path.string()), "save it as UTF-8");
  return composed(without_byte_order_mark(text));
}

void write_file(const Path& path, std::string_view content) {
  const Path draft = path.parent_path() / std::format(".{}.{}", path.filename().string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) rename(draft, path, error);
  if (!file || error) {
    const std::string reason = error.message();
    remove(draft, error);
    throw InputError(std::format("cannot write {}: {}", path.string(), reason));
  }
}

std::string sha256(std::string_view bytes) {
  return sha256_of_stream(std::istringstream(std::string(bytes)));
}

std::string sha256_of_file(const Path& path) {
  return sha256_of_stream(std::ifstream(path, std::ios::binary));
}

bool is_utf8(std::string_view bytes) {
  arrow::util::InitializeUTF8();
  return arrow::util::ValidateUTF8(bytes) && bytes.find('\0') == std::string_view::npos;
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (std::bit_cast<intptr_t>(converter) == -1) {
    throw InputError(std::format("'{}' is not a known encoding", encoding),
                     "try windows-1252, latin1 or utf-16");
  }
  std::string source(bytes);
  std::string text(3 * source.size(), '\0');
  char* from = source.data();
  char* to = text.data();
  size_t unread = source.size();
  size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0)
    throw InputError(std::format("byte {} is not {} text", source.size() - unread + 1, encoding));
  text.resize(text.size() - room);
  return text;
}

std::string composed(std::string_view text) { return mapped(text, UTF8PROC_STABLE); }

std::string folded(std::string_view text) {
  return mapped(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

}  // namespace icc
