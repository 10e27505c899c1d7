#pragma once

#include <optional>

#include "table/text_column.hpp"

namespace icc {

/// Numbers and dates never become levels unless `declared` says so. That gives the kind, and the levels or
/// the unit if it has any.
Column type_column(const TextColumn& text, const std::optional<Variable>& declared);

}  // namespace icc
