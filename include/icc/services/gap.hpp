#pragma once

#include "icc/effects/gap.hpp"
#include "icc/services/effects.hpp"

namespace icc {

struct GapOptions {
  std::string feature{};              ///< The variable whose values are the groups.
  std::optional<std::string> from{};  ///< As the table spells it. By default the commonest.
  std::optional<std::string> to{};    ///< By default each other one.
  std::optional<int64_t> draws{};     ///< For each gap. By default 16,384, or fewer for over four gaps.
  Focus focus{};
};

/// The mean output of one group less that of another, and its parts, which add up to it.
struct Gap : GapParts {
  Value from;
  Value to;
  std::optional<std::string> class_name{};  ///< If there are several outputs.
  LevelRows rows{};
  double from_mean = 0;
  double to_mean = 0;
  Estimate observed{};
  std::optional<Estimate> ratio{};  ///< Of the groups' rates, if the output is 0 or 1.
  double overlap = 1;               ///< Of the groups' distributions over the other variables, from 0 to 1.

  [[nodiscard]] bool is_extrapolated() const { return overlap < 0.15; }
};

struct Gaps {
  About about;
  GapOptions options;
  std::string feature;
  std::string subject;  ///< The output, in plain words.
  std::vector<Gap> gaps;
};

/// Why groups score differently.
Gaps gap(const Run& run, const GapOptions& options, const Context& context = {});

}  // namespace icc
