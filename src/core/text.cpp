#include "icc/core/text.hpp"

#include <boost/locale/utf.hpp>
#include <boost/spirit/home/support/char_encoding/unicode/query.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>
#include <utility>

namespace icc {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replace = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view no_break = "\u00a0";
  while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break))) {
    text.remove_prefix(is_space(text.front()) ? 1 : no_break.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break))) {
    text.remove_suffix(is_space(text.back()) ? 1 : no_break.size());
  }
  return text;
}

std::string lowercase(std::string_view text) {
  namespace unicode = boost::spirit::ucd;
  using Utf8 = boost::locale::utf::utf_traits<char>;
  std::string lower;
  for (const char* at = text.begin(); at != text.end();) {
    const char* const start = at;
    const auto letter = Utf8::decode(at, text.end());
    if (boost::locale::utf::is_valid_codepoint(letter)) {
      // Through the capital, so that both forms of sigma meet.
      Utf8::encode(unicode::to_lowercase(unicode::to_uppercase(letter)), std::back_inserter(lower));
    } else {
      lower.append(start, at);
    }
  }
  return lower;
}

std::string uppercase(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return upper;
}

std::string join(const Names& parts, std::string_view separator) {
  std::string joined;
  for (size_t i = 0; i < parts.size(); ++i) joined.append(i == 0 ? "" : separator).append(parts[i]);
  return joined;
}

std::string first_few(Names items, size_t few, std::string_view separator) {
  const size_t count = items.size();
  items.resize(std::min(count, few));
  if (count > few) items.push_back(std::format("and {} more", count - few));
  return join(items, separator);
}

Names split(std::string_view text, char separator) {
  Names parts;
  for (const auto part : std::views::split(text, separator)) {
    parts.emplace_back(trim(std::string_view(part.begin(), part.end())));
  }
  return parts;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

std::optional<bool> as_boolean(std::string_view text) {
  const std::string word = lowercase(text);
  if (word == "yes" || word == "true") return true;
  if (word == "no" || word == "false") return false;
  return std::nullopt;
}

std::string with_commas(int64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string fixed(double value, int decimals) {
  const std::string text = std::format("{:.{}f}", value, decimals);
  return text.find_first_not_of("-0.") == std::string::npos && text.starts_with('-') ? text.substr(1) : text;
}

std::string significant(double value) {
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (size < 1e-5 || size >= 1e9 || std::isnan(size)) return std::format("{:.3e}", value);
  return fixed(value, std::max(0, 3 - static_cast<int>(std::floor(std::log10(size)))));
}

std::string exactly(double value) {
  const bool is_whole = value == std::round(value) && std::abs(value) < 0x1p53;
  return is_whole ? std::format("{:.0f}", value) : std::format("{}", value);
}

std::string briefly(const Value& value) {
  const auto* const text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : std::format("{:g}", std::get<double>(value));
}

std::optional<int64_t> position_of(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

std::optional<int64_t> position_in_any_case(const Names& names, std::string_view name) {
  if (const auto exact = position_of(names, name)) return exact;
  const std::string wanted = lowercase(name);
  if (std::ranges::count(names, wanted, lowercase) != 1) return std::nullopt;
  return std::ranges::find(names, wanted, lowercase) - names.begin();
}

std::string suggestion(std::string_view name, const Names& candidates) {
  if (candidates.empty()) return {};
  const auto distance = [&](const std::string& other) {
    return edit_distance(lowercase(name), lowercase(other));
  };
  const auto nearest = std::ranges::min_element(candidates, {}, distance);
  if (distance(*nearest) <= std::max(name.size(), nearest->size()) / 2) {
    return std::format("did you mean '{}'?", *nearest);
  }
  constexpr size_t most_listed = 20;
  Names listed = candidates;
  if (listed.size() > most_listed) {
    listed.resize(most_listed);
    listed.emplace_back("...");
  }
  return "choose from: " + join(listed);
}

}  // namespace icc
