#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace icc {

using Path = std::filesystem::path;

/// Throws InputError unless `path` is a file that can be read.
void require_file(const Path& path);
/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// The bytes of a small file.
std::string read_file(const Path& path);

/// A small UTF-8 file, such as a config or a graph, composed and without its byte order mark.
std::string read_text_file(const Path& path);
/// Replaces `path` in one step, so that a reader or an interruption never meets half a file.
void write_file(const Path& path, std::string_view content);
/// In hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha256_of_file(const Path& path);

bool is_utf8(std::string_view bytes);
std::string to_utf8(std::string_view bytes, const std::string& encoding);
/// Unicode's composed form (NFC), so that an accent is the same however it was typed. Other bytes pass as
/// they are.
std::string composed(std::string_view text);
/// Without case, accents or the difference between wide and narrow letters.
std::string folded(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

}  // namespace icc
