#pragma once

namespace icc {

struct Estimate {
  double value = 0;
  double standard_error = 0;  ///< Monte Carlo error alone; more draws shrink it.
  double low = 0;             ///< A 95% interval. With several models it covers their spread too.
  double high = 0;

  void widen(double by) {
    low -= by;
    high += by;
  }
};

}  // namespace icc
