#pragma once

#include "flow/mechanism.hpp"

namespace icc {

/// `StructuralModel::surprise` under one member's mechanism, from `parents` [parents, 1, rows] and `value`
/// [1, rows].
Tensor surprise_under(const Mechanism& mechanism, const Tensor& parents, const Tensor& value);

}  // namespace icc
