#include "loaded/batches.hpp"

#include <arrow/array.h>
#include <arrow/builder.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "table/text_column.hpp"

namespace icc {
namespace {

void must(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <typename Builder>
std::shared_ptr<arrow::Array> build(Builder builder, const std::vector<double>& values) {
  must(builder.Reserve(std::ssize(values)));
  for (const double value : values) {
    if (std::isnan(value)) {
      builder.UnsafeAppendNull();
    } else {
      builder.UnsafeAppend(static_cast<Builder::value_type>(value));
    }
  }
  return builder.Finish().ValueOrDie();
}

std::shared_ptr<arrow::DataType> type_of(const Variable& variable, const Names& levels) {
  if (variable.kind == Kind::number) return arrow::float64();
  if (variable.kind == Kind::date) return arrow::timestamp(arrow::TimeUnit::MICRO, variable.unit);
  const bool is_boolean = std::ranges::all_of(levels, [](const auto& level) {
    return position_of({"true", "false"}, lowercase(trim(level))).has_value();
  });
  return is_boolean ? arrow::boolean()
                    : arrow::dictionary(arrow::int32(), arrow::utf8(), variable.kind == Kind::ordered);
}

}  // namespace

BatchMaker::BatchMaker(const Variables& variables, bool markers_are_blank) {
  arrow::FieldVector fields;
  for (const Variable& variable : variables) {
    Names texts;
    std::vector<double> sent;
    for (const auto& level : variable.levels) {
      const bool is_blank =
          level.empty() || (markers_are_blank && is_missing_marker(level) && level != "?" && level != "*");
      if (!is_blank) texts.push_back(variable.written_levels.at(sent.size()));
      sent.push_back(is_blank ? NAN : static_cast<double>(texts.size() - 1));
    }
    fields.push_back(arrow::field(variable.name, type_of(variable, texts)));
    for (size_t i = 0; fields.back()->type()->id() == arrow::Type::BOOL && i < sent.size(); ++i) {
      if (const auto truth = as_boolean(variable.levels[i])) sent[i] = *truth ? 1 : 0;
    }
    arrow::StringBuilder dictionary(arrow::system_memory_pool());
    must(dictionary.AppendValues(texts));
    levels_.push_back({dictionary.Finish().ValueOrDie(), sent});
  }
  schema_ = arrow::schema(fields);
}

std::shared_ptr<arrow::RecordBatch> BatchMaker::operator()(const Tensor& values) const {
  arrow::MemoryPool* const pool = arrow::system_memory_pool();
  arrow::ArrayVector columns;
  for (const auto& [dictionary, sent] : levels_) {
    const auto& type = schema_->field(static_cast<int>(columns.size()))->type();
    const Tensor column = values[std::ssize(columns)];
    std::vector<double> cells =
        to_vector(type->id() == arrow::Type::TIMESTAMP ? (column * 86'400e6).round_() : column);
    for (double& cell : cells)
      cell = sent.empty() || std::isnan(cell) ? cell : sent[static_cast<size_t>(cell)];
    switch (type->id()) {
      case arrow::Type::DOUBLE:
        columns.push_back(build(arrow::DoubleBuilder(pool), cells));
        break;
      case arrow::Type::TIMESTAMP:
        columns.push_back(build(arrow::TimestampBuilder(type, pool), cells));
        break;
      case arrow::Type::BOOL:
        columns.push_back(build(arrow::BooleanBuilder(pool), cells));
        break;
      default:
        columns.push_back(std::make_shared<arrow::DictionaryArray>(
            type, build(arrow::Int32Builder(pool), cells), dictionary));
    }
  }
  return arrow::RecordBatch::Make(schema_, values.size(1), columns);
}

Tensor batch_to_tensor(const arrow::RecordBatch& batch) {
  std::vector<double> cells;
  for (const auto& column : batch.columns()) {
    if (!arrow::is_numeric(column->type_id()) || !column->ValidateFull().ok()) return {};
    const auto numbers =
        arrow::compute::Cast(*column, arrow::float64(), arrow::compute::CastOptions::Unsafe()).ValueOrDie();
    for (const auto cell : arrow::DoubleArray(numbers->data())) cells.push_back(cell.value_or(NAN));
  }
  return cells.empty() ? Tensor() : at::tensor(cells, at::kDouble).view({batch.num_columns(), -1});
}

}  // namespace icc
