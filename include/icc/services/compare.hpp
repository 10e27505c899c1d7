#pragma once

#include "icc/baselines/pooling.hpp"
#include "icc/services/explain.hpp"

namespace icc {

enum class Method : uint8_t { icc, shap, lime, sp_lime, pfi, ig, smoothgrad, gradient_input, lrp };
inline Spellings<Method> spellings(Method) {
  return {{Method::icc, "icc"},
          {Method::shap, "shap"},
          {Method::lime, "lime"},
          {Method::sp_lime, "sp-lime"},
          {Method::pfi, "pfi"},
          {Method::ig, "ig"},
          {Method::smoothgrad, "smoothgrad"},
          {Method::gradient_input, "gradient-input"},
          {Method::lrp, "lrp"}};
}

/// Where SHAP takes absent inputs from: training rows, or each column's least value.
enum class Background : uint8_t { data, minimum };
inline Spellings<Background> spellings(Background) {
  return {{Background::data, "data"}, {Background::minimum, "minimum"}};
}

/// Integrated Gradients times the step, or without it.
enum class PathGradient : uint8_t { multiplied, plain };
inline Spellings<PathGradient> spellings(PathGradient) {
  return {{PathGradient::multiplied, "multiplied"}, {PathGradient::plain, "plain"}};
}

/// What a shuffled column is scored by. With no target it is always the change in the output.
enum class ShuffleScore : uint8_t { loss, change };
inline Spellings<ShuffleScore> spellings(ShuffleScore) {
  return {{ShuffleScore::loss, "loss"}, {ShuffleScore::change, "change"}};
}

struct CompareOptions {
  std::vector<Method> methods{};  ///< By default all.
  Pooling pooling = Pooling::mean;
  std::optional<int64_t> sample{};  ///< Test rows. By default 12,000 / inputs, from 30 to 1,000.
  Background shap_background = Background::data;
  std::optional<int64_t> shap_rows{};  ///< By default 4,000 / inputs, from 8 to 64.
  int64_t lime_samples = 5000;
  int64_t smoothgrad_draws = 500;
  PathGradient ig = PathGradient::multiplied;
  ShuffleScore pfi = ShuffleScore::loss;
  double lrp_epsilon = 0;
  bool timings = false;
  RatingOptions rating{};
  Focus focus{};

  [[nodiscard]] bool wants(Method method) const {
    return methods.empty() || std::ranges::count(methods, method) > 0;
  }
};

struct RowAttributions {
  Method method;
  Tensor values;  ///< [inputs, test rows], signed.
};

struct Comparison {
  About about;
  CompareOptions options;
  std::optional<ExplainOptions> explain_options;  ///< Those behind ICC's shares.
  std::optional<std::map<std::string, double>> seconds;
  std::vector<Method> skipped;  ///< For want of gradients or layers.
  Names variables;              ///< By the first method's score.
  RatingSample sample;
  std::vector<Rating> methods;
  Names inputs;
  std::vector<RowAttributions> by_row;  ///< These two are not recalled from a saved result.
};

/// Sets ICC beside other methods. It computes the shares itself unless it is given an `explanation`.
Comparison compare(const Run& run, const CompareOptions& options = {}, const Context& context = {},
                   std::optional<Explanation> explanation = {});

}  // namespace icc
