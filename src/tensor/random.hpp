#pragma once

#include "icc/core/seed.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// Pseudo-random tensors are drawn on the CPU, so that a seed means the same on every device.
at::Generator generator(Seed seed);
/// Doubles strictly between 0 and 1.
Tensor uniforms(at::IntArrayRef shape, Seed seed);
Tensor normals(at::IntArrayRef shape, Seed seed);
/// Normal draws, one for each member of an ensemble along the first dimension, that sum to 0 unless there is
/// just one. So they spread the members without moving their mean.
Tensor balanced_normals(at::IntArrayRef shape, Seed seed);
/// Those with an sd of exactly 1 too, for two members or more.
Tensor standardised_normals(at::IntArrayRef shape, Seed seed);
Tensor permutation(int64_t count, Seed seed);

/// Owen's Latin supercube, [sum of `sizes`, points]. Each dimension of `net` is repeated so many times, with
/// a shift of its own. The k-th repeats share an order of the points, so together they are as even as the
/// net, and they are independent of the rest.
Tensor latin_supercube(const Tensor& net, at::IntArrayRef sizes, Seed seed);

/// One random scramble of the Sobol sequence, read in blocks in any order.
///
/// Each point is uniform, so means are unbiased. The points are not independent, so a standard error must
/// come from several scrambles.
class SobolSequence {
 public:
  /// `block_size` is a power of two.
  SobolSequence(int64_t dimensions, int64_t block_size, Seed seed, at::Device device = at::kCPU);

  /// [dimensions, block_size] doubles strictly between 0 and 1.
  [[nodiscard]] Tensor block(int64_t index) const;

 private:
  Tensor directions_;  // [bits, dimensions, 1]: point i is the XOR of the rows at the set bits of i.
  Tensor shift_;       // [dimensions, 1]
  int64_t block_bits_;
  int64_t padding_;  // Dimensions past the end of Sobol's table, which are pseudo-random.
  Seed seed_;
};

}  // namespace icc
