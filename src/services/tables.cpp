#include "services/tables.hpp"

#include <format>

#include "core/limits.hpp"
#include "icc/core/error.hpp"

namespace icc {

TableReader::TableReader(const std::string& option, TableSource source, const TableFormat& format,
                         Context context)
    : source_(std::move(source)),
      file_{"the " + option + " table", format.encoding},
      context_(std::move(context)) {
  if (!is_given(source_)) throw InvalidOption(option, "is required", "name a table");
  if (const Path* path = std::get_if<Path>(&source_)) file_.path = *path;
  if (format.decimal) file_.decimal = format.decimal == DecimalMark::comma ? ',' : '.';
}

Names TableReader::header(const Names& wanted) const {
  const Dataset* data = std::get_if<Dataset>(&source_);
  return data != nullptr ? names_of(data->variables) : read_header(file_, wanted);
}

Table TableReader::read(const TableRequest& request) const {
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
  return adopt_table(std::move(columns), request, name());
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

MoreRows TableReader::rows_like(const Variables& variables, const std::string& target) const {
  Table table = read({names_of(variables), target, variables});
  if (table.rows.empty()) throw InputError(name() + " has no complete row", join(describe(table.warnings)));
  return {to_dataset(table, at::arange(std::ssize(table.rows), at::kLong)), table.rows, table.warnings};
}

}  // namespace icc
