#pragma once

#include "icc/tensor/tensor.hpp"

namespace icc::test {

/// The GPU, or on a machine without one a simulated device, which exists while this does.
///
/// The simulation computes on the CPU, but takes the branches that a GPU takes, refuses to mix its tensors
/// with the CPU's, and counts the times that a GPU would be waited for. It says nothing of speed, or of
/// CUDA's own kernels.
class Gpu {
 public:
  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  [[nodiscard]] static at::Device device();
  [[nodiscard]] static bool is_simulated();
  /// So far: copies to or from the host, and results whose shape depends on the data.
  [[nodiscard]] static int64_t waits();
};

}  // namespace icc::test
