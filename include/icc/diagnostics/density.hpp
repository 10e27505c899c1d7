#pragma once

#include "icc/model/dataset.hpp"

namespace icc {

/// Real and generated rows, smoothed alike on one grid.
struct Densities {
  Tensor grid;  ///< [points], or [2, points] for the two axes of a plane.
  Tensor real;
  Tensor generated;
};

/// Gaussian kernel estimates with Silverman's bandwidth.
Densities column_densities(const Tensor& real, const Tensor& generated);
/// The frequency of each of `values`.
Densities level_frequencies(const Tensor& values, const Tensor& real, const Tensor& generated);
/// [points, points] estimates on the first two principal components of the standardised real rows.
Densities principal_densities(const Dataset& real, const Tensor& generated);

}  // namespace icc
