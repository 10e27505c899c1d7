#pragma once

#include <optional>
#include <utility>

#include "icc/baselines/faithfulness.hpp"

/// Rankings of the inputs, rated by PGI and PGU.
namespace icc {

struct RatingOptions {
  Noise noise = NoiseOptions().kind;
  double scale = NoiseOptions().scale;
  std::optional<int64_t> draws{};  ///< For each row. By default from 4 to 1,000, by the problem's size.
};

/// One method's score for each variable.
struct Ranking {
  std::string method;
  std::vector<std::pair<std::string, double>> scores;

  [[nodiscard]] std::optional<double> score(std::string_view variable) const;
  bool operator==(const Ranking&) const = default;
};

struct Rating {
  Ranking ranking;
  Faithfulness faithfulness;
};

struct RatingSample {
  int64_t rows = 0;
  int64_t test_rows = 0;
  uint64_t seed = 0;
  NoiseOptions noise;
  std::optional<int64_t> shap_rows{};
};

struct Ratings {
  RatingSample sample;
  std::vector<Rating> methods;
};

}  // namespace icc
