#pragma once

#include "icc/core/text.hpp"
#include "icc/model/estimate.hpp"

namespace icc {

/// Numbers and values as people read them.

/// An empty level is named.
std::string text_of(const Value& value);
/// " [bad]", or nothing.
std::string class_label(const std::optional<std::string>& name);
/// To the nearest whole one.
std::string percent(double share);
/// "0.120 to 0.340"
std::string between(double low, double high, int decimals = 3);
/// "0.230 ± 0.110"
std::string with_margin(const Estimate& estimate, int decimals);
/// Enough places to show the largest to three digits.
int decimals_for(double largest);
int decimals_for(const std::vector<NamedEstimate>& parts);

}  // namespace icc
