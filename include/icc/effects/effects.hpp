#pragma once

#include <string>
#include <vector>

#include "icc/core/context.hpp"
#include "icc/model/estimate.hpp"
#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"
#include "icc/model/variable.hpp"

namespace icc {

/// Moving one variable from x* to x.
struct Contrast {
  std::string variable;
  double from = 0;
  double to = 0;
};

/// With Z the variable's descendants, and one noise draw shared by every term:
struct Effect {
  Contrast contrast;
  int64_t output = 0;
  Estimate total;        ///< E[Y(x, Z_x) - Y(x*, Z_x*)]: the ACE.
  Estimate direct;       ///< E[Y(x, Z_x*) - Y(x*, Z_x*)]: the ADCE.
  Estimate indirect;     ///< E[Y(x*, Z_x) - Y(x*, Z_x*)]: the AICE.
  Estimate interaction;  ///< total - direct - indirect.
};

struct EffectEstimates {
  std::vector<Effect> effects;  ///< One for each contrast and output, in the output's units.
  int64_t draws = 0;            ///< As asked for, rounded to whole batches.
};

enum class Drawing : uint8_t { in_full, until_precise };

/// The models and the predictor are on the context's device.
EffectEstimates estimate_effects(const Predictor& predictor, const Ensemble& models,
                                 const std::vector<Contrast>& contrasts, int64_t draws, Seed seed = {},
                                 const Context& context = {}, Drawing drawing = Drawing::in_full);

/// From the lower quartile to the upper, or from the commonest level to each other one. Where the quartiles
/// are equal, from that value to the median of the rest. None for a constant. An indicator goes from seen to
/// blank.
std::vector<Contrast> usual_contrasts(const Variable& variable, const Tensor& with_blanks);

}  // namespace icc
