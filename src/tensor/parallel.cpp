#include "tensor/parallel.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace icc {
namespace {

/// Unlike hardware_concurrency, this honours taskset and a container's CPU set.
int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// at::set_num_threads would change the whole process. These two set the calling thread's own counts, in
/// whichever OpenMP and MKL LibTorch has loaded.
template <typename Function>
Function* loaded_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));  // NOLINT(*-reinterpret-cast)
}

void set_openmp_threads(int threads) {
  static auto* const set = loaded_function<void(int)>("omp_set_num_threads");
  if (set != nullptr) set(threads);
}

int exchange_mkl_threads(int threads) {
  static auto* const exchange = loaded_function<int(int)>("MKL_Set_Num_Threads_Local");
  return exchange != nullptr ? exchange(threads) : 0;
}

}  // namespace

// Asking LibTorch also makes it set this thread up now, and not later over our counts.
SerialKernels::SerialKernels()
    : openmp_threads_(at::get_num_threads()), mkl_threads_(exchange_mkl_threads(1)) {
  set_openmp_threads(1);
}

SerialKernels::~SerialKernels() {
  set_openmp_threads(openmp_threads_);
  exchange_mkl_threads(mkl_threads_);
}

void parallel_for(int64_t count, const Context& context, const std::function<void(int64_t)>& task) {
  std::atomic<int64_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&] {
    const SerialKernels serial;
    at::Context::setFlushDenormal(true);  // Vanishing gradients would otherwise run a hundred times slower.
    for (int64_t index = next++; index < count; index = next++) {
      try {
        context.throw_if_stopped();
        task(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> workers(
        std::min<int64_t>(count, context.threads > 0 ? context.threads : usable_cores()));
    for (auto& worker : workers) worker = std::jthread(work);
  }
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace icc
