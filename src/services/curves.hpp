#pragma once

#include "icc/effects/effects.hpp"
#include "icc/services/effects.hpp"

namespace icc {

/// For a number, from about its median to each of some points over its range. No point is a rare value of a
/// row.
std::vector<Contrast> curve_contrasts(const Variable& variable, const Tensor& with_blanks);

/// For each variable, upwards between the two points of its curve whose effects differ most. `moves` has
/// those of each of the `contrasts` on each output.
std::vector<Contrast> widest_contrasts(const std::vector<Contrast>& contrasts,
                                       const std::vector<Move>& moves);

}  // namespace icc
