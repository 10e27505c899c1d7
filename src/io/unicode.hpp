#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace icc {

bool is_utf8(std::string_view bytes);

/// Converts a stream to UTF-8 block by block; an empty block ends it. Throws InputError at a bad byte.
class Utf8Converter {
 public:
  explicit Utf8Converter(std::string encoding);
  std::string operator()(std::string_view block);

 private:
  std::string encoding_;
  std::shared_ptr<void> converter_;
  std::string pending_;  // The start of a character that the last block cut short.
  size_t converted_ = 0;
};

/// Unicode's composed form (NFC), so that an accent is the same however it was typed. Other bytes pass as
/// they are.
std::string composed(std::string_view text);
/// Without case, accents or the difference between wide and narrow letters.
std::string folded(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

}  // namespace icc
