#pragma once

#include <malloc.h>

namespace icc {

/// Every batch frees tensors of the sizes that the next one needs. This keeps the allocator from handing
/// them back to the system in between, at a page fault for each 4 KB. Call it once, from `main`.
inline void reuse_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

/// Hands it back after all. Call it after freeing memory that grows with the table, or each stage's peak
/// would stand on the last one's.
inline void release_freed_memory() { malloc_trim(0); }

}  // namespace icc
