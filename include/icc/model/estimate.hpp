#pragma once

#include <optional>
#include <string>

namespace icc {

/// The least and the greatest value over the graphs that are possible. More rows do not narrow it.
struct Range {
  double low = 0;
  double high = 0;
};

struct Estimate {
  double value = 0;
  double standard_error = 0;  ///< Monte Carlo error alone; more draws shrink it.
  double low = 0;             ///< A 95% interval. With several models it covers their spread too.
  double high = 0;
  std::optional<Range> range{};  ///< If the graph is open or contradicted.

  void widen(double by) {
    low -= by;
    high += by;
  }
  void shift(double by) {
    for (double* point : {&value, &low, &high}) *point += by;
    if (range) range = {range->low + by, range->high + by};
  }
};

struct NamedEstimate : Estimate {
  std::string name;
};

}  // namespace icc
