#include "table/numbers.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace icc {
namespace {

/// "1,234,567" without its marks. Anything that is not grouped in threes comes back as it is.
std::string ungroup(std::string_view whole, std::string_view mark) {
  std::string digits;
  std::string_view rest = whole;
  while (rest.size() > mark.size() + 3 && rest.substr(rest.size() - 3 - mark.size(), mark.size()) == mark) {
    digits.insert(0, rest.substr(rest.size() - 3));
    rest.remove_suffix(3 + mark.size());
  }
  const std::string_view lead = rest.substr(rest.starts_with('-') || rest.starts_with('+') ? 1 : 0);
  return lead.empty() || lead.size() > 3 || lead.starts_with('0') ? std::string(whole)
                                                                  : std::string(rest) + digits;
}

}  // namespace

bool is_missing_marker(std::string_view cell) {
  constexpr std::array<std::string_view, 7> markers{"", "?", "na", "n/a", "#n/a", "nan", "null"};
  return cell.size() <= 4 && std::ranges::find(markers, lowercase(cell)) != markers.end();
}

std::optional<double> read_number(std::string_view cell, char decimal) {
  if (decimal == '.' || cell.find('.') == std::string_view::npos) {
    if (const auto plain = parse_number(cell)) return plain;
  }
  const size_t split = std::min(cell.find(decimal), cell.size());
  std::string text(cell.substr(0, split));
  if (text.starts_with("\u2212")) text.replace(0, 3, "-");
  if (text.find_first_of("0123456789") > 1 && split > 1) return std::nullopt;
  for (const std::string_view mark : {decimal == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f"})
    text = ungroup(text, mark);
  if (text.find('.') != std::string::npos) return std::nullopt;
  if (split < cell.size()) text.append(".").append(cell.substr(split + 1));
  return parse_number(text);
}

DecimalEvidence::DecimalEvidence(const Cells& cells) {
  constexpr int64_t enough = 1000;
  for (size_t row = 0; row < cells.size() && point_only + comma_only < enough; ++row) {
    if (cells[row].find_first_of(".,") == std::string_view::npos) continue;
    const bool by_point = read_number(cells[row], '.').has_value();
    const bool by_comma = read_number(cells[row], ',').has_value();
    if (by_point && by_comma && !doubtful) doubtful = row;
    if (by_point != by_comma) ++(by_point ? point_only : comma_only);
  }
}

char DecimalEvidence::mark() const {
  if (point_only + comma_only == 0) return 0;
  return comma_only > point_only ? ',' : '.';
}

}  // namespace icc
