#include "io/record.hpp"

#include <arrow/csv/parser.h>
#include <arrow/memory_pool.h>

namespace icc {

Record first_record(std::string_view text, char separator) {
  auto options = arrow::csv::ParseOptions::Defaults();
  options.delimiter = separator;
  options.ignore_empty_lines = false;
  arrow::csv::BlockParser parser(arrow::system_memory_pool(), options, /*num_cols=*/-1, /*first_row=*/1,
                                 /*max_num_rows=*/1);
  constexpr size_t longest = 1U << 20U;
  uint32_t bytes = 0;
  if (!parser.ParseFinal(text.substr(0, longest), &bytes).ok() || parser.num_rows() == 0) return {};

  Record record{.fields = {}, .bytes = std::min<size_t>(bytes, text.size())};
  const auto add = [&](const uint8_t* data, uint32_t size, bool /*quoted*/) {
    record.fields.emplace_back(clean_cell(std::string(data, std::next(data, size))));
    return arrow::Status::OK();
  };
  return parser.VisitLastRow(add).ok() ? record : Record{};
}

std::string_view clean_cell(std::string_view cell) {
  const std::string_view inner = trim(cell);
  const bool hid_quotes =
      inner.size() > 1 && cell.front() != '"' && inner.front() == '"' && inner.back() == '"';
  return hid_quotes ? trim(inner.substr(1, inner.size() - 2)) : inner;
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && cell.find_first_of("=+-@") == 1 ? cell.substr(1) : cell;
}

int64_t count_lines(std::string_view text) {
  int64_t lines = 0;
  char previous = 0;
  for (const char letter : text) {
    if (letter == '\r' || (letter == '\n' && previous != '\r')) ++lines;
    previous = letter;
  }
  return lines;
}

}  // namespace icc
