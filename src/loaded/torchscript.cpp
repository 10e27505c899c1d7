#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>

#include <format>
#include <optional>

#include "icc/core/error.hpp"
#include "icc/predictor/encoder.hpp"
#include "loaded/loaded_model.hpp"

namespace icc {
namespace {

/// The last line of an interpreter's traceback is the cause.
std::string last_line(std::string_view message) { return split(trim(message), '\n').back(); }

/// `forward` takes one [rows, inputs] matrix, or one argument a column.
class TorchScriptModel final : public LoadedModel, private Differentiable {
 public:
  TorchScriptModel(const Path& path, at::Device device)
      : path_(path), module_(torch::jit::load(path.string(), device)) {
    module_.eval();
    for (const auto& parameter : module_.parameters()) {
      parameter.requires_grad_(false);
      if (parameter.scalar_type() == at::kDouble) type_ = at::kDouble;
    }
    for (const auto& argument : module_.get_method("forward").function().getSchema().arguments()) {
      if (argument.name() != "self" && !argument.default_value()) arguments_.push_back(argument.name());
    }
  }

  [[nodiscard]] Names declared_inputs() const override {
    return arguments_.size() > 1 ? arguments_ : Names{};
  }
  [[nodiscard]] Names inputs() const override { return inputs_; }

  void bind(const Dataset& sample, std::optional<bool> /*padded*/) override {
    inputs_ = names_of(sample.variables);
    Variables numeric;
    for (const auto& variable : sample.variables) {
      level_numbers_.push_back(level_numbers(variable));
      numeric.push_back({variable.name});
    }
    encoder_ = Encoder::fit({numeric, numbers(sample.values)}, Scaling::standard);
    if (!at::allclose(predict(sample.values), predict(sample.values), 1e-5, 1e-6, /*equal_nan=*/true)) {
      throw InputError(path_.string() + " gives different outputs for the same rows",
                       "call model.eval() before tracing it");
    }
    has_gradients_ = predict_encoded(encode(sample.values).requires_grad_()).requires_grad();
  }

  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    std::vector<Tensor> outputs;
    for (const Tensor& piece : values.split(values.is_cpu() ? 1024 : 1L << 18, 1))
      outputs.push_back(call(numbers(piece)));
    return at::cat(outputs, 1);
  }

  [[nodiscard]] const Differentiable* differentiable() const override {
    return has_gradients_ ? this : nullptr;
  }

  [[nodiscard]] std::vector<Path> files() const override { return {path_}; }

  [[nodiscard]] std::string save(const Path& folder) const override {
    std::error_code error;
    if (!copy_file(path_, folder / "model.pt", error)) throw WriteError(folder / "model.pt", error);
    return "model.pt";
  }

 private:
  [[nodiscard]] Tensor encode(const Tensor& values) const override {
    return encoder_.value().encode(numbers(values));
  }
  [[nodiscard]] Tensor owners() const override { return encoder_.value().owners(); }
  [[nodiscard]] Tensor predict_encoded(const Tensor& features) const override {
    return call(encoder_.value().decode(features));
  }

  [[nodiscard]] Tensor numbers(const Tensor& values) const {
    auto columns = values.unbind();
    for (size_t i = 0; i < columns.size(); ++i) columns[i] = as_numbers(columns[i], level_numbers_[i]);
    return at::stack(columns);
  }

  [[nodiscard]] Tensor call(const Tensor& values) const try {
    // The optimiser rewrites the graph after a few calls, which would make the last bits depend on timing.
    const torch::jit::GraphOptimizerEnabledGuard unoptimised(false);
    const Tensor matrix = values.t().to(type_).contiguous();
    const auto tensors = arguments_.size() > 1 ? matrix.split(1, 1) : std::vector{matrix};
    const c10::IValue result = module_.get_method("forward")({tensors.begin(), tensors.end()});
    const Tensor& scores = result.toTensor();
    if (!scores.is_floating_point())
      throw std::runtime_error("it returns labels; make it return probabilities or logits");
    return scores.reshape({values.size(1), -1}).t().to(at::kDouble);
  } catch (const std::exception& error) {
    const auto* const internal = dynamic_cast<const c10::Error*>(&error);
    throw InputError(std::format("{} failed on {} inputs: {}", path_.string(), values.size(0),
                                 last_line(internal != nullptr ? internal->msg() : error.what())),
                     "--inputs must list the model's columns, and forward must return one tensor");
  }

  Path path_;
  torch::jit::Module module_;
  at::ScalarType type_ = at::kFloat;
  Names arguments_;
  Names inputs_;
  std::vector<Tensor> level_numbers_;
  std::optional<Encoder> encoder_;
  bool has_gradients_ = false;
};

}  // namespace

std::unique_ptr<LoadedModel> load_torchscript(const Path& path, at::Device device) try {
  return std::make_unique<TorchScriptModel>(path, device);
} catch (const std::exception&) {
  throw InputError(path.string() + " is not TorchScript; torch.save and torch.export write other formats",
                   R"(export it with torch.jit.trace(model.eval(), x).save("model.pt"))");
}

}  // namespace icc
