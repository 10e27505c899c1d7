#pragma once

#include <algorithm>
#include <vector>

#include "icc/tensor/tensor.hpp"

namespace icc {

struct Estimate {
  double value = 0;
  double standard_error = 0;  ///< Monte Carlo error alone; more draws shrink it.
  double low = 0;             ///< A 95% interval. With several models it covers their spread too.
  double high = 0;
};

/// Independent scrambles for each of `models`: 16 in all, and at least two each.
inline int64_t scrambles_per_model(int64_t models) { return std::max<int64_t>(2, 16 / models); }

/// The standard error of the mean of `replicates` [models, scrambles, ...], from the spread within a model.
Tensor monte_carlo_error(const Tensor& replicates);

/// One estimate for each quantity in `replicates` [models, scrambles, quantities].
///
/// The K models stand for bootstrap resamples, so
/// their spread sd is the error of one data set's estimate, and the interval is
/// mean +- t(K - 1) sd sqrt(1 + 1/K). It is never narrower than Monte Carlo error alone would make it.
std::vector<Estimate> summarise(const Tensor& replicates);

}  // namespace icc
