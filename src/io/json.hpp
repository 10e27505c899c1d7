#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace icc {

using Json = nlohmann::ordered_json;

/// Allows comments. Throws InputError, naming `source`, on bad syntax, a repeated key or deep nesting.
Json parse_json(std::string_view text, const std::string& source);
/// Indented, with a final newline.
std::string to_text(const Json& document);
std::string to_line(const Json& document);

}  // namespace icc
