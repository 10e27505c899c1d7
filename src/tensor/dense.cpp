#include "icc/tensor/dense.hpp"

#include <torch/csrc/autograd/custom_function.h>

#include <bit>

#ifdef ICC_ONEDNN
#include <dnnl.hpp>

#include <map>
#include <unordered_map>
#endif

namespace icc {
namespace {

Tensor activated(Tensor values, Activation activation) {
  if (activation == Activation::silu) return at::silu_(values);
  return activation == Activation::relu ? values.relu_() : values;
}

#ifdef ICC_ONEDNN

/// A thin or small product gains too little to repay half a millisecond of compiling.
bool suits_onednn(const Tensor& weight, const Tensor& input) {
  return input.is_cpu() && weight.size(1) >= 8 && weight.numel() * input.size(2) >= 1 << 15;
}

/// oneDNN has fast kernels for a whole matrix or its transpose, and a slow one for any other layout.
Tensor whole(const Tensor& matrices) {
  return matrices.is_contiguous() || matrices.mT().is_contiguous() ? matrices : matrices.contiguous();
}

/// Even with its own cache, oneDNN takes as long to describe a small product as to run it.
class Kernel {
 public:
  Kernel(const std::array<Tensor, 3>& operands, bool adds, Activation activation) {
    for (size_t i = 0; const Tensor& matrices : operands) {
      using Layout = dnnl::memory::format_tag;
      const Layout layout = matrices.is_contiguous() ? Layout::abc : Layout::acb;
      arguments_[roles.at(i++)] =
          dnnl::memory({matrices.sizes().vec(), dnnl::memory::data_type::f32, layout}, engine(), nullptr);
    }
    dnnl::post_ops afterwards;
    if (adds) afterwards.append_sum();
    if (activation == Activation::relu) afterwards.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
    if (activation == Activation::silu) afterwards.append_eltwise(dnnl::algorithm::eltwise_swish, 1, 0);
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(afterwards);
    const auto shape = [&](size_t i) { return arguments_[roles.at(i)].get_desc(); };
    product_ = dnnl::matmul({engine(), shape(0), shape(1), shape(2), attributes});
  }

  void operator()(const std::array<Tensor, 3>& operands) {
    thread_local const dnnl::stream stream(engine());
    for (size_t i = 0; const Tensor& matrices : operands)
      arguments_[roles.at(i++)].set_data_handle(matrices.data_ptr<float>());
    product_.execute(stream, arguments_);
  }

 private:
  static constexpr std::array roles{DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST};

  static const dnnl::engine& engine() {
    static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
    return cpu;
  }

  std::unordered_map<int, dnnl::memory> arguments_;
  dnnl::matmul product_;
};

Tensor onednn_dense(const Tensor& weight, const Tensor& input, const Tensor& offset, Activation activation) {
  using Key = std::tuple<std::array<int64_t, 4>, std::array<bool, 3>, Activation>;
  thread_local std::map<Key, Kernel> kernels;
  const std::array operands{whole(weight), whole(input),
                            input.new_empty({input.size(0), weight.size(1), input.size(2)})};
  const Key key{{input.size(0), weight.size(1), input.size(1), input.size(2)},
                {operands[0].is_contiguous(), operands[1].is_contiguous(), offset.defined()},
                activation};
  if (offset.defined()) operands[2].copy_(offset);
  if (kernels.size() > 1000) kernels.clear();
  kernels.try_emplace(key, operands, offset.defined(), activation).first->second(operands);
  return operands[2];
}

struct OnednnProduct : torch::autograd::Function<OnednnProduct> {
  using Context = torch::autograd::AutogradContext;
  using Tensors = torch::autograd::variable_list;

  static Tensor forward(Context* context, const Tensor& weight, const Tensor& input) {
    context->save_for_backward({weight, input});
    return onednn_dense(weight, input, {}, Activation::none);
  }

  static Tensors backward(Context* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    return {context->needs_input_grad(0) ? dense(gradients[0], saved[1].mT()) : Tensor(),
            context->needs_input_grad(1) ? dense(saved[0].mT(), gradients[0]) : Tensor()};
  }
};

#endif

}  // namespace

Tensor dense(const Tensor& weight, const Tensor& input, const Tensor& offset, Activation activation) {
#ifdef ICC_ONEDNN
  if (suits_onednn(weight, input)) {
    if (!at::GradMode::is_enabled()) return onednn_dense(weight, input, offset, activation);
    const Tensor product = OnednnProduct::apply(weight, input);
    return activated(offset.defined() ? product.add_(offset) : product, activation);
  }
#endif
  return activated(offset.defined() ? at::baddbmm(offset, weight, input) : weight.bmm(input), activation);
}

Tensor in_pieces(const Tensor& values, int64_t piece, const std::function<Tensor(const Tensor&)>& function) {
  std::vector<Tensor> results;
  for (const Tensor& part : values.split(values.is_cpu() ? piece : 512 * piece, -1)) {
    const int64_t rows = part.size(-1);
    const auto grain = static_cast<int64_t>(std::bit_floor<uint64_t>(rows / 4));
    const int64_t padding = values.is_cpu() && grain > 16 ? (grain - (rows % grain)) % grain : 0;
    const Tensor padded = padding == 0 ? part : at::cat({part, part.slice(-1, 0, padding)}, -1);
    results.push_back(function(padded).slice(-1, 0, rows));
  }
  return results.size() == 1 ? results.front() : at::cat(results, -1);
}

}  // namespace icc
