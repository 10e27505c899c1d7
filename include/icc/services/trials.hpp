#pragma once

#include "icc/services/fit.hpp"

namespace icc {

struct TrialsOptions {
  int64_t trials = 100;
  FitOptions fit{};  ///< With guidance. The flow's options have no part.
};

struct Spread {
  double median = 0;
  double mean = 0;
  double sd = 0;
  double q05 = 0;
  double q95 = 0;
};

struct ArmSummary {
  Spread validation;
  Spread shifted;
  int64_t failed = 0;
};

struct TrialResults {
  Warnings warnings;
  std::string config;  ///< Every option, as JSON.
  int64_t count = 0;
  std::string metric;  ///< "accuracy" or "rmse".
  ArmSummary plain;
  ArmSummary guided;
  Names inputs;
  Trials trials;
};

/// Trains plain and guided networks in pairs, and scores both on the problem's shifted table.
TrialResults trials(const Problem& problem, const TrialsOptions& options, const Context& context = {});

}  // namespace icc
