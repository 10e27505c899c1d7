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

/// Every batch frees tensors of the sizes that the next one needs. This keeps the allocator from handing
/// them back to the system in between, at a page fault for each 4 KB. Call it once, from `main`.
void reuse_freed_memory();

}  // namespace icc
