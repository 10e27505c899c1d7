#pragma once

#include <memory>
#include <optional>

#include "icc/core/warning.hpp"
#include "icc/model/blanks.hpp"
#include "icc/predictor/outcome.hpp"
#include "icc/run/program.hpp"
#include "io/file.hpp"
#include "loaded/coding.hpp"

namespace icc {

/// How the table reaches a model. What is unset is found out by trial, and a run saves it all.
struct Binding {
  std::map<std::string, Names> codes{};  ///< The user's, by column.
  bool markers_are_blank =
      false;  ///< Whether a level such as NA stands for a blank, as it does in a text file.
  std::optional<bool> padded_levels{};  ///< Whether the model knows levels with the table's padding.
  std::optional<std::map<std::string, std::string>>
      blank_spellings{};             ///< What it calls a blank, by "column=level".
  std::optional<bool> best_round{};  ///< Whether a booster that stopped early ends at its best round.
};

/// The user's own model. `predict` gives its raw scores, never its label output.
class LoadedModel : public Predictor {
 public:
  /// The names of its inputs, or none if it takes one unnamed matrix or whichever columns it is sent.
  [[nodiscard]] virtual Names declared_inputs() const = 0;
  /// Whether it reads its input at `position` as levels, among which "007" and "7" may differ.
  [[nodiscard]] virtual bool takes_levels(int64_t /*position*/) const { return false; }
  /// Connects it to columns, in the order of `declared_inputs` or of the matrix, and tries it on their rows.
  void bind(const Dataset& sample, Binding binding);
  [[nodiscard]] const Binding& binding() const { return binding_; }
  [[nodiscard]] Names inputs() const final { return inputs_; }
  /// Takes the other reading, if its file has two.
  virtual bool read_otherwise() { return false; }

  /// What its file says of its outputs, once it is bound.
  [[nodiscard]] virtual Names classes() const { return {}; }
  [[nodiscard]] virtual std::optional<Link> link() const { return std::nullopt; }
  /// What its file leaves in doubt, unless predictions confirm it. Throws InputError if the file contradicts
  /// itself.
  [[nodiscard]] virtual Warnings doubts() const { return {}; }

  /// Its file, then any that hold its weights.
  [[nodiscard]] virtual std::vector<Path> files() const = 0;
  /// Writes what a run needs of it in `folder`, and returns the file's name.
  [[nodiscard]] virtual std::string save(const Path& folder) const = 0;

 protected:
  virtual void connect(const Dataset& sample) = 0;
  /// For a column that it takes as numbers.
  [[nodiscard]] Coding coding_for(const Variable& variable) const;
  /// Throws InputError unless it is sent as many columns as it takes.
  void require_width(int64_t width) const;
  [[nodiscard]] std::string copy_as(const std::string& name, const Path& folder) const;

  Binding binding_;

 private:
  Names inputs_;
};

/// By its content. For a file that icc does not read, the InputError's hint says what to do.
std::unique_ptr<LoadedModel> load_model(const Path& path, at::Device device);
std::unique_ptr<LoadedModel> load_onnx(const Path& path);
std::unique_ptr<LoadedModel> load_torchscript(const Path& path, at::Device device);
std::unique_ptr<LoadedModel> load_booster(const Path& path);

/// What `save` calls the predictions by which a run knows its program again.
constexpr std::string_view program_file = "predictions.safetensors";
/// With `saved` predictions, it is checked against those when it is bound. With no command, it cannot
/// predict.
std::unique_ptr<LoadedModel> load_program(const Program& program, const Path& saved = {});

/// The rows that a model is tried on.
inline Dataset binding_sample(const Dataset& data, const Names& inputs) {
  return patched(data.slice(0, 1000).select(inputs));
}

/// The column for each of a model's named inputs, allowing for exporters that rewrite "a-b" to "a_b".
/// If `columns` are listed `in_order`, inputs that name none of them take the rest in turn.
Names bind_inputs(const Names& declared, const Names& columns, bool in_order);

}  // namespace icc
