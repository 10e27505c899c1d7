#pragma once

#include <cstdint>
#include <functional>

namespace icc {

/// Runs task(0) ... task(count - 1) on `threads` threads, or on every core for 0.
///
/// This is the only parallelism in icc. It turns LibTorch's own threading off for the process, because
/// that makes sums depend on the thread count. Tasks write to their own slots, and the caller reduces them
/// in order. The failure of the lowest task is rethrown.
void parallel_for(int64_t count, int threads, const std::function<void(int64_t)>& task);

/// Keeps each LibTorch operation on the thread that calls it.
void use_serial_kernels();

}  // namespace icc
