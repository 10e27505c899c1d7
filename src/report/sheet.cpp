#include "report/sheet.hpp"

#include <boost/locale/utf.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace icc {
namespace {

/// C0 and C1, the line and paragraph separators, and the marks that reorder text.
bool is_control(uint32_t letter) {
  return letter < ' ' || (letter >= 0x7f && letter < 0xa0) || (letter >= 0x2028 && letter <= 0x202e) ||
         (letter >= 0x2066 && letter <= 0x2069);
}

/// Numbers line up on the right.
bool is_numeric(const Sheet& sheet, size_t column) {
  return column > 0 && std::ranges::all_of(sheet.rows, [&](const Names& row) {
           return row[column].empty() || row[column].find_first_not_of("0123456789,") == std::string::npos ||
                  parse_number(split(row[column], ' ').front()).has_value();
         });
}

std::string bar(double fraction, bool colour) {
  const auto eighths = static_cast<size_t>(std::lround(std::clamp(fraction, 0.0, 1.0) * 30 * 8));
  std::string blocks;
  for (size_t i = 0; i < eighths / 8; ++i) blocks += "█";
  blocks += Names{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths % 8];
  return colour ? "\033[34m" + blocks + "\033[0m" : blocks;
}

std::string text_table(const Sheet& sheet, TextStyle style) {
  std::vector<Names> lines = sheet.rows;
  lines.insert(lines.begin(), sheet.columns);
  Names rendered(lines.size());
  for (size_t column = 0; column < sheet.columns.size(); ++column) {
    size_t width = 0;
    for (const auto& line : lines) width = std::max(width, display_width(line[column]));
    const bool right = is_numeric(sheet, column);
    for (size_t row = 0; row < lines.size(); ++row) {
      const std::string padding(width - display_width(lines[row][column]), ' ');
      rendered[row] +=
          "  " + (right ? padding + printable(lines[row][column]) : printable(lines[row][column]) + padding);
    }
  }
  for (size_t row = 0; style.bars && row < sheet.bars.size(); ++row)
    rendered[row + 1] += "  " + bar(sheet.bars[row], style.colour);
  std::string text;
  for (const auto& line : rendered) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

void flatten(const Json& value, const std::string& key, Json& flat) {
  if (!value.is_object()) {
    flat[key] = value;
    return;
  }
  for (const auto& [name, part] : value.items())
    flatten(part, key.empty() ? name : std::format("{}_{}", key, name), flat);
}

std::string cell_text(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_array()) return join(value.get<Names>(), "; ");
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

std::string sheets_as_text(const Sheets& sheets, TextStyle style) {
  Names blocks;
  for (const auto& sheet : sheets) {
    std::string block =
        style.colour ? "\033[1m" + printable(sheet.title) + "\033[0m\n" : printable(sheet.title) + '\n';
    if (!sheet.rows.empty()) block += text_table(sheet, style);
    for (const auto& note : sheet.notes) block += printable(note) + '\n';
    blocks.push_back(block);
  }
  return join(blocks, "\n");
}

std::string sheets_as_html(const Sheets& sheets) {
  std::string html;
  for (const auto& sheet : sheets) {
    html += std::format("<h3>{}</h3>\n", escape_markup(sheet.title));
    std::vector<bool> numeric(sheet.columns.size());
    for (size_t i = 0; i < numeric.size(); ++i) numeric[i] = is_numeric(sheet, i);
    const auto row = [&](const Names& cells, std::string_view tag) {
      std::string line;
      for (size_t i = 0; i < cells.size(); ++i)
        line += std::format("<{0}{1}>{2}</{0}>", tag, numeric[i] ? R"( class="number")" : "",
                            escape_markup(cells[i]));
      return "<tr>" + line + "</tr>\n";
    };
    if (!sheet.rows.empty()) {
      html += "<div class=\"wide\"><table><thead>" + row(sheet.columns, "th") + "</thead>";
      for (const auto& cells : sheet.rows) html += row(cells, "td");
      html += "</table></div>\n";
    }
    if (!sheet.notes.empty())
      html += std::format("<p class=\"note\">{}</p>\n", escape_markup(join(sheet.notes, " ")));
  }
  return html;
}

std::string render_csv(const Json& records, bool with_header) {
  std::vector<Json> rows;
  Names header;
  for (const auto& record : records) {
    flatten(record, "", rows.emplace_back(Json::object()));
    for (const auto& [key, value] : rows.back().items()) {
      if (!position_of(header, key)) header.push_back(key);
    }
  }
  std::string csv = with_header ? csv_line(header) : "";
  for (const auto& row : rows) {
    Names cells;
    for (const auto& key : header) cells.push_back(cell_text(row.value(key, Json())));
    csv += csv_line(cells);
  }
  return csv;
}

std::string csv_line(const Names& cells) {
  Names written;
  for (std::string cell : cells) {
    const bool is_number = std::isfinite(parse_number(cell).value_or(NAN));
    if (!is_number && cell.find_first_of("=+-@\t\r") == 0) cell.insert(0, "'");
    if (cell.find_first_of(",;\"\t\r\n") != std::string::npos) {
      for (size_t at = cell.find('"'); at != std::string::npos; at = cell.find('"', at + 2))
        cell.insert(at, "\"");
      cell = std::format("\"{}\"", cell);
    }
    written.push_back(cell);
  }
  return join(written, ",") + '\n';
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    escaped += std::string_view("<>&\"'").find(letter) == std::string_view::npos
                   ? std::string(1, letter)
                   : std::format("&#{};", static_cast<int>(letter));
  }
  return escaped;
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const char* at = text.begin(); at != text.end();) {
    const char* const start = at;
    const auto letter = boost::locale::utf::utf_traits<char>::decode(at, text.end());
    if (!boost::locale::utf::is_valid_codepoint(letter) || letter == 0xfffe || letter == 0xffff) {
      safe += "\ufffd";
      at = std::next(start);
    } else {
      safe += is_control(letter) ? " " : std::string_view(start, at);
    }
  }
  return safe;
}

size_t display_width(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
}

}  // namespace icc
