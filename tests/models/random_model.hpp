#pragma once

#include "models/cases.hpp"

namespace icc::exact {

/// Four to eight variables of every kind, with up to three parents each. A mechanism's mean is smooth,
/// periodic, stepped, tree-shaped or a look-up, and its noise may be heavy-tailed, zero-inflated or of
/// varying spread.
Case random_case(Seed seed);

}  // namespace icc::exact
