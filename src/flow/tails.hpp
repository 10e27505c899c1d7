#pragma once

#include "flow/support.hpp"

namespace icc {

/// How a number goes on past the values that its column holds, when an intervention drives it there.
struct Tails {
  /// [2, 3]. For the low end and the high: where on the latent line it starts, its slope from there to the
  /// warped value, and the bound that it never passes.
  Tensor ends;
  bool is_whole = false;

  /// `edges` are the codes' cells along the latent line, and `rows` is the column's length.
  static Tails fit(const Support& support, const Tensor& edges, int64_t rows);
  static std::optional<Tails> load(const NamedTensors& tensors, const std::string& prefix);
  void save(NamedTensors& tensors, const std::string& prefix) const;

  /// `values` were decoded from `latent`.
  [[nodiscard]] Tensor extend(const Support& support, const Tensor& latent, const Tensor& values) const;
  /// `values` moved `by` so much in their warp, and made legal.
  [[nodiscard]] Tensor moved(const Support& support, const Tensor& values, const Tensor& by) const;
};

}  // namespace icc
