#pragma once

#include <string>
#include <vector>

#include "icc/core/context.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// Two samples of one distribution are not at distance 0, so each distance comes with its floor: the same
/// statistic with real training rows in place of generated ones. Both are means over the draws.
struct Distance {
  std::string name;
  double value = 0;
  double floor = 0;
  double floor_sd = 0;

  /// Beyond the floor's spread, and by enough to matter.
  [[nodiscard]] bool is_poor() const {
    return value > floor + (3 * floor_sd) && value > (1.25 * floor) + 0.01;
  }
};

struct FlowFit {
  Distance joint;
  std::vector<Distance> columns;
  int64_t rows = 0;  ///< The test rows used in each draw.
  int64_t test_rows = 0;
  int64_t draws = 0;
};

struct FlowFitOptions {
  int64_t draws = 10;
  int64_t most_rows = 1000;
  Seed seed{};
};

/// 1-Wasserstein distances from the test rows to as many generated ones, in units of the training range.
FlowFit measure_flow_fit(const Ensemble& flows, const Split& split, const FlowFitOptions& options,
                         const Context& context = {});

}  // namespace icc
