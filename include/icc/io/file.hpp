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

}  // namespace icc
