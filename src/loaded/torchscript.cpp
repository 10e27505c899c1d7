#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>
#include <torch/version.h>

#include <format>
#include <optional>

#include "icc/core/error.hpp"
#include "icc/predictor/encoder.hpp"
#include "loaded/loaded_model.hpp"

namespace icc {
namespace {

/// The last line of an interpreter's traceback is the cause.
std::string last_line(std::string_view message) { return split(trim(message), '\n').back(); }

/// `forward` takes one [rows, inputs] matrix, or one argument a column: [rows, 1] or [rows].
class TorchScriptModel final : public LoadedModel, private Differentiable {
 public:
  TorchScriptModel(Path path, at::Device device) : path_(std::move(path)), device_(device) {
    load();
    for (const auto& argument : module_.get_method("forward").function().getSchema().arguments()) {
      if (argument.name() != "self" && !argument.default_value()) arguments_.push_back(argument.name());
    }
  }

  [[nodiscard]] Names declared_inputs() const override {
    return arguments_.size() > 1 ? arguments_ : Names{};
  }

  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    std::vector<Tensor> outputs;
    for (const Tensor& piece : values.split(device_.is_cpu() ? 1024 : 1L << 18, 1))
      outputs.push_back(call(numbers(piece)));
    return at::cat(outputs, 1);
  }

  [[nodiscard]] const Differentiable* differentiable() const override {
    return has_gradients_ ? this : nullptr;
  }

  [[nodiscard]] std::vector<Path> files() const override { return {path_}; }

  [[nodiscard]] std::string save(const Path& folder) const override { return copy_as("model.pt", folder); }

 private:
  void load() {
    module_ = torch::jit::load(path_.string(), device_);
    module_.eval();
    for (const auto& parameter : module_.parameters()) {
      parameter.requires_grad_(false);
      if (parameter.scalar_type() == at::kDouble) type_ = at::kDouble;
    }
  }

  void find_layout(const Tensor& sample) try {
    takes_vectors_ = false;
    static_cast<void>(predict(sample));
  } catch (const InputError&) {
    if (arguments_.size() == 1) throw;
    takes_vectors_ = true;
    static_cast<void>(predict(sample));
  }

  void connect(const Dataset& sample) override {
    Variables numeric;
    for (const auto& variable : sample.variables) {
      codings_.push_back(coding_for(variable));
      numeric.push_back({variable.name});
    }
    encoder_ = Encoder::fit({numeric, numbers(sample.values)}, Scaling::standard);
    try {
      find_layout(sample.values);
    } catch (const InputError&) {
      // A trace may have the CPU baked in.
      if (device_.is_cpu()) throw;
      device_ = at::kCPU;
      load();
      find_layout(sample.values);
    }
    has_gradients_ = predict_encoded(encode(sample.values).requires_grad_()).requires_grad();
  }

  [[nodiscard]] Tensor encode(const Tensor& values) const override {
    return encoder_.value().encode(numbers(values));
  }
  [[nodiscard]] Tensor owners() const override { return encoder_.value().owners(); }
  [[nodiscard]] Tensor predict_encoded(const Tensor& features) const override {
    return call(encoder_.value().decode(features));
  }

  [[nodiscard]] Tensor numbers(const Tensor& values) const { return coded(values, codings_); }

  [[nodiscard]] Tensor call(const Tensor& values) const try {
    // The optimiser rewrites the graph after a few calls, which would make the last bits depend on timing.
    const torch::jit::GraphOptimizerEnabledGuard unoptimised(false);
    const Tensor matrix = values.t().to(device_, type_).contiguous();
    auto tensors = arguments_.size() > 1 ? matrix.split(1, 1) : std::vector{matrix};
    if (takes_vectors_) tensors = matrix.unbind(1);
    const c10::IValue result = module_.get_method("forward")({tensors.begin(), tensors.end()});
    const Tensor& scores = result.toTensor();
    if (!scores.is_floating_point())
      throw std::runtime_error("it returns labels; make it return probabilities or logits");
    return scores.reshape({values.size(1), -1}).t().to(values.device(), at::kDouble);
  } catch (const std::exception& error) {
    const auto* const internal = dynamic_cast<const c10::Error*>(&error);
    throw InputError(std::format("{} failed on {} inputs: {}", path_.string(), values.size(0),
                                 last_line(internal != nullptr ? internal->msg() : error.what())),
                     "--inputs must list the model's columns, and forward must return one tensor");
  }

  Path path_;
  at::Device device_;
  torch::jit::Module module_;
  at::ScalarType type_ = at::kFloat;
  Names arguments_;
  bool takes_vectors_ = false;
  std::vector<Coding> codings_;
  std::optional<Encoder> encoder_;
  bool has_gradients_ = false;
};

}  // namespace

std::unique_ptr<LoadedModel> load_torchscript(const Path& path, at::Device device) try {
  return std::make_unique<TorchScriptModel>(path, device);
} catch (const std::exception& error) {
  // The archive's index names its members.
  const std::string bytes = bytes_of(path);
  const auto holds = [&](std::string_view member) { return bytes.find(member) != std::string::npos; };
  const std::string otherwise = "give icc the model from Python or with --predictor-command";
  if (holds("/archive_format") || holds("serialized_exported_program"))
    throw InputError(path.string() + " is from torch.export (.pt2), which only PyTorch itself runs",
                     otherwise + ", or export it with torch.onnx.export");
  if (holds("/constants.pkl")) {
    const auto* const internal = dynamic_cast<const c10::Error*>(&error);
    throw InputError(
        std::format("{} is TorchScript that LibTorch {} cannot load, perhaps from a later PyTorch: {}",
                    path.string(), TORCH_VERSION,
                    split(trim(internal != nullptr ? internal->msg() : error.what()), '\n').front()),
        otherwise + ", or trace it with that version");
  }
  throw InputError(path.string() + " is not TorchScript; torch.save writes another format",
                   otherwise + R"(, or export it with torch.jit.trace(model.eval(), x).save("model.pt"))");
}

}  // namespace icc
