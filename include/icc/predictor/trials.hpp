#pragma once

#include <vector>

#include "icc/predictor/train_mlp.hpp"

namespace icc {

/// Networks at the end of each epoch.
struct History {
  Tensor validation;  ///< [members, epochs]: accuracy or RMSE.
  Tensor shifted;     ///< The same on the shifted rows, if there are any.
  Tensor relevances;  ///< [members, epochs, inputs], on the validation rows.
  Convergence convergence{};
};

/// `MlpTask::train`, keeping a history.
History train_with_history(const MlpTask& task, const Network& network, const Dataset& validation,
                           const Dataset* shifted, bool guided, Seed seed, const Context& context = {});

struct TrialArm {
  History history;    ///< A stack of trials that stops early repeats its last epoch.
  Tensor validation;  ///< [trials]: the final scores.
  Tensor shifted;
  Tensor
      failed;  ///< [trials]: gained under half as much over a constant guess as the best trial of either arm.
};

struct Trials {
  TrialArm plain;
  TrialArm guided;
  /// Along guided + alpha (plain - guided); each evaluation is [trials, alphas].
  Tensor alphas;
  Evaluation line_validation;
  Evaluation line_shifted;
};

/// Trains `count` pairs of plain and guided networks from the same weights on the same batches. As many as
/// fit a core's cache train as one stack, which early stopping ends as a whole.
Trials run_trials(const MlpTask& task, const Dataset& validation, const Dataset& shifted, int64_t count,
                  Seed seed, const Context& context = {});

}  // namespace icc
