#pragma once

#include <core/session/onnxruntime_cxx_api.h>

#include <string>
#include <vector>

#include "icc/model/variable.hpp"
#include "icc/tensor/tensor.hpp"

/// Between icc's tensors and ONNX Runtime's values.
namespace icc {

/// `numbers` [columns, rows] as a value of `type`, shaped [rows, columns], or [rows] if `is_vector`.
Ort::Value number_value(const Tensor& numbers, ONNXTensorElementDataType type, bool is_vector);
/// The same for text: each value as `spellings`, one a column, spells it.
Ort::Value text_value(const Tensor& values, const Variables& spellings, bool is_vector);

/// [outputs, rows] from a tensor of scores or a ZipMap.
Tensor read_scores(const Ort::Value& value, int64_t rows);
/// The classes of a ZipMap, in the order that `read_scores` gives them.
Names zip_map_classes(const Ort::Value& value);
/// A tensor of integers or strings.
Names read_labels(const Ort::Value& value);

}  // namespace icc
