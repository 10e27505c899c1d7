#pragma once

#include <string>

#include "icc/cli/settings.hpp"
#include "icc/core/error.hpp"
#include "icc/core/progress.hpp"
#include "icc/report/sheet.hpp"

/// Results go to stdout, and all else to stderr. Bars and colour are for terminals only.
namespace icc {

/// Logs the stage, and shows a bar for it on a terminal.
Progress begin_stage(const Settings& settings, const std::string& stage);
void log_line(const Settings& settings, const std::string& line);
/// Even under --quiet.
void log_warnings(const Warnings& warnings);
void log_error(const std::string& message, const std::string& hint);

/// The document as JSON if --json asks, else the sheets; then its warnings.
void print_result(const Settings& settings, const Json& document, const Sheets& sheets);

}  // namespace icc
