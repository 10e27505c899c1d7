#pragma once

#include "icc/run/problem.hpp"

namespace icc {

/// What in a valid table could mislead: outliers, and a class too rare for an MLP to learn.
Warnings doubts_about(const Problem& problem);

}  // namespace icc
