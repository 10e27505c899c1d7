#pragma once

#include "icc/core/text.hpp"

namespace icc {

/// The whole program. Returns 0, 2 for a fault in the user's input, or 1 for any other.
int run_command_line(const Names& arguments);

}  // namespace icc
