#pragma once

#include <functional>

#include "icc/tensor/tensor.hpp"

namespace icc {

struct Batch {
  Tensor rows;     ///< [members, rows]: their places in the table.
  Tensor weights;  ///< [members, rows]; each member's sum to 1.

  /// The members' weighted means of `losses` [members, rows], added up.
  [[nodiscard]] Tensor total(const Tensor& losses) const { return (losses * weights).sum(); }
};

/// Cuts each member's list of rows into batches, going round and round.
///
/// Discrete tables repeat themselves. When the distinct rows fit in one batch, every batch is those rows
/// weighted by their counts: the exact gradient, for less than the price of a noisy one.
class Batches {
 public:
  /// The table comes as `blocks` of [some variables, rows], so that it need not be copied into one.
  /// `rows` [members, count] indexes it in a random order.
  Batches(std::vector<Tensor> blocks, Tensor rows, int64_t batch_size);

  Batch operator[](int64_t step) const;
  /// [variables, members, rows]
  [[nodiscard]] Tensor values(const Batch& batch) const {
    return take(batch.rows.flatten()).unflatten(1, batch.rows.sizes());
  }
  /// Each member's rows, with repeats.
  [[nodiscard]] int64_t rows() const { return count_; }
  /// How many batches see every row once.
  [[nodiscard]] int64_t per_pass() const { return (rows_.size(1) + size_ - 1) / size_; }

  /// The mean of `measure` over one pass.
  [[nodiscard]] double mean(const std::function<Tensor(const Batch&)>& measure) const;

 private:
  [[nodiscard]] Tensor take(const Tensor& rows) const;

  std::vector<Tensor> blocks_;
  Tensor rows_;
  Tensor weights_;
  int64_t count_;
  int64_t size_;
};

}  // namespace icc
