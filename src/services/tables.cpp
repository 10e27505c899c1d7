#include "services/tables.hpp"

#include <format>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "services/engineered.hpp"

namespace icc {

TableReader::TableReader(const std::string& option, TableSource source, const TableFormat& format,
                         Context context)
    : source_(std::move(source)),
      file_{"the " + option + " table", format.encoding},
      missing_values_(format.missing_values),
      context_(std::move(context)) {
  if (!is_given(source_)) throw InvalidOption(option, "is required", "name a table");
  if (const Path* path = std::get_if<Path>(&source_)) file_ = rereadable({*path, format.encoding});
  if (format.decimal) file_.decimal = format.decimal == DecimalMark::comma ? ',' : '.';
}

Names TableReader::header(const Names& wanted) const {
  const Dataset* data = std::get_if<Dataset>(&source_);
  return data != nullptr ? names_of(data->variables) : read_header(file_, wanted);
}

Table TableReader::read(TableRequest request) const {
  for (const auto& [column, codes] : request.missing_values = missing_values_) {
    if (column != "*" && !position_in_any_case(request.columns, column))
      require_columns(header(request.columns), {column}, name());
  }
  const Dataset* data = std::get_if<Dataset>(&source_);
  if (data == nullptr) return read_table(file_, request, context_);
  if (data->values.dim() != 2 || data->values.size(0) != std::ssize(data->variables) ||
      data->rows() > limits::rows) {
    throw InputError(std::format("{} must have values of shape [{} variables, up to {} rows]", name(),
                                 data->variables.size(), with_commas(limits::rows)));
  }
  require_columns(names_of(data->variables), request.columns, name());
  std::vector<Column> columns;
  for (const auto& wanted : request.columns)
    columns.emplace_back(data->variable(wanted), to_vector(data->column(wanted))).variable.name = wanted;
  Table table = adopt_table(std::move(columns), request, name());
  if (request.label.empty()) return table;
  for (const Variable& variable = data->variable(request.label);
       const double value : to_vector(data->column(request.label)))
    table.labels.push_back(variable.spell(value));
  return table;
}

Dataset TableReader::to_dataset(Table& table, const Tensor& order) const {
  Dataset data{
      {},
      at::empty({std::ssize(table.columns), order.numel()}, at::device(context_.device).dtype(at::kDouble))};
  for (auto& [variable, values] : table.columns) {
    data.values[std::ssize(data.variables)].copy_(
        at::from_blob(values.data(), {order.numel()}, at::kDouble).index_select(0, order));
    data.variables.push_back(variable);
    values = std::vector<double>();
    context_.freed_memory();
  }
  return data;
}

LabelledRows TableReader::rows_like(const Dataset& model, const Names& names, const std::string& target,
                                    const std::string& label) const {
  Variables columns;
  Variables categories;
  for (const auto& wanted : names) {
    const Variable& own = model.variable(wanted);
    if (!own.level_columns.empty()) categories.push_back(own);
    for (const auto& column : own.level_columns.empty() ? Names{own.is_indicator() ? own.blanks_of : own.name}
                                                        : own.level_columns) {
      if (!column.empty() && !position_of(names_of(columns), column))
        columns.push_back(model.variable(column));
    }
  }
  Table table = read({.columns = names_of(columns), .target = target, .declared = columns, .label = label});
  if (table.rows() == 0) throw InputError(name() + " has no rows");
  Dataset rows = to_dataset(table, at::arange(table.rows(), at::kLong));
  for (const Variable& category : categories) {
    rows.values = at::cat({rows.values, level_from_columns(category, rows).unsqueeze(0)});
    rows.variables.push_back(category);
  }
  return {select_with_indicators(rows, names), std::move(table.labels)};
}

}  // namespace icc
