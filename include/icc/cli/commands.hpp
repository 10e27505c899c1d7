#pragma once

#include <string>

#include "icc/cli/settings.hpp"

namespace icc {

struct Command {
  std::string name;
  std::string summary;
  Options options;
  void (*run)(const Settings&);
};

Command train_command();
Command explain_command();
Command check_command();
Command effects_command();
Command sample_command();
Command compare_command();
Command report_command();
Command trials_command();

/// LibTorch's version and the devices it can use, under ours.
std::string version_text();

/// The whole program. Returns 0, 2 for a fault in the user's input, or 1 for any other.
int run_command_line(const Names& arguments);

}  // namespace icc
