#pragma once

#include <string>

namespace icc {

/// A program of the user's that makes the predictions. A run never holds it, so each use names it again.
struct Program {
  std::string command{};  ///< For the shell. It is started once for each thread.
  double timeout = 60;    ///< In seconds: the longest wait for a reply, the start included.
};

}  // namespace icc
