#pragma once

#include <optional>

#include "attribution/walk.hpp"
#include "icc/core/context.hpp"

namespace icc {

/// Importance sampling, for a prediction whose variance lies in a few rows: a law for the players' noise
/// under which those rows are common.
///
/// On the probit scale it is a mixture of shifted normal laws. The first is not shifted, so no weight is
/// large however badly the others fit.
class Tilt {
 public:
  /// Rows whose predictions lie far out.
  struct Extremes {
    Tensor probits;  ///< [noise width, rows]
    Tensor masses;   ///< [rows]: how much of the variance each holds.
  };

  /// By the cross-entropy method, from a few rounds of plain predictions. None if their tails are light.
  static std::optional<Tilt> learn(const Players& players, const Ensemble& models,
                                   const std::vector<const Predictor*>& predictors, Seed seed,
                                   const Context& context);

  /// That `learn` may make.
  static int64_t most_predictions(const Players& players, int64_t models);

  /// Moves uniform `noise` [noise width, rows] to this law, in place, and gives each row's weight.
  /// Each shift takes one run of the rows, which keeps Sobol's points even.
  [[nodiscard]] Tensor move(const Tensor& noise, Seed seed) const;
  /// [outputs, 1, 1]: about the mean prediction under one of the models.
  [[nodiscard]] Tensor centre(int64_t model) const { return centres_.select(2, model).unsqueeze(2); }

 private:
  Tilt(const Extremes& rows, Seed seed);
  /// [shifts, rows]: the log of each one's part of the mixture's density, over the noise's own.
  [[nodiscard]] Tensor log_parts(const Tensor& probits) const;
  /// A few steps of expectation and maximisation.
  void fit(const Extremes& rows);

  Tensor proportions_;  // [shifts, 1]
  Tensor shifts_;       // [shifts, noise width]
  Tensor centres_;      // [outputs, 1, models]
};

}  // namespace icc
