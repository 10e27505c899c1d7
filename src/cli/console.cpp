#include "cli/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <format>
#include <iostream>
#include <ranges>

#include "cli/memory.hpp"
#include "icc/core/error.hpp"
#include "io/file.hpp"
#include "report/sheet.hpp"

namespace icc {
namespace {

constexpr std::string_view clear_line = "\r\033[K";

bool is_terminal(int stream) {
  const char* const kind = std::getenv("TERM");
  return isatty(stream) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool has_colour(int stream) {
  const char* const refusal = std::getenv("NO_COLOR");
  return is_terminal(stream) && (refusal == nullptr || std::string_view(refusal).empty());
}

std::string labelled(std::string_view label, int colour, const std::string& message) {
  return has_colour(STDERR_FILENO) ? std::format("\033[1;{}m{}:\033[0m {}", colour, label, printable(message))
                                   : std::format("{}: {}", label, printable(message));
}

std::function<void(double)> progress_bar(bool in_lines) {
  return [in_lines, shown = std::make_shared<std::atomic<int>>(-1)](double fraction) {
    constexpr int width = 40;
    const int filled = std::clamp(static_cast<int>(fraction * width), 0, width);
    if (shown->exchange(filled) == filled) return;
    const int percent = filled * 100 / width;
    std::cerr << (in_lines ? std::format("progress: {}\n", percent)
                           : std::format("{}[{:<{}}] {:3}%", clear_line, std::string(filled, '#'), width,
                                         percent));
  };
}

}  // namespace

Parameters parameters(ConsoleOptions& options) {
  return {
      parameter("config", options.config, "A JSON file of these options; flags win over it"),
      parameter("threads", options.threads, "0 uses every core; results do not depend on it", {0, 4096}),
      parameter("device", options.device, "Where to compute"),
      parameter("json", options.json, "Print the result as JSON"),
      parameter("quiet", options.quiet, "Log only warnings and errors"),
      parameter("verbose", options.verbose, "Also log what was fitted, and why training stopped"),
      parameter("progress", options.progress, "Log each stage's progress in lines, for a program to read"),
      parameter("chart", options.chart, "Also write the result's main figure here, as SVG")};
}

std::optional<at::Device> find_gpu() {
  const auto kind = at::getAccelerator();
  if (!kind || !at::globalContext().getAcceleratorHooksInterface(kind).isAvailable()) return std::nullopt;
  return at::Device(*kind, 0);
}

Console::Console(ConsoleOptions options)
    : options_(std::move(options)),
      log_(std::make_shared<spdlog::logger>("icc", std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  log_->set_pattern(std::format("{}%v", is_terminal(STDERR_FILENO) ? clear_line : ""));  // Over any bar.
  if (!options_.chart.empty() && extension_of(options_.chart) != ".svg")
    throw InvalidOption("chart", "must name a file that ends in .svg");
  if (options_.quiet) log_->set_level(spdlog::level::warn);
  if (options_.verbose) log_->set_level(spdlog::level::debug);
}

Context Console::context() const {
  Context context{.threads = options_.threads,
                  .on_stage = [*this](std::string_view stage) { info(std::string(stage)); },
                  .on_memory_freed = release_freed_memory};
  if (options_.progress || (!options_.quiet && is_terminal(STDERR_FILENO)))
    context.on_progress = progress_bar(options_.progress);
  // Training is too many small steps for a GPU to pay, so "auto" is the CPU.
  if (options_.device != DeviceChoice::cuda) return context;
  if (const auto gpu = find_gpu()) return context.on(*gpu);
  throw InputError("--device cuda needs a GPU, and this icc sees none or was built without CUDA",
                   "use --device cpu; ICC_CUDA=1 scripts/build makes a CUDA build");
}

void Console::print(const Result& result, const Warnings& warnings) const {
  if (is_terminal(STDERR_FILENO)) std::cerr << clear_line;
  const TextStyle style{.bars = is_terminal(STDOUT_FILENO), .colour = has_colour(STDOUT_FILENO)};
  if (options_.json && isatty(STDOUT_FILENO) == 0) {
    write_json(std::cout, result);
  } else {
    std::cout << (options_.json ? for_output(render_json(result)) : render_text(result, style));
  }
  std::cout.flush();
  warn(describe(warnings));
  if (!options_.chart.empty()) write_file(options_.chart, render_chart(result));
}

std::string Console::for_output(const std::string& text) {
  if (isatty(STDOUT_FILENO) == 0) return text;
  Names lines;
  for (const auto line : std::views::split(text, '\n'))
    lines.push_back(printable({line.begin(), line.end()}));
  return join(lines, "\n");
}

void Console::detail(const std::string& line) const { log_->debug(printable(line)); }

void Console::info(const std::string& line) const { log_->info(printable(line)); }

void Console::warn(const Names& lines) const {
  for (const auto& line : lines) log_->warn(labelled("warning", 33, line));
}

void Console::error(const std::string& message, const std::string& hint) const {
  log_->error(labelled("error", 31, message));
  if (!hint.empty()) log_->error(labelled("hint", 36, hint));
}

}  // namespace icc
