#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "icc/core/path.hpp"

namespace icc {

/// Throws InputError unless `path` is a file that can be read.
void require_file(const Path& path);
/// Throws InputError unless files can be written in `folder`, once it is made.
void require_writable(const Path& folder);
/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// The bytes of a file that is known to be there, whatever its size.
std::string bytes_of(const Path& path);
/// The bytes of a small file.
std::string read_file(const Path& path);

/// A small UTF-8 file, such as a config or a graph, composed and without its byte order mark.
std::string read_text_file(const Path& path);
/// Replaces `path` in one step, so that a reader or an interruption never meets half a file.
void write_file(const Path& path, std::string_view content);
void write_file(const Path& path, const Content& content);
/// What a file holds when it comes to be written.
Content content_of(const Path& path);
/// With its parents. These two throw WriteError.
void make_folder(const Path& path);
/// Throws WriteError, with the cause that the last system call gave.
[[noreturn]] void fail_to_write(const Path& path);

/// In hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha256_of_file(const Path& path);
/// Of their bytes, one file after another.
std::string sha256_of_files(const std::vector<Path>& paths);

}  // namespace icc
