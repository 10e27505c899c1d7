#pragma once

#include <optional>

#include "icc/cli/session.hpp"
#include "icc/flow/learn_flow.hpp"
#include "icc/predictor/train_mlp.hpp"
#include "icc/run/problem.hpp"

namespace icc {

/// `train` and `trials` take the same options, so one config serves both.
Options training_options();

ProblemSpec problem_spec(const Settings& settings);
FlowOptions flow_options(const Settings& settings);
MlpOptions mlp_options(const Settings& settings, const Problem& problem);

/// The table that `option` names, if it is given, typed like the problem's inputs and target.
std::optional<Dataset> extra_table(const Settings& settings, const std::string& option, Problem& problem);

}  // namespace icc
