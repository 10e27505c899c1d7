#include "icc/tensor/parallel.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace icc {
namespace {

/// Unlike hardware_concurrency, this honours taskset and a container's CPU set.
int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void use_serial_kernels() {
  static std::once_flag once;
  std::call_once(once, [] { at::set_num_threads(1); });
  at::init_num_threads();
}

void parallel_for(int64_t count, int threads, const std::function<void(int64_t)>& task) {
  use_serial_kernels();
  std::atomic<int64_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&] {
    use_serial_kernels();
    at::Context::setFlushDenormal(true);  // Vanishing gradients would otherwise run a hundred times slower.
    for (int64_t index = next++; index < count; index = next++) {
      try {
        task(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> workers(std::min<int64_t>(count, threads > 0 ? threads : usable_cores()));
    for (auto& worker : workers) worker = std::jthread(work);
  }
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace icc
