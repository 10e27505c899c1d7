#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace icc {

struct Point {
  double x = 0;
  double y = 0;
};
using Points = std::vector<Point>;

struct Stroke {
  std::string colour = "#222";
  double width = 1;
  std::string dashes{};
};

struct Font {
  std::string anchor = "start";  ///< Or "middle", or "end".
  double size = 12;
  std::string colour = "#222";
  bool bold = false;
};

/// A drawing in pixels, with y downwards. All text is escaped.
class Svg {
 public:
  Svg(double width, double height) : width_(width), height_(height) {}

  [[nodiscard]] double width() const { return width_; }
  [[nodiscard]] double height() const { return height_; }

  void rectangle(Point corner, Point size, std::string_view fill, std::string_view outline = "none");
  void line(const Points& points, const Stroke& stroke);
  /// Separate lines, from each even point to the next.
  void segments(const Points& ends, const Stroke& stroke);
  /// Through the points, level at each.
  void curve(const Points& points, const Stroke& stroke);
  void polygon(const Points& points, std::string_view fill, double opacity = 1);
  /// Centred vertically on `at`. Text wider than `room` loses its middle.
  void text(Point at, std::string_view content, const Font& font = {}, double room = 1e9);
  void place(const Svg& other, Point corner);

  /// A whole SVG document, which HTML can also hold inline.
  [[nodiscard]] std::string render() const;

 private:
  void path(const std::string& commands, const Stroke& stroke);

  double width_;
  double height_;
  std::string body_;
};

/// An estimate that errs wide, since the reader's font is unknown.
double text_width(std::string_view text, double size = 12);

/// Okabe and Ito's colours, which colour-blind readers can tell apart; beyond them, dashes differ too.
Stroke series_stroke(size_t index);
/// From white at 0 to dark blue at 1, and a text colour that shows on it.
std::string shade(double fraction);
std::string ink_on_shade(double fraction);

/// Panels in rows of `columns`, under a legend of the first series' colours.
Svg arrange(const std::vector<Svg>& panels, size_t columns, const std::vector<std::string>& legend = {});

}  // namespace icc
