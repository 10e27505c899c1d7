#include "report/cells.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "icc/model/variable.hpp"

namespace icc {

std::string text_of(const Value& value) {
  return value == Value("") ? std::string(blank_level) : briefly(value);
}

std::string class_label(const std::optional<std::string>& name) {
  return name ? " [" + text_of(*name) + "]" : "";
}

std::string percent(double share) { return fixed(100 * share, 0) + "%"; }

std::string between(double low, double high, int decimals) {
  return fixed(low, decimals) + " to " + fixed(high, decimals);
}

std::string with_margin(const Estimate& estimate, int decimals) {
  return std::format("{} ± {}", fixed(estimate.value, decimals),
                     fixed(estimate.high - estimate.value, decimals));
}

int decimals_for(double largest) {
  return largest == 0 ? 3
                      : std::max(0, 2 - static_cast<int>(std::floor(std::log10(std::max(largest, 1e-9)))));
}

int decimals_for(const std::vector<NamedEstimate>& parts) {
  double largest = 0;
  for (const Estimate& part : parts) largest = std::max({largest, std::abs(part.low), std::abs(part.high)});
  return decimals_for(largest);
}

}  // namespace icc
