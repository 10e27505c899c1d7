#pragma once

#include "icc/core/seed.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// Which rows each member of an ensemble learns from, and which tell it when to stop.
struct Resamples {
  Tensor training;  ///< [members, count] row numbers, in a random order.
  Tensor held_out;  ///< [members, fewer] rows that the member never trains on.
};

/// A balanced bootstrap: every row appears `members` times in all, so the ensemble's mean carries almost
/// no resampling noise. An ensemble of one has nothing to vary, and holds out the last rows instead.
/// The flow's `seed` gives the flow's resamples.
Resamples resample(int64_t rows, int64_t members, Seed seed, at::Device device);

/// Its training rows, on the CPU. One member gets every row.
Tensor balanced_bootstrap(int64_t rows, int64_t members, Seed seed);

/// The same resamples of just the rows in `subset`, numbered by their place in it.
Resamples restricted(const Resamples& rows, const Tensor& subset, int64_t all_rows);

}  // namespace icc
