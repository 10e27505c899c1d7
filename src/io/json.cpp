#include "io/json.hpp"

#include <format>
#include <set>
#include <vector>

#include "core/limits.hpp"
#include "icc/core/error.hpp"

namespace icc {

Json parse_json(std::string_view text, const std::string& source) {
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > limits::nesting)
      throw InputError(std::format("{} nests deeper than the limit of {}", source, limits::nesting));
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second) {
      throw InputError(std::format("{} has the key {} twice", source, parsed.dump()), "merge the two");
    }
    return true;
  };
  try {
    return Json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw InputError(std::format("{} is not valid JSON:{}", source, reason.substr(reason.find(']') + 1)));
  }
}

std::string to_line(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace icc
