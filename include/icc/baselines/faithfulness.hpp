#pragma once

#include <vector>

#include "icc/baselines/subject.hpp"
#include "icc/core/spelling.hpp"

namespace icc {

enum class Noise : uint8_t { gaussian, uniform };
inline Spellings<Noise> spellings(Noise) {
  return {{Noise::gaussian, "gaussian"}, {Noise::uniform, "uniform"}};
}

struct NoiseOptions {
  Noise kind = Noise::gaussian;  ///< N(0, scale^2) or U[0, scale).
  /// In units of each column's range. A category, or a number with two values, changes to another with
  /// probability E|noise|.
  double scale = 0.1;
  int64_t draws = 100;
};

/// A mean over rows, and its standard error.
struct RowMean {
  double value = 0;
  double standard_error = 0;
};

/// g_k = E|f(x + noise on a set) - f(x)| for k = 1..d, with SUM = sum g_k and AUC its trapezoid mean.
struct GapCurve {
  std::vector<RowMean> by_k;
  RowMean auc;
  RowMean sum;
};

struct Faithfulness {
  GapCurve pgi;                ///< Noise on the top k inputs: higher is better.
  GapCurve pgu;                ///< Noise on the rest: lower is better.
  bool skipped_draws = false;  ///< Noise took some row to where the model is undefined, as with log(x).
};

/// One result for each of `scores`, which rank the inputs by absolute value. Each set of inputs is measured
/// once, under shared noise, so equal rankings tie exactly.
std::vector<Faithfulness> measure_faithfulness(const Subject& subject, const std::vector<Tensor>& scores,
                                               const NoiseOptions& noise);

}  // namespace icc
