#include "loaded/onnx_values.hpp"

#include <format>
#include <map>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"

namespace icc {
namespace {

at::ScalarType scalar_type(ONNXTensorElementDataType type) {
  static const std::map<ONNXTensorElementDataType, at::ScalarType> types{
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, at::kFloat},  {ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE, at::kDouble},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, at::kHalf}, {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, at::kLong},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, at::kInt},    {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16, at::kShort},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8, at::kChar},    {ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, at::kByte},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL, at::kBool}};
  if (types.contains(type)) return types.at(type);
  throw InputError(
      std::format("the model uses ONNX element type {}, which icc cannot read", static_cast<int>(type)),
      "export it with float inputs and outputs");
}

Ort::Value empty_value(const Tensor& like, ONNXTensorElementDataType type, bool is_vector) {
  const std::vector<int64_t> shape{like.size(1), like.size(0)};
  return Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions(), shape.data(), is_vector ? 1 : 2, type);
}

/// Shares the value's memory.
Tensor view_of(const Ort::Value& value) {
  const auto info = value.GetTensorTypeAndShapeInfo();
  return at::from_blob(Ort::UnownedValue(value).GetTensorMutableRawData(),
                       {static_cast<int64_t>(info.GetElementCount())}, scalar_type(info.GetElementType()));
}

Ort::Value part(const Ort::Value& value, int64_t index) {
  return value.GetValue(static_cast<int>(index), Ort::AllocatorWithDefaultOptions());
}

}  // namespace

Ort::Value number_value(const Tensor& numbers, ONNXTensorElementDataType type, bool is_vector) {
  Ort::Value value = empty_value(numbers, type, is_vector);
  const Tensor cells = view_of(value).view({numbers.size(1), numbers.size(0)});
  if (!cells.is_floating_point() && has_blanks(numbers))
    throw InputError("an input of whole numbers cannot be blank");
  cells.copy_(cells.is_floating_point() ? numbers.t() : numbers.t().round());
  return value;
}

Ort::Value text_value(const Tensor& values, const Variables& spellings, bool is_vector) {
  Ort::Value value = empty_value(values, ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING, is_vector);
  const auto cells = to_vector(values.t());
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    const std::string text =
        std::isnan(cells[cell]) ? "nan" : spellings[cell % spellings.size()].spell(cells[cell]);
    value.FillStringTensorElement(text.c_str(), cell);
  }
  return value;
}

Tensor read_scores(const Ort::Value& value, int64_t rows) {
  if (value.IsTensor())
    return view_of(value).view({rows, -1}).t().to(at::kDouble, /*non_blocking=*/false, /*copy=*/true);
  const size_t classes = zip_map_classes(value).size();
  std::vector<float> scores;
  scores.reserve(rows * classes);
  for (int64_t row = 0; row < rows; ++row) {
    const Ort::Value probabilities = part(part(value, row), 1);
    std::ranges::copy(std::span(probabilities.GetTensorData<float>(), classes), std::back_inserter(scores));
  }
  return at::tensor(scores, at::kFloat).view({rows, -1}).t().to(at::kDouble);
}

Names zip_map_classes(const Ort::Value& value) { return read_labels(part(part(value, 0), 0)); }

Names read_labels(const Ort::Value& value) {
  const auto info = value.GetTensorTypeAndShapeInfo();
  Names labels;
  if (info.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING) {
    for (size_t i = 0; i < info.GetElementCount(); ++i)
      labels.emplace_back(trim(value.GetStringTensorElement(i)));
  } else {
    for (const int64_t label : to_vector<int64_t>(view_of(value))) labels.push_back(std::to_string(label));
  }
  return labels;
}

}  // namespace icc
