#pragma once

#include <functional>
#include <string>

#include "io/file.hpp"
#include "io/json.hpp"

namespace icc::test {

/// A path from the top of the checkout.
std::string source_path(const std::string& relative);
std::string fixture(const std::string& name);
std::string program_path();

/// A path in a folder that lasts as long as this process.
std::string scratch(const std::string& name);
/// Writes the file there, and returns its path.
std::string scratch_file(const std::string& name, const std::string& content);
std::string contents(const Path& path);
Json json_file(const Path& path);

/// The message and hint of the InputError that `action` throws, or "no error".
std::string refusal(const std::function<void()>& action);

}  // namespace icc::test
