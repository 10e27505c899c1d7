#pragma once

#include <functional>

namespace icc {

/// Told what fraction of a job is done. Algorithms never print. Calls may come from any thread.
using Progress = std::function<void(double fraction)>;

inline void report(const Progress& progress, double fraction) {
  if (progress) progress(fraction);
}

}  // namespace icc
