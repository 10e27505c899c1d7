#pragma once

#include <memory>

#include "cli/console.hpp"

namespace icc {

/// A command holds its options, which its parameters are bound to.
class Command {
 public:
  virtual ~Command() = default;
  virtual Parameters bind() = 0;
  virtual void run(const Console& console) = 0;
};

struct CommandEntry {
  std::string name;
  std::string summary;
  std::shared_ptr<Command> command;
};

std::vector<CommandEntry> all_commands();

}  // namespace icc
