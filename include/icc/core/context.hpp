#pragma once

#include <c10/core/Device.h>

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string_view>

namespace icc {

/// Thrown by a job whose `Context::stop` was requested.
struct Stopped : std::runtime_error {
  Stopped() : std::runtime_error("stopped") {}
};

/// How a job runs, as opposed to what it computes. On the CPU none of this changes a result.
/// The callbacks may be called from any thread.
struct Context {
  int threads = 0;  ///< 0 uses every core.
  c10::Device device = c10::kCPU;
  std::stop_token stop{};
  std::function<void(std::string_view stage)> on_stage{};
  std::function<void(double fraction)> on_progress{};  ///< Of the present stage.
  /// Memory that grows with the table has just been freed: a good moment for a host to trim its heap.
  std::function<void()> on_memory_freed{};

  void begin(std::string_view stage) const {
    throw_if_stopped();
    if (on_stage) on_stage(stage);
  }
  void report(double fraction) const {
    throw_if_stopped();
    if (on_progress) on_progress(fraction);
  }
  void freed_memory() const {
    if (on_memory_freed) on_memory_freed();
  }
  void throw_if_stopped() const {
    if (stop.stop_requested()) throw Stopped();
  }

  /// For one part of a stage, whose progress goes elsewhere or nowhere.
  [[nodiscard]] Context part(std::function<void(double)> progress = {}) const {
    return {threads, device, stop, on_stage, std::move(progress), on_memory_freed};
  }
  [[nodiscard]] Context on(c10::Device other) const {
    return {threads, other, stop, on_stage, on_progress, on_memory_freed};
  }
};

}  // namespace icc
