#pragma once

#include "icc/model/dataset.hpp"

namespace icc {

/// How much of their distributions two samples have in common, from 0 to 1: one less the most by which a
/// discriminant, on rows that it has not seen, keeps them apart. They have no blanks, and at least two rows
/// each.
double overlap_of(const Dataset& first, const Dataset& second);

}  // namespace icc
