#pragma once

#include <memory>

#include "icc/report/render.hpp"
#include "services/parameter.hpp"

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming)
}

namespace icc {

enum class DeviceChoice : uint8_t { automatic, cpu, cuda };
inline Spellings<DeviceChoice> spellings(DeviceChoice) {
  return {{DeviceChoice::automatic, "auto"}, {DeviceChoice::cpu, "cpu"}, {DeviceChoice::cuda, "cuda"}};
}

/// The options of every command, none of which changes what it computes.
struct ConsoleOptions {
  Path config{};
  int threads = Context().threads;
  DeviceChoice device = DeviceChoice::automatic;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
  bool progress = false;
  Path chart{};
};
Parameters parameters(ConsoleOptions& options);

std::optional<at::Device> find_gpu();

/// Results go to stdout, and all else to stderr. Bars and colour are for terminals only.
class Console {
 public:
  explicit Console(ConsoleOptions options = {});

  /// It logs each stage, and shows a bar for it on a terminal.
  [[nodiscard]] Context context() const;
  [[nodiscard]] bool wants_json() const { return options_.json; }

  /// As JSON or as tables, and then the warnings.
  void print(const Result& result, const Warnings& warnings) const;

  /// Data as it is, or without its control characters if it goes to a terminal.
  static std::string for_output(const std::string& text);
  void detail(const std::string& line) const;  ///< Only under --verbose.
  void info(const std::string& line) const;    ///< Not under --quiet.
  void warn(const Names& lines) const;
  void error(const std::string& message, const std::string& hint) const;

 private:
  ConsoleOptions options_;
  std::shared_ptr<spdlog::logger> log_;
};

}  // namespace icc
