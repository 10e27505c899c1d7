#pragma once

#include <string>
#include <vector>

#include "icc/core/text.hpp"
#include "icc/report/text_style.hpp"
#include "io/json.hpp"

namespace icc {

/// A table for people, with its cells already formatted.
struct Sheet {
  std::string title;
  Names columns{};
  std::vector<Names> rows{};
  Names notes{};
  std::vector<double> bars{};  ///< From 0 to 1, one for each row or none.
};

using Sheets = std::vector<Sheet>;

std::string sheets_as_text(const Sheets& sheets, TextStyle style);
std::string sheets_as_html(const Sheets& sheets);

/// From a list of objects, whose keys become the header. Nested keys are joined by '_'.
std::string render_csv(const Json& records, bool with_header = true);
/// One line. Text that a spreadsheet would run as a formula gains a leading apostrophe.
std::string csv_line(const Names& cells);

/// For HTML and SVG alike.
std::string escape_markup(std::string_view text);
/// Control characters, which could drive a terminal or break a line, become spaces, and bytes that are not
/// UTF-8 become U+FFFD.
std::string printable(std::string_view text);
/// In characters, not bytes.
size_t display_width(std::string_view text);

}  // namespace icc
