#pragma once

#include "flow/mechanism.hpp"

namespace icc {

/// As `Signal`, but [members, channels, rows].
struct Residuals {
  Tensor scores;
  Tensor information;
};

/// What observed rows say about a mechanism's noise, on the CPU. An ordered variable has one channel: the
/// probit of its noise, of which a row gives an interval. Unordered levels have one for each of the
/// commonest: its logit.
class RecoveredNoise {
 public:
  static constexpr int64_t most_channels = 64;
  /// So many rows keep its memory to tens of megabytes.
  static int64_t most_rows(const Mechanism& mechanism) {
    return 400'000 / std::clamp<int64_t>(mechanism.noise_width(), 8, most_channels);
  }

  /// `rows` is [parents + 1, rows]: the parents, then the variable's own codes.
  RecoveredNoise(const Mechanism& mechanism, const Tensor& rows);

  /// The part of the mechanism's noise that each channel is about.
  [[nodiscard]] const Tensor& channels() const { return channels_; }
  /// Had the mechanism shifted its noise by `shifts` [members, channels, rows].
  [[nodiscard]] Residuals location(const Tensor& shifts) const;
  /// The same for a change of scale, if the variable is ordered.
  [[nodiscard]] Residuals spread() const;

 private:
  Tensor channels_;
  Tensor low_;  // The interval's ends, for an ordered variable.
  Tensor high_;
  Tensor probabilities_;  // And otherwise the levels', with 1 for the one that was seen.
  Tensor seen_;
};

}  // namespace icc
