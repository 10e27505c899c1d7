#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "icc/core/context.hpp"
#include "icc/core/seed.hpp"
#include "icc/model/estimate.hpp"
#include "icc/tensor/tensor.hpp"

/// The one Monte Carlo driver. An analysis says what to measure on a batch of uniform points, and this
/// repeats it over models and scrambles, decides when to stop, and gives the intervals.
namespace icc {

/// Independent scrambles of the Sobol sequence over all of `models`: about 16, and at least two each.
inline int64_t scramble_count(int64_t models) { return models * std::max<int64_t>(2, 16 / models); }

/// A scramble deals its batches in turn to a few lanes. A lane is one task with its own running sum, so
/// memory does not grow with the batches and no number depends on which thread ran it.
inline int64_t lane_count(int64_t models) { return 4 * scramble_count(models); }

/// So many `draws` over all the models, as each scramble's batches of at most `largest`.
struct Batching {
  Batching(int64_t draws, int64_t models, int64_t largest);

  int64_t size;
  int64_t count;
};

struct Draw {
  int64_t model;
  int64_t scramble;
  int64_t lane;  ///< A lane's draws come one after another, so it may keep state.
  int64_t batch;
  Tensor points;  ///< [dimensions, batch size]
};

struct Experiment {
  int64_t models = 1;
  double widening = 1;  ///< As in `StructuralModel`.
  int64_t dimensions = 1;
  int64_t batch_size = 1;  ///< A power of two.
  std::function<Seed(int64_t scramble)> seed;
  /// [measures]: means over one batch.
  std::function<Tensor(const Draw&)> measure;
  /// From the means [models, scrambles, measures] to replicates of the quantities to report, if they differ.
  /// It leaves out the models that have shown nothing yet.
  std::function<Tensor(const Tensor& means)> statistic{};
  /// Ends the error for a measure that is not finite, as in "for these rows".
  std::string where;
};

/// Doubles on the CPU, each [quantities].
struct Estimates {
  Tensor values;
  Tensor errors;
  Tensor margins;
  Tensor by_model;  ///< [models, quantities]

  Estimate operator[](int64_t quantity) const;
};

/// From `replicates` [models, scrambles, quantities]. The standard error is the spread within a model.
/// The margin is from the spread between models, times `widening`, and never less than Monte Carlo error
/// alone would make it.
Estimates summarise(const Tensor& replicates, double widening = 1);

/// The point that Student's t exceeds once in 40 times.
double t_975(double degrees_of_freedom);
/// K models stand for bootstrap resamples, so their sd is the error of one data set's estimate, and a 95%
/// margin is t(K - 1) sqrt(1 + 1/K) times that.
double margin_per_sd(int64_t models);

/// In batches of each scramble.
struct Stopping {
  int64_t most_batches = 1;
  /// Stop sooner, once every standard error is below what this gives.
  std::function<Tensor(const Estimates&)> allowance{};
  int64_t patience = 0;  ///< How long to wait for a model that has shown nothing.
};

struct Tally {
  Estimates estimates;  ///< Undefined if no model showed anything.
  int64_t models = 0;   ///< Those that did.
  int64_t batches = 0;
  double worst_error = 0;
  bool converged = false;
};

/// Throws InputError if a measure is not finite.
Tally replicate(const Experiment& experiment, const Stopping& stopping, const Context& context);

}  // namespace icc
