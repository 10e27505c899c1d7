#pragma once

#include <arrow/type_fwd.h>

#include "icc/model/dataset.hpp"

/// Between icc's tensors and Arrow's batches.
namespace icc {

/// Numbers are doubles, dates timestamps, true and false booleans, and other levels a dictionary of text as
/// it was written. A blank is null, and so is a level such as NA if `markers_are_blank`.
class BatchMaker {
 public:
  BatchMaker(const Variables& variables, bool markers_are_blank);

  [[nodiscard]] const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  /// From [variables, rows] on the CPU.
  [[nodiscard]] std::shared_ptr<arrow::RecordBatch> operator()(const Tensor& values) const;

 private:
  struct Levels {
    std::shared_ptr<arrow::Array> dictionary;
    std::vector<double> sent;  // For each of icc's levels: its index there, or its truth. NaN for null.
  };

  std::shared_ptr<arrow::Schema> schema_;
  std::vector<Levels> levels_;
};

/// [columns, rows], with NaN for null. Undefined if a column does not hold numbers.
Tensor batch_to_tensor(const arrow::RecordBatch& batch);

}  // namespace icc
