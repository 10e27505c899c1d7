// A LibTorch backend in its slot for private devices, whose memory is the host's.

#include "device/simulated_gpu.hpp"

#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <c10/core/impl/alloc_cpu.h>
#include <c10/util/ScopeExit.h>

#include <atomic>

namespace icc::test {
namespace {

constexpr auto slot = c10::DeviceType::PrivateUse1;
constexpr c10::DispatchKeySet keys(c10::DispatchKey::PrivateUse1);

std::atomic<bool> plugged_in = false;
std::atomic<int64_t> wait_count = 0;
thread_local bool inside_kernel = false;

struct Memory final : at::Allocator {
  at::DataPtr allocate(size_t bytes) override {
    void* const data = c10::alloc_cpu(bytes);
    return {data, data, c10::free_cpu, {slot, 0}};
  }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
} memory;

struct Guard final : c10::impl::NoOpDeviceGuardImpl<slot> {
  [[nodiscard]] at::Device getDevice() const override { return {slot, 0}; }
  [[nodiscard]] at::Device exchangeDevice(at::Device) const override { return getDevice(); }
  [[nodiscard]] c10::Stream getStream(at::Device) const noexcept override {
    return c10::Stream(c10::Stream::DEFAULT, {slot, 0});
  }
  [[nodiscard]] c10::Stream exchangeStream(c10::Stream stream) const noexcept override { return stream; }
  void record(void**, const c10::Stream&, c10::DeviceIndex, c10::EventFlag) const override {}
  void block(void*, const c10::Stream&) const override {}
} guard;

struct Hooks final : at::PrivateUse1HooksInterface {
  [[nodiscard]] bool isBuilt() const override { return true; }
  [[nodiscard]] bool isAvailable() const override { return plugged_in; }
  [[nodiscard]] bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
} hooks;

Tensor empty(at::IntArrayRef shape, std::optional<at::ScalarType> type, std::optional<at::Layout>,
             std::optional<at::Device>, std::optional<bool>, std::optional<at::MemoryFormat> format) {
  return at::detail::empty_generic(shape, &memory, keys, c10::dtype_or_default(type), format);
}

Tensor empty_strided(at::IntArrayRef shape, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                     std::optional<at::Layout>, std::optional<at::Device>, std::optional<bool>) {
  return at::detail::empty_strided_generic(shape, strides, &memory, keys, c10::dtype_or_default(type));
}

Tensor on_host(const Tensor& tensor) {
  return tensor.is_cpu()
             ? tensor
             : at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.scalar_type());
}

Tensor copy_into(const Tensor& from, const Tensor& to, bool /*non_blocking*/) {
  if (!inside_kernel && from.device() != to.device()) ++wait_count;
  on_host(to).copy_(on_host(from));
  return to;
}

const Tensor& resize_in_place(const Tensor& tensor, at::IntArrayRef shape, std::optional<at::MemoryFormat>) {
  if (tensor.sizes() != shape) {
    auto* const inner = tensor.unsafeGetTensorImpl();
    inner->set_sizes_contiguous(shape);
    if (tensor.storage().nbytes() < tensor.nbytes())
      inner->set_storage_keep_dtype(tensor.new_empty(shape).storage());
  }
  return tensor;  // NOLINT(bugprone-return-const-ref-from-parameter): the signature is LibTorch's.
}

Tensor resize_and_copy(const Tensor& from, const Tensor& to) {
  return copy_into(from, resize_in_place(to, from.sizes(), {}), false);
}

/// Every other operation runs on the CPU, once it has been checked as CUDA would check it.
void kernel(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
  const std::string& name = operation.schema().name();
  for (const auto& argument : torch::jit::last(*stack, operation.schema().arguments().size())) {
    auto tensors = argument.isTensorList() ? argument.toTensorVector() : std::vector<Tensor>();
    if (argument.isTensor()) tensors.push_back(argument.toTensor());
    for (const Tensor& tensor : tensors)
      TORCH_CHECK(!tensor.defined() || !tensor.is_cpu() || tensor.dim() == 0, name,
                  " mixes the GPU and the CPU");
  }
  if (operation.hasTag(at::Tag::data_dependent_output) || operation.hasTag(at::Tag::dynamic_output_shape))
    ++wait_count;
  inside_kernel = true;
  const auto leave = c10::make_scope_exit([] { inside_kernel = false; });
  at::native::cpu_fallback(operation, stack, /*error_on_views=*/true);
}

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("resize_", resize_in_place);
  library.impl("_copy_from", copy_into);
  library.impl("_copy_from_and_resize", resize_and_copy);
  library.impl("as_strided", at::native::as_strided_tensorimpl);
  library.impl("unfold", at::native::unfold);
  library.impl("view", at::native::view);
  library.impl("_reshape_alias", at::native::_reshape_alias);
}

// This runs before any test, as it must: autograd counts the devices on its first use.
TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  if (!Gpu::is_simulated()) return;
  c10::register_privateuse1_backend("simulated");
  c10::SetAllocator(slot, &memory);
  c10::impl::registerDeviceGuard(slot, &guard);
  at::RegisterPrivateUse1HooksInterface(&hooks);
  library.fallback(torch::CppFunction::makeFromBoxedFunction<kernel>());
}

Gpu::Gpu() { plugged_in = true; }
Gpu::~Gpu() { plugged_in = false; }

at::Device Gpu::device() { return {is_simulated() ? slot : at::kCUDA, 0}; }
bool Gpu::is_simulated() { return !at::hasCUDA() || at::getNumGPUs() == 0; }
int64_t Gpu::waits() { return wait_count; }

}  // namespace icc::test
