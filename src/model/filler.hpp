#pragma once

#include "icc/core/context.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// A Markov chain over the blanks of some rows. It settles on their law given all that each row holds, their
/// effects included.
class Filler {
 public:
  /// `values` is [nodes, rows], with NaN for a blank. Each starts as a draw given its causes alone.
  Filler(const StructuralModel& model, const Tensor& values, Seed seed);

  /// Moves each variable's blanks for as long as that makes their effects likelier.
  void settle(const StructuralModel& model);
  /// Moves the blanks of `nodes` once. The model may have changed since the last move.
  void sweep(const StructuralModel& model, const Nodes& nodes);
  [[nodiscard]] const Tensor& values() const { return values_; }

 private:
  void draw_from_causes(const StructuralModel& model, const std::vector<Tensor>& rows);
  /// Returns whether the rows became likelier, as they do not once the chain has settled.
  bool move(const StructuralModel& model, int64_t node, const Tensor& rows, bool carries);
  bool move_all(const StructuralModel& model, int64_t node, bool carries);
  Seed next_seed() { return seed_ = seed_.child(0); }

  Tensor values_;
  Tensor is_blank_;
  Tensor bears_;                // [nodes, rows]: whether the cell is seen, or has an effect that is.
  std::vector<Tensor> open_;    // For each node, the rows of its blanks that have such an effect...
  std::vector<Tensor> barren_;  // ...and of the others.
  std::vector<double> strides_;
  int64_t sweeps_ = 0;
  Seed seed_;
};

/// `values` with one draw for each blank, from a settled chain.
Tensor fill_blanks(const StructuralModel& model, const Tensor& values, Seed seed);
/// [nodes, rows, versions], from `rows` that hold some nodes and all their ancestors; the other nodes are
/// NaN. There are `fills` versions if they have blanks, and otherwise one.
Tensor fill_repeatedly(const StructuralModel& model, const Dataset& rows, int64_t fills, Seed seed);
/// `fill_blanks`, with the models taking turns.
Tensor fill_blanks(const Ensemble& models, const Tensor& values, Seed seed, const Context& context);

}  // namespace icc
