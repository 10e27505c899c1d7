#pragma once

#include "icc/core/context.hpp"
#include "icc/run/run.hpp"

namespace icc {

/// Setting one run beside another.

/// Throws InputError, which says how they differ, unless they were given the same variables and the same
/// graph.
void require_same_graph(const Run& before, const Run& after);

/// Whether `wider` has all of the other's graph variables, with the same rows in any order.
bool holds_table_of(const Run& wider, const Run& other);

/// A flow of `other` whose edges make no cycle with those of `flow`. If it has none, one is learnt.
CausalFlow counterpart(const CausalFlow& flow, const Run& other, const Context& context);

}  // namespace icc
