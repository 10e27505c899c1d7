#include "report/svg.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "report/sheet.hpp"

namespace icc {
namespace {

std::string coordinates(Point point) { return std::format("{:.1f},{:.1f} ", point.x, point.y); }

std::string shorten(std::string_view text, double size, double room) {
  if (text_width(text, size) <= room) return std::string(text);
  Names letters;
  for (const char byte : text) {
    if (letters.empty() || display_width({&byte, 1}) == 1) letters.emplace_back();
    letters.back() += byte;
  }
  // Long names tend to differ at their ends.
  for (auto kept = std::min<int64_t>(std::ssize(letters) - 1, 200); kept > 1; --kept) {
    const std::string shorter = join({letters.begin(), letters.begin() + (kept - (kept / 2))}, "") + "…" +
                                join({letters.end() - (kept / 2), letters.end()}, "");
    if (text_width(shorter, size) <= room) return shorter;
  }
  return "…";
}

Svg draw_legend(const Names& names, double width) {
  constexpr double line_height = 20;
  Svg drawn(width, 0);
  Point at{8, line_height / 2};
  for (size_t i = 0; i < names.size(); ++i) {
    const double room = std::min(text_width(names[i]), 220.0);
    if (at.x + room + 34 > width && at.x > 8) at = {8, at.y + line_height};
    Stroke stroke = series_stroke(i);
    stroke.width = 4;
    drawn.line({at, {at.x + 24, at.y}}, stroke);
    drawn.text({at.x + 30, at.y}, names[i], {}, room);
    at.x += room + 46;
  }
  Svg legend(width, names.empty() ? 0 : at.y + line_height);
  legend.place(drawn, {0, 2});
  return legend;
}

}  // namespace

void Svg::rectangle(Point corner, Point size, std::string_view fill, std::string_view outline) {
  body_ +=
      std::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}" stroke="{}"/>)",
                  std::min(corner.x, corner.x + size.x), std::min(corner.y, corner.y + size.y),
                  std::abs(size.x), std::abs(size.y), fill, outline);
}

void Svg::path(const std::string& commands, const Stroke& stroke) {
  body_ += std::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}"/>)",
                       commands, stroke.colour, stroke.width, stroke.dashes.empty() ? "none" : stroke.dashes);
}

void Svg::line(const Points& points, const Stroke& stroke) {
  std::string commands = "M";
  for (const Point point : points) commands += coordinates(point);
  path(commands, stroke);
}

void Svg::segments(const Points& ends, const Stroke& stroke) {
  std::string commands;
  for (size_t i = 0; i < ends.size(); ++i) commands += (i % 2 == 0 ? "M" : "") + coordinates(ends[i]);
  path(commands, stroke);
}

void Svg::curve(const Points& points, const Stroke& stroke) {
  std::string commands = "M" + coordinates(points.front());
  for (size_t i = 1; i < points.size(); ++i) {
    const double middle = (points[i - 1].x + points[i].x) / 2;
    commands += "C" + coordinates({middle, points[i - 1].y}) + coordinates({middle, points[i].y}) +
                coordinates(points[i]);
  }
  path(commands, stroke);
}

void Svg::polygon(const Points& points, std::string_view fill, double opacity) {
  std::string list;
  for (const Point point : points) list += coordinates(point);
  body_ += std::format(R"(<polygon points="{}" fill="{}" fill-opacity="{}"/>)", list, fill, opacity);
}

void Svg::text(Point at, std::string_view content, const Font& font, double room) {
  const std::string shown = shorten(content, font.size * (font.bold ? 1.1 : 1), room);
  body_ +=
      std::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" text-anchor="{}" fill="{}"{}>{}{}</text>)",
                  at.x, at.y + (0.35 * font.size), font.size, font.anchor, font.colour,
                  font.bold ? R"( font-weight="bold")" : "", escape_markup(shown),
                  shown == content ? "" : "<title>" + escape_markup(content) + "</title>");
}

void Svg::place(const Svg& other, Point corner) {
  body_ += std::format("<g transform=\"translate({:.1f},{:.1f})\">{}</g>\n", corner.x, corner.y, other.body_);
}

std::string Svg::render() const {
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
      R"(font-family="Helvetica, Arial, sans-serif"><rect width="100%" height="100%" fill="white"/>{2}</svg>)"
      "\n",
      width_, height_, body_);
}

double text_width(std::string_view text, double size) {
  double ems = 0;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    const bool is_wide = std::isupper(code) != 0 || byte == 'm' || byte == 'w' || code >= 0xe0;
    ems += static_cast<double>(display_width({&byte, 1})) * (is_wide ? 0.9 : 0.56);
  }
  return ems * size;
}

Stroke series_stroke(size_t index) {
  const Names colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000"};
  const Names dashes{"", "6 3", "2 2"};
  return {colours[index % colours.size()], 1.8, dashes[index / colours.size() % dashes.size()]};
}

std::string shade(double fraction) {
  const auto channel = [&](double darkest) {
    return std::lround(std::lerp(255, darkest, std::clamp(fraction, 0.0, 1.0)));
  };
  return std::format("#{:02x}{:02x}{:02x}", channel(0), channel(84), channel(147));
}

std::string ink_on_shade(double fraction) { return fraction > 0.62 ? "white" : "#111"; }

Svg arrange(const std::vector<Svg>& panels, size_t columns, const Names& legend) {
  Point cell;
  for (const auto& panel : panels) cell = {std::max(cell.x, panel.width()), std::max(cell.y, panel.height())};
  const auto corner = [&](size_t column, size_t row) {
    return Point{cell.x * static_cast<double>(column), cell.y * static_cast<double>(row)};
  };
  const Point extent = corner(std::min(columns, panels.size()), (panels.size() + columns - 1) / columns);
  const Svg key = draw_legend(legend, extent.x);
  Svg whole(extent.x, extent.y + key.height());
  whole.place(key, {});
  for (size_t i = 0; i < panels.size(); ++i) {
    const Point at = corner(i % columns, i / columns);
    whole.place(panels[i], {at.x, at.y + key.height()});
  }
  return whole;
}

}  // namespace icc
