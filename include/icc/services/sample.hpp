#pragma once

#include "icc/services/analysis.hpp"

namespace icc {

struct SampleOptions {
  int64_t rows = 1000;
  std::map<std::string, std::string> held{};  ///< Values as the table spells them, whatever their causes.
  std::optional<uint64_t> seed{};             ///< By default the run's.
};

/// Rows from the flow. They are drawn a block at a time, on demand, so any number fits in memory.
struct Sample {
  Warnings warnings;
  Variables variables;
  int64_t blocks = 0;
  std::function<Tensor(int64_t index)>
      block;  ///< [variables, rows], from any thread. NaN where missing(x) is 1.

  [[nodiscard]] Dataset all(const Context& context = {}) const;
};

Sample sample(const Run& run, const SampleOptions& options = {});

}  // namespace icc
