#pragma once

#include <functional>

#include "icc/core/context.hpp"
#include "icc/core/seed.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/predictor.hpp"

namespace icc {

/// Some of the rows being explained.
struct Chunk {
  Tensor values;   ///< [inputs, rows]
  Tensor outputs;  ///< [rows]: which output to explain; of several classes, the likeliest.
  Seed seed;
};

/// What every baseline works on: a predictor, the data it is used to, and the rows to explain.
/// Each method returns signed attributions [inputs, rows], and a category is one input in all of them.
class Subject {
 public:
  Subject(const Predictor& predictor, const Dataset& reference, const Dataset& rows, Seed seed,
          Context context = {});

  /// From now on, a number with few values is moved to the nearest before the predictor sees it. A user's
  /// model may know no others.
  void keep_to_seen_values();

  [[nodiscard]] const Predictor& predictor() const { return *predictor_; }
  [[nodiscard]] const Dataset& reference() const { return reference_; }
  [[nodiscard]] const Tensor& rows() const { return rows_; }
  [[nodiscard]] int64_t inputs() const { return rows_.size(0); }
  [[nodiscard]] int64_t distinct_row_count() const { return distinct_.size(1); }
  [[nodiscard]] Seed seed() const { return seed_; }
  [[nodiscard]] const Context& context() const { return context_; }

  /// Runs `method` over the distinct rows in parallel, and gives its results [any, rows] for all the rows.
  /// `cost` is the predictions that one row takes, which sets the size of a chunk.
  [[nodiscard]] Tensor for_rows(int64_t cost, const std::function<Tensor(const Chunk&)>& method) const;

  /// [outputs, rows], with repeated rows predicted once.
  [[nodiscard]] Tensor predict(const Tensor& values) const;
  /// Each row's own output at its `variants` [inputs, rows, count], as [rows, count].
  [[nodiscard]] Tensor predict_variants(const Chunk& chunk, const Tensor& variants) const;

 private:
  const Predictor* predictor_;
  Dataset reference_;
  Tensor rows_;
  Tensor distinct_;
  Tensor kinds_;
  Tensor outputs_;
  std::map<int64_t, Tensor> seen_values_;  // By input.
  Seed seed_;
  Context context_;
};

/// From `all` [outputs, rows x count] to each row's own output, [rows, count].
Tensor own_outputs(const Chunk& chunk, const Tensor& all);

}  // namespace icc
