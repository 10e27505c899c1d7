#pragma once

#include "icc/model/estimate.hpp"
#include "icc/services/analysis.hpp"

namespace icc {

struct EffectsOptions {
  std::string feature{};              ///< By default every variable.
  std::optional<std::string> from{};  ///< As the table spells it. By default as in `usual_contrasts`.
  std::optional<std::string> to{};
  std::optional<int64_t>
      draws{};  ///< By default until they are precise, up to 32,768, or 8,192 for over 50 moves.
  Focus focus{};
};

/// The rows of the table that hold each end of a move.
struct LevelRows {
  int64_t from = 0;
  int64_t to = 0;
};

/// The effects of one move on one output, as `Effect` defines them. For a block's member, all but the direct
/// one are NaN.
struct Move {
  std::string feature;
  Value from;
  Value to;
  std::optional<std::string> class_name{};  ///< If there are several outputs.
  Estimate total{};
  Estimate direct{};
  Estimate indirect{};
  Estimate interaction{};
  std::optional<LevelRows> rows{};  ///< For a category, or a number with few values.
  bool rounded = false;             ///< Whether `from` and `to` were, to show no row's value.
};

struct Effects {
  About about;
  EffectsOptions options;
  int64_t draws = 0;  ///< Those taken.
  std::vector<Move> moves;
  /// Unless a move was named: for each number, from about its median to some points over its range, in
  /// order...
  std::vector<Move> curves{};
  std::vector<Move> widest{};  ///< ...and between the two of those points whose effects differ most.

  /// `moves`, with each number's widest in the place of its quartiles', which may happen to do nothing.
  [[nodiscard]] std::vector<Move> telling_moves() const;
};

/// Total, direct and indirect effects on the prediction.
Effects effects(const Run& run, const EffectsOptions& options = {}, const Context& context = {});

}  // namespace icc
