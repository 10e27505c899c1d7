#include "io/unicode.hpp"

#include <arrow/util/utf8.h>
#include <iconv.h>
#include <utf8proc.h>

#include <bit>
#include <format>
#include <vector>

#include "icc/core/error.hpp"

namespace icc {
namespace {

std::string mapped(std::string_view text, unsigned options) {
  const std::vector<utf8proc_uint8_t> bytes(text.begin(), text.end());
  utf8proc_uint8_t* result = nullptr;
  const auto size = utf8proc_map(bytes.data(), std::ssize(bytes), &result,
                                 static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  return size < 0 ? std::string(text) : std::string(result, std::next(result, size));
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  arrow::util::InitializeUTF8();
  return arrow::util::ValidateUTF8(bytes) && bytes.find('\0') == std::string_view::npos;
}

Utf8Converter::Utf8Converter(std::string encoding) : encoding_(std::move(encoding)) {
  iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
  if (std::bit_cast<intptr_t>(converter) == -1) {
    throw InputError(std::format("'{}' is not a known encoding", encoding_),
                     "try windows-1252, latin1 or utf-16");
  }
  converter_.reset(converter, iconv_close);
}

std::string Utf8Converter::operator()(std::string_view block) {
  pending_ += block;
  std::string text(3 * pending_.size(), '\0');
  char* from = pending_.data();
  char* to = text.data();
  size_t unread = pending_.size();
  size_t room = text.size();
  iconv(static_cast<iconv_t>(converter_.get()), &from, &unread, &to, &room);
  const bool split_by_block = errno == EINVAL && !block.empty();
  converted_ += pending_.size() - unread;
  if (unread > 0 && !split_by_block)
    throw InputError(std::format("byte {} is not {} text", converted_ + 1, encoding_));
  pending_.erase(0, pending_.size() - unread);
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
