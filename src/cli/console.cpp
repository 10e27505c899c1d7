#include "icc/cli/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <iostream>
#include <memory>
#include <mutex>

namespace icc {
namespace {

bool is_terminal(int stream) {
  const char* const kind = std::getenv("TERM");
  return isatty(stream) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool has_colour(int stream) {
  const char* const refusal = std::getenv("NO_COLOR");
  return is_terminal(stream) && (refusal == nullptr || std::string_view(refusal).empty());
}

/// Overwrites any progress bar.
void write_log(const std::string& text) {
  static std::mutex lock;
  const std::scoped_lock guard(lock);
  std::cerr << (is_terminal(STDERR_FILENO) ? "\r\033[K" : "") + text << std::flush;
}

void log_labelled(std::string_view label, int colour, const std::string& message) {
  const std::string tag = has_colour(STDERR_FILENO) ? std::format("\033[1;{}m{}:\033[0m", colour, label)
                                                    : std::format("{}:", label);
  write_log(std::format("{} {}\n", tag, printable(message)));
}

}  // namespace

void log_line(const Settings& settings, const std::string& line) {
  if (!settings.get<bool>("quiet")) write_log(printable(line) + '\n');
}

Progress begin_stage(const Settings& settings, const std::string& stage) {
  log_line(settings, stage);
  if (settings.get<bool>("quiet") || !is_terminal(STDERR_FILENO)) return {};
  return [shown = std::make_shared<std::atomic<int>>(-1)](double fraction) {
    constexpr int width = 40;
    const int filled = std::clamp(static_cast<int>(fraction * width), 0, width);
    if (shown->exchange(filled) != filled)
      write_log(std::format("[{:<{}}] {:3}%", std::string(filled, '#'), width, filled * 100 / width));
  };
}

void log_warnings(const Warnings& warnings) {
  for (const auto& warning : warnings) log_labelled("warning", 33, warning);
}

void log_error(const std::string& message, const std::string& hint) {
  log_labelled("error", 31, message);
  if (!hint.empty()) log_labelled("hint", 36, hint);
}

void print_result(const Settings& settings, const Json& document, const Sheets& sheets) {
  write_log("");
  const TextStyle style{.bars = is_terminal(STDOUT_FILENO), .colour = has_colour(STDOUT_FILENO)};
  std::cout << (settings.get<bool>("json") ? to_text(document) : render_text(sheets, style)) << std::flush;
  log_warnings(document.at("warnings"));
}

}  // namespace icc
