#include "table/header.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "io/record.hpp"
#include "io/unicode.hpp"
#include "table/formats.hpp"
#include "table/numbers.hpp"

namespace icc {
namespace {

Header header_at(std::string_view text, size_t start, char separator, const Names& names) {
  Record record = first_record(text.substr(start), separator);
  if (separator == ' ')
    record.fields = first_record(SpaceNormaliser()(text.substr(start, record.bytes)), ' ').fields;
  for (std::string& field : record.fields) {
    field = composed(field);
    if (!position_of(names, field)) field = std::string(unguarded(field));
  }
  return {record.fields, separator, start + record.bytes, matching_columns(record.fields, names).size()};
}

Header best_header(std::string_view text, std::string_view separators, const Names& names) {
  constexpr int most_lines_above = 100;
  Header best;
  size_t start = text.size() - without_byte_order_mark(text).size();
  for (int line = 0; line < most_lines_above && start < text.size(); ++line) {
    for (const char separator : separators) {
      const Header header = header_at(text, start, separator, names);
      // With no match at all, the widest line makes the most useful error.
      if (header.matches > best.matches || (best.matches == 0 && header.names.size() > best.names.size()))
        best = header;
    }
    if (best.matches >= names.size() && best.names.size() > 1) break;
    start = std::min(text.find_first_of("\r\n", start), text.size());
    start += text.substr(start, 2) == "\r\n" ? 2 : 1;
  }
  return best;
}

/// R leaves the header one cell short for them. A separator at each line's end, a decimal comma or a
/// forgotten name does the same, so the first cells must also look like names.
bool has_row_names(std::string_view body, const Header& header) {
  constexpr size_t enough = 200;
  std::set<std::string> seen;
  bool ends_in_a_cell = false;
  while (seen.size() < enough && !trim(body).empty()) {
    const Record record = first_record(body, header.separator);
    body.remove_prefix(record.bytes);
    if (record.fields.size() != header.names.size() + 1) break;
    const auto number = parse_number(record.fields.front());
    if ((number && *number != std::floor(*number)) || !seen.insert(record.fields.front()).second)
      return false;
    ends_in_a_cell = ends_in_a_cell || !record.fields.back().empty();
  }
  return ends_in_a_cell && seen.size() > 1;
}

}  // namespace

Header find_header(std::string_view text, const Names& names) {
  Header header = best_header(text, field_separators, names);
  // Spaces come last, since a title may hold the names too, and only for a header that nothing else parts.
  if (header.matches < names.size() && (header.matches == 0 || header.names.size() == 1)) {
    const Header spaced = best_header(text, " ", names);
    if (spaced.matches > std::max<size_t>(header.matches, 1)) header = spaced;
  }
  const std::string_view body = text.substr(header.end);
  if (has_row_names(header.separator == ' ' ? SpaceNormaliser()(body) : body, header))
    header.names.insert(header.names.begin(), "");
  return header;
}

std::string SpaceNormaliser::operator()(std::string_view block) {
  std::string text;
  for (const char letter : block) {
    const bool ends_line = letter == '\n' || letter == '\r';
    if (!is_quoted_ && (letter == ' ' || letter == '\t')) {
      waiting_ = in_line_ ? ' ' : 0;
      continue;
    }
    const char waited = std::exchange(waiting_, is_quoted_ && letter == '\\' ? letter : 0);
    const bool is_escaped = waited == '\\' && letter == '"';
    if (waited == '\\' || (waited == ' ' && !ends_line)) text += is_escaped ? '"' : waited;
    if (waiting_ == 0) text += letter;
    if (letter == '"' && !is_escaped) is_quoted_ = !is_quoted_;
    in_line_ = !ends_line;
  }
  return text;
}

}  // namespace icc
