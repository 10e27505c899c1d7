#pragma once

#include <string>
#include <vector>

#include "icc/graph/dag.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// A number for each cell of a grid over some parents.
struct LookUp {
  Nodes parents;
  std::vector<Tensor> edges;  ///< Between the cells along each of them.
  Tensor values;              ///< [members, cells], floats. The last parent's cells are adjacent.
};

/// Features that make a rough function of the parents easy for a small network: waves, steps and look-up
/// tables.
struct Basis {
  Tensor waves{};  ///< [waves, parents + 1]: each gives sin(w . x + phase).
  Tensor steps{};  ///< The same for sign(w . x - threshold).
  std::vector<LookUp> tables{};

  static Basis load(const NamedTensors& tensors, const std::string& prefix);
  void save(NamedTensors& tensors, const std::string& prefix) const;

  [[nodiscard]] int64_t size() const;
  void add(const Basis& more);
  [[nodiscard]] Basis to(at::Device device) const;
  [[nodiscard]] Basis member(int64_t index) const;

  /// From [parents, members, rows] to floats [members, features, rows], in parts.
  [[nodiscard]] std::vector<Tensor> features(const Tensor& parents) const;
};

/// [members, maps, rows]: each of the `maps` [..., maps, parents + 1] on `parents` [parents, members, rows].
Tensor affine(const Tensor& maps, const Tensor& parents);

}  // namespace icc
