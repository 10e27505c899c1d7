#include "icc/model/blanks.hpp"

#include <algorithm>
#include <format>

#include "tensor/distinct.hpp"

namespace icc {

std::string missing_name(std::string_view column) { return std::format("missing({})", column); }

Variable indicator_of(const std::string& column) {
  return {.name = missing_name(column),
          .kind = Kind::ordered,
          .levels = {"0", "1"},
          .written_levels = {"0", "1"},
          .blanks_of = column};
}

Names with_indicator_among(const Names& names) {
  Names found;
  std::ranges::copy_if(names, std::back_inserter(found),
                       [&](const auto& name) { return position_of(names, missing_name(name)).has_value(); });
  return found;
}

bool has_blanks(const Tensor& values) { return values.sum().isnan().item<bool>(); }

Names blank_variables(const Dataset& data) {
  Names names;
  for (const int64_t i : to_vector<int64_t>(data.values.sum(1).isnan().nonzero()))
    names.push_back(data.variables[i].name);
  return names;
}

Names untold_blanks(const Dataset& data, Names inputs) {
  const Names blank = blank_variables(data);
  const Names told = with_indicator_among(inputs);
  std::erase_if(inputs,
                [&](const auto& name) { return !position_of(blank, name) || position_of(told, name); });
  return inputs;
}

Tensor seen(const Tensor& column) {
  return has_blanks(column) ? column.masked_select(~column.isnan()) : column;
}

Dataset where_seen(const Dataset& data, std::string_view name) {
  const Tensor column = data.column(name);
  if (!has_blanks(column)) return data;
  return {data.variables, take_rows(data.values, (~column.isnan()).nonzero().squeeze(1))};
}

Tensor needs_filling(const Dataset& inputs) {
  Tensor needs = inputs.values.new_zeros({inputs.rows()}, at::kBool);
  for (const auto& name : untold_blanks(inputs, names_of(inputs.variables)))
    needs.logical_or_(inputs.column(name).isnan());
  return needs;
}

Dataset select_with_indicators(const Dataset& data, const Names& names) {
  const Names present = names_of(data.variables);
  const auto source_of = [&](const std::string& name) {
    return position_of(present, name) ? present.end() : std::ranges::find(present, name, missing_name);
  };
  if (std::ranges::count(names, present.end(), source_of) == std::ssize(names)) return data.select(names);
  Variables variables;
  std::vector<Tensor> columns;
  for (const auto& name : names) {
    const auto source = source_of(name);
    variables.push_back(source == present.end() ? data.variable(name) : indicator_of(*source));
    columns.push_back(source == present.end() ? data.column(name)
                                              : data.column(*source).isnan().to(at::kDouble));
  }
  return {variables, at::stack(columns)};
}

Dataset patched(const Dataset& data) {
  if (!has_blanks(data.values)) return data;
  Dataset result{data.variables, data.values.clone()};
  for (const Tensor& column : result.values.unbind()) {
    const Tensor donors = at::constant_pad_nd(seen(column), {0, column.isnan().all().item<int64_t>()});
    const Tensor blanks = column.isnan().nonzero().squeeze(1);
    const Tensor turns = at::arange(blanks.numel(), blanks.options()).remainder_(donors.numel());
    column.index_copy_(0, blanks, donors.flip(0).take(turns));
  }
  return result;
}

}  // namespace icc
