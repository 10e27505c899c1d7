#pragma once

#include "flow/mechanism.hpp"

namespace icc {

/// Training pulls a small group towards the rest, in every member alike. That suits shares, but biases the
/// group's own effects. So under an intervention on a parent, the noise is shifted by just what fits that
/// level's rows, give or take, from member to member, the error of so few rows.
///
/// A mechanism that has proved rough may be as wrong near any one value of a number. There, neighbouring
/// values form the group, and the network counts for as much as their rows.
///
/// `table` holds a column [1, rows] for each parent, then one of the variable's own codes. The result has
/// [members, noise width, the parent's codes] for each parent that needs it.
std::map<int64_t, Tensor> fit_level_shifts(const Mechanism& mechanism, bool is_rough,
                                           const std::vector<Tensor>& table, Seed seed);

}  // namespace icc
