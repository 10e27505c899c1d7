#include <cstdlib>
#include <span>

#include "cli/command_line.hpp"
#include "cli/memory.hpp"

int main(int count, char** words) {
  icc::reuse_freed_memory();

  const auto arguments = std::span(words, count).subspan(1);
  // Unloading LibTorch takes longer than a small explanation, and achieves nothing.
  std::_Exit(icc::run_command_line({arguments.begin(), arguments.end()}));
}
