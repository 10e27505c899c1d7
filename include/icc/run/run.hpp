#pragma once

#include <memory>

#include "icc/attribution/estimate_icc.hpp"
#include "icc/core/error.hpp"
#include "icc/flow/causal_flow.hpp"
#include "icc/io/file.hpp"
#include "icc/io/json.hpp"
#include "icc/predictor/outcome.hpp"

namespace icc {

/// Everything that `icc train` makes and the other commands read.
struct Run {
  Json config;   ///< The options, resolved.
  Json hashes;   ///< Of the input files.
  Dataset data;  ///< The graph's variables in its order, then the target if it is not one; rows shuffled.
  CausalFlow flow;
  std::shared_ptr<const Predictor> model;  ///< An `Mlp` or a `LoadedModel`.
  Outcome outcome;
  Groups groups;
  Warnings warnings;
  std::string
      id{};  ///< Once it is loaded. Its results carry this, so that no other run takes them for its own.

  [[nodiscard]] const Dag& graph() const { return flow.graph; }
  [[nodiscard]] bool has_target() const {
    return position_of(names_of(data.variables), outcome.name).has_value();
  }
  /// The graph's variables, less the target unless it causes an input.
  [[nodiscard]] Names explained_variables() const;
};

/// `extras` are further files for the folder, by name.
void save_run(const Run& run, const Path& folder, bool force,
              const std::map<std::string, std::string>& extras = {});
/// `manifest` is from `read_manifest`. Throws InputError if it has been edited.
Run load_run(const Path& folder, const Json& manifest, at::Device device);

/// The rows that a loaded model is tried on.
Dataset binding_sample(const Dataset& data, const Names& inputs);

}  // namespace icc
