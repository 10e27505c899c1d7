#pragma once

#include <map>
#include <memory>
#include <vector>

#include "icc/core/seed.hpp"
#include "icc/graph/partial.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// What an observed value says about its noise.
struct Abduction {
  Tensor noise;       ///< [noise width, rows]: a draw from the noise that gives the value.
  Tensor impossible;  ///< [rows]: true where the model would next to never give it.
};

/// Nodes held at a value whatever their parents: Pearl's do().
using Interventions = std::map<int64_t, double>;

/// Each variable as a function of its parents and its own noise, X_j = f_j(parents_j, u_j).
///
/// Noise is uniform on (0, 1). All tensors are doubles with the rows last, and `parents` is
/// [parents, rows] in the graph's order. Calls come from several threads at once.
class StructuralModel {
 public:
  virtual ~StructuralModel() = default;

  [[nodiscard]] virtual const Dag& graph() const = 0;

  /// The factor by which intervals must exceed what its ensemble's spread gives, to cover a bias that all
  /// members share.
  [[nodiscard]] virtual double widening() const { return 1; }

  /// Sets of variables that may share hidden causes. Each is one player.
  [[nodiscard]] virtual Groups blocks() const { return {}; }

  /// How many uniform numbers make up the node's noise.
  [[nodiscard]] virtual int64_t noise_width(int64_t /*node*/) const { return 1; }

  /// f_j, from `noise` [noise width, rows] to [rows].
  [[nodiscard]] virtual Tensor noise_to_value(int64_t node, const Tensor& parents,
                                              const Tensor& noise) const = 0;

  /// The same downstream of an intervention, where a learnt model must reach beyond the rows that it saw most
  /// of.
  [[nodiscard]] virtual Tensor intervened_value(int64_t node, const Tensor& parents, const Tensor& noise,
                                                const Interventions& /*held*/) const {
    return noise_to_value(node, parents, noise);
  }

  /// The inverse of f_j. Where many noises give `value`, `uniforms` [noise width, rows] choose among them.
  /// Only single rows and blanks need this.
  [[nodiscard]] virtual Abduction value_to_noise(int64_t node, const Tensor& parents, const Tensor& value,
                                                 const Tensor& uniforms) const;

  /// The inverse of `intervened_value`.
  [[nodiscard]] virtual Tensor intervened_noise(int64_t node, const Tensor& parents, const Tensor& value,
                                                const Tensor& uniforms, const Interventions& /*held*/) const {
    return value_to_noise(node, parents, value, uniforms).noise;
  }
  /// [rows]: how far out the noise behind each value lies, as the size of a normal score with the same tails.
  [[nodiscard]] virtual Tensor surprise(int64_t node, const Tensor& parents, const Tensor& value) const;
  /// What it takes to set the node to `value`: its one-hot columns, if it has any, are part of it.
  [[nodiscard]] virtual Interventions holding(int64_t node, double value) const { return {{node, value}}; }
  /// [versions, rows]: log P(value | parents) for each version of `parents` [parents, versions, rows], up to
  /// a term in the value alone. Only blanks need this.
  [[nodiscard]] virtual Tensor log_likelihood(int64_t node, const Tensor& parents, const Tensor& value) const;
};

/// Models of one graph that differ by the luck of the data they were learnt from.
using Ensemble = std::vector<std::shared_ptr<const StructuralModel>>;

/// The `surprise` of noise that lies between the probabilities `below` and `through`.
Tensor surprise_of(const Tensor& below, const Tensor& through);

/// Every node's noise width.
std::vector<int64_t> noise_widths(const StructuralModel& model);
int64_t total_noise_width(const StructuralModel& model);

/// Some nodes' part of `values` [nodes, ...]. Unlike index_select, it sends no list to a GPU.
Tensor values_of(const Nodes& nodes, const Tensor& values);

/// From `noise` [total noise width, rows] to [nodes, rows].
Tensor noise_to_values(const StructuralModel& model, const Tensor& noise, const Interventions& held = {});

/// What `values`, which came from `noise`, would have been under `held`. Only descendants are recomputed.
Tensor counterfactual(const StructuralModel& model, const Tensor& noise, const Tensor& values,
                      const Interventions& held);

/// [nodes, rows] of independent rows, which the models take turns to give.
Tensor sample_rows(const Ensemble& models, int64_t rows, Seed seed, at::Device device,
                   const Interventions& held = {});

}  // namespace icc
