#pragma once

#include <memory>
#include <optional>

#include "icc/model/blanks.hpp"
#include "icc/model/predictor.hpp"
#include "io/file.hpp"

namespace icc {

/// The user's own model. `predict` gives its raw scores, never its label output.
class LoadedModel : public Predictor {
 public:
  /// The names of its inputs, or none if it takes one unnamed matrix.
  [[nodiscard]] virtual Names declared_inputs() const = 0;
  /// Whether it reads its input at `position` as text, in which "007" and "7" differ.
  [[nodiscard]] virtual bool takes_text(int64_t /*position*/) const { return false; }
  /// Connects it to columns, in the order of `declared_inputs` or of the matrix, and tries it on their rows.
  /// Unless `padded` says so, it finds out whether the model knows levels with the table's padding.
  virtual void bind(const Dataset& sample, std::optional<bool> padded) = 0;
  [[nodiscard]] virtual bool pads_levels() const { return false; }
  /// Its file, then any that hold its weights.
  [[nodiscard]] virtual std::vector<Path> files() const = 0;
  /// The labels of its scores, once bound, if the file has them.
  [[nodiscard]] virtual Names classes() const { return {}; }
  /// Writes a copy that needs nothing outside `folder`, and returns its file name.
  [[nodiscard]] virtual std::string save(const Path& folder) const = 0;
};

/// ONNX or TorchScript. For any other file, the InputError's hint is the export call to use.
std::unique_ptr<LoadedModel> load_model(const Path& path, at::Device device);
std::unique_ptr<LoadedModel> load_onnx(const Path& path);
std::unique_ptr<LoadedModel> load_torchscript(const Path& path, at::Device device);

/// The rows that a model is tried on.
inline Dataset binding_sample(const Dataset& data, const Names& inputs) {
  return patched(data.slice(0, 1000).select(inputs));
}

/// The column for each of a model's named inputs, allowing for exporters that rewrite "a-b" to "a_b".
/// If `columns` are listed `in_order`, inputs that name none of them take the rest in turn.
Names bind_inputs(const Names& declared, const Names& columns, bool in_order);

/// The number that each level becomes for a model that takes numbers: its own, 1 for yes and 0 for no, or
/// its rank in a declared order. Undefined for a number column. Throws InputError for any other text, and for
/// dates and percentages, whose numbers icc cannot know.
Tensor level_numbers(const Variable& variable);
/// `column` through `level_numbers`. A blank stays NaN.
Tensor as_numbers(const Tensor& column, const Tensor& numbers);

}  // namespace icc
