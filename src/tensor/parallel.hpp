#pragma once

#include <cstdint>
#include <functional>

#include "icc/core/context.hpp"

namespace icc {

/// Runs task(0) ... task(count - 1) on the context's threads, each under `SerialKernels`.
///
/// This is the only parallelism in icc. Tasks write to their own slots, and the caller reduces them in
/// order. The failure of the lowest task is rethrown, and no task starts once the context is stopped.
void parallel_for(int64_t count, const Context& context, const std::function<void(int64_t)>& task);

/// While this lives, LibTorch's operations on this thread stay on it, since LibTorch's own threading makes
/// sums depend on the thread count. Other threads are not affected.
class SerialKernels {
 public:
  SerialKernels();
  SerialKernels(const SerialKernels&) = delete;
  SerialKernels& operator=(const SerialKernels&) = delete;
  ~SerialKernels();

 private:
  int openmp_threads_;
  int mkl_threads_;
};

}  // namespace icc
