#pragma once

#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// One variable, with its one-hot columns, held at a value for each row.
struct Setting {
  /// At each of `values` for so many `rows` in turn.
  Setting(const StructuralModel& model, int64_t node, const std::vector<double>& values, int64_t rows,
          at::Device device);

  /// Writes it into `all` [nodes, rows].
  void impose(const Tensor& all) const;

  Interventions first;  ///< On the first row.
  Tensor columns;       ///< [held nodes, rows]
};

/// The node of the outcome that the predictor passes on, if it does.
std::optional<int64_t> outcome_node(const Predictor& predictor, const Dag& graph);

/// The descendants through which the `held` nodes reach the prediction, but for an outcome itself.
struct Mediators {
  /// The `peers` stay as they are, and pass nothing on.
  Mediators(const Predictor& predictor, const Dag& graph, const Interventions& held, const Names& peers = {});

  Nodes all;
  Nodes children;
};

/// [outputs, rows]: the prediction when the model sees the `setting`, and all else stays as in `values`
/// [nodes, rows]. An outcome's mechanism is the model, so that is run again on its part of `noises`, which
/// has one for each node.
Tensor respond(const Predictor& predictor, const StructuralModel& model, at::TensorList noises,
               const Tensor& values, const Setting& setting);

}  // namespace icc
