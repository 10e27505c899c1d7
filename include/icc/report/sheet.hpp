#pragma once

#include <string>
#include <vector>

#include "icc/core/text.hpp"
#include "icc/io/json.hpp"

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

struct TextStyle {
  bool bars = false;
  bool colour = false;
};

std::string render_text(const Sheets& sheets, TextStyle style);
std::string render_html(const Sheets& sheets);

/// From a list of objects, whose keys become the header. Nested keys are joined by '_'.
std::string render_csv(const Json& records);
/// One line. Text that a spreadsheet would run as a formula gains a leading apostrophe.
std::string csv_line(const Names& cells);

/// For HTML and SVG alike.
std::string escape_markup(std::string_view text);
/// Control characters, which could drive a terminal or break a line, become spaces.
std::string printable(std::string_view text);
/// In characters, not bytes.
size_t display_width(std::string_view text);

/// With `decimals` places, and never "-0.000".
std::string fixed(double value, int decimals = 3);
/// To four significant digits.
std::string significant(double value);

}  // namespace icc
