#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "icc/core/context.hpp"
#include "icc/core/spelling.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

enum class Optimizer : uint8_t { adam, sgd };
inline Spellings<Optimizer> spellings(Optimizer) {
  return {{Optimizer::adam, "adam"}, {Optimizer::sgd, "sgd"}};
}

/// Everything is counted in steps, never in seconds, so a seed gives one result on any machine.
struct Schedule {
  Optimizer optimizer = Optimizer::adam;
  double learning_rate = 1e-3;
  double momentum = 0.9;  ///< Adam's.
  double weight_decay = 0;
  int64_t max_steps = 10'000;
  int64_t steps_per_check = 50;
  int64_t least_steps = 0;       ///< No plateau counts before this.
  int64_t patience = 3;          ///< This many checks without improvement make a plateau.
  int64_t slowdowns = 2;         ///< Plateaus that cut the learning rate; the next one ends training.
  double least_gain = 0;         ///< A smaller fall in the loss is no improvement...
  double least_fraction = 1e-4;  ///< ...nor is one under this fraction of it.
  double slack = 0;              ///< A later check is kept if its loss is within this fraction of the best.
  /// Once it has stopped, it goes on from the best for so many steps at its last rate. Their mean is kept
  /// unless it is worse.
  int64_t polish_steps = 0;
  bool judges_start = false;  ///< Whether the parameters as they come count as a check.
};

struct Objective {
  /// The loss on the batch for a step.
  std::function<Tensor(int64_t step)> loss{};
  /// The loss on held-out rows. Without it, every step is taken at the full rate and the last is kept.
  std::function<double()> validation{};
  /// Called after each check, with the parameters that were checked in place.
  std::function<void()> observe{};
  /// In place of `loss` and autograd: its gradient in each parameter.
  std::function<std::vector<Tensor>(int64_t step)> gradients{};
};

enum class Ending : uint8_t { nothing_to_train, plateau, step_limit };
inline Spellings<Ending> spellings(Ending) {
  return {{Ending::nothing_to_train, "nothing-to-train"},
          {Ending::plateau, "plateau"},
          {Ending::step_limit, "step-limit"}};
}

struct Convergence {
  int64_t steps = 0;
  Ending ending = Ending::nothing_to_train;
};

/// The one training loop. It changes `parameters` in place.
///
/// Each check validates the mean of the iterates since the last, which is free of most of the noise of
/// stochastic gradients, and the best such mean is kept.
Convergence minimise(const std::vector<Tensor>& parameters, const Objective& objective,
                     const Schedule& schedule, const Context& context = {});

}  // namespace icc
