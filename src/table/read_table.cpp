#include "table/read_table.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>
#include <utility>

#include "core/limits.hpp"
#include "io/unicode.hpp"
#include "table/numbers.hpp"

namespace icc {
namespace {

/// An exact match is preferred. A name that matches twice must have the same cells both times.
size_t locate(const TextTable& text, const std::string& name) {
  const bool exact = position_of(text.header, name).has_value();
  std::vector<size_t> matches;
  for (size_t column = 0; column < text.header.size(); ++column) {
    if (exact ? text.header[column] == name : lowercase(text.header[column]) == lowercase(name))
      matches.push_back(column);
  }
  for (size_t i = 1; i < matches.size(); ++i) {
    if (text.cells(matches[i]) != text.cells(matches[0])) {
      throw InputError(std::format("{}: columns {} and {} are both called '{}', and they differ", text.source,
                                   matches[0] + 1, matches[i] + 1, name),
                       "rename one of them");
    }
  }
  return matches.front();
}

/// A line of dashes under the header, as a ruler or for no units, would pass for a row of blanks.
void skip_ruler(TextTable& text) {
  const auto first = std::ranges::find_if(text.lines, std::identity{});
  bool has_numbers = false;
  for (size_t column = 0; column < text.columns.size() && text.separator != 0; ++column) {
    if (!text.columns[column]) continue;
    const Cells cells = text.cells(column);
    if (cells.size() < 2 || cells[0].find_first_not_of('-') != std::string_view::npos) return;
    has_numbers = has_numbers || (!cells[0].empty() && read_number(cells[1], '.'));
  }
  if (has_numbers) *first = 0;
}

/// A column's own cells decide, then the other columns', then the custom that goes with the separator.
char decimal_mark(const TextColumn& column, const DecimalEvidence& own, const DecimalEvidence& whole_file,
                  char separator) {
  if (own.mark() != 0) return own.mark();
  if (!own.doubtful) return '.';
  const std::string_view cell = column.cells[*own.doubtful];
  const bool has_point = cell.find('.') != std::string_view::npos;
  if (has_point && (separator == ',' || separator == 0)) return '.';
  if (whole_file.mark() != 0 && std::min(whole_file.point_only, whole_file.comma_only) == 0)
    return whole_file.mark();
  if (has_point != (separator == ';')) return has_point ? '.' : ',';
  throw InputError(std::format("{}: '{}' in column '{}' could have decimals or thousands",
                               column.where(*own.doubtful), cell, column.name),
                   "say which with --decimal point or --decimal comma");
}

Names missing_codes(const TableRequest& request, const std::string& name) {
  const auto declared = std::ranges::find(request.declared, name, &Variable::name);
  Names codes = declared == request.declared.end() ? Names{} : declared->missing_codes;
  for (const auto& [column, own] : request.missing_values) {
    if (column == "*" || position_in_any_case(request.columns, column) == position_of(request.columns, name))
      codes.insert(codes.end(), own.begin(), own.end());
  }
  return codes;
}

/// The user's, or else the one that is `stored` with the table.
std::optional<Variable> declared_type(const TableRequest& request, const std::string& name,
                                      std::optional<Variable> stored = {}) {
  const auto declared = std::ranges::find(request.declared, name, &Variable::name);
  if (declared != request.declared.end() &&
      (!stored || stored->kind != declared->kind || !declared->levels.empty()))
    return *declared;
  if (!stored && position_of(request.as_written, name)) stored = Variable{name, Kind::unordered};
  if (stored) stored->name = name;
  return stored;
}

Column typed(TextColumn text, const std::optional<Variable>& declared, const TableRequest& request) {
  const Names codes = missing_codes(request, text.name);
  text.blank_out(codes);
  Column column = type_column(text, declared);
  column.variable.missing_codes = codes;
  return column;
}

/// A table in memory may list levels that no row holds.
void drop_unused_levels(Column& column) {
  std::set<size_t> used;
  for (const double level : column.values) {
    if (!std::isnan(level)) used.insert(static_cast<size_t>(level));
  }
  Variable& variable = column.variable;
  const Names levels = std::exchange(variable.levels, {});
  const Names written = std::exchange(variable.written_levels, {});
  std::vector<double> codes(levels.size());
  for (const size_t level : used) {
    codes[level] = static_cast<double>(variable.levels.size());
    variable.levels.push_back(levels[level]);
    variable.written_levels.push_back(written[level]);
  }
  for (double& value : column.values) value = std::isnan(value) ? value : codes[static_cast<size_t>(value)];
}

void warn_of_twins(const Variable& variable, Warnings& warnings) {
  std::set<std::string> seen;
  for (const auto& level : variable.levels) {
    std::string core = folded(level);
    if (core.ends_with('.')) core.pop_back();
    if (seen.insert(core).second) continue;
    warnings.emplace_back(warning::LookalikeLevels{variable.name, level});
    return;
  }
}

Table with_warnings(std::vector<Column> columns, const TableRequest& request) {
  Table table{std::move(columns)};
  for (const auto& [variable, values] : table.columns) {
    if (declared_type(request, variable.name).value_or(Variable{}).levels.empty())
      warn_of_twins(variable, table.warnings);
  }
  return table;
}

void require_valid_cells(const Column& column, const std::string& source) {
  const auto& [variable, values] = column;
  const auto levels = static_cast<double>(variable.levels.size());
  if (levels > limits::levels)
    throw InputError(std::format("{}: '{}' is over the limit of {} levels", source, variable.name,
                                 with_commas(limits::levels)));
  const auto wrong = std::ranges::find_if(values, [&](double value) {
    return variable.is_category() ? value < 0 || value >= levels || value > std::floor(value)
                                  : std::abs(value) > 1e100;
  });
  if (wrong == values.end()) return;
  throw InputError(std::format(
      "{}: row {}: {} in column '{}' is {}", source, wrong - values.begin() + 1, *wrong, variable.name,
      variable.is_category() ? "not the index of a level" : "infinite or too large"));
}

/// Through text, so that a declared type means what it means for a file.
Column retyped(const Column& column, const Variable& declared, const TableRequest& request,
               const std::string& source) {
  Names words;
  for (const double value : column.values) words.push_back(column.variable.spell(value));
  const Cells cells(words.begin(), words.end());
  return typed({.name = declared.name,
                .cells = cells,
                .written = cells,
                .is_target = declared.name == request.target,
                .where = [&](size_t row) { return std::format("{}: row {}", source, row + 1); }},
               declared, request);
}

}  // namespace

void require_columns(const Names& header, const Names& names, const std::string& source) {
  for (const auto& name : names) {
    if (std::ranges::count(header, lowercase(name), lowercase) == 0) {
      throw InputError(std::format("'{}' is not a column of {}", name, source),
                       "add it to the table, or correct its name; " + suggestion(name, header));
    }
  }
}

Table read_table(const TableFile& file, const TableRequest& request, const Context& context) {
  Names wanted = request.columns;
  if (!request.label.empty()) wanted.push_back(request.label);
  TextTable text = read_text_table(file, wanted);
  require_columns(text.header, wanted, text.source);
  skip_ruler(text);
  std::vector<uint32_t> lines = text.lines;
  std::erase(lines, 0);
  if (lines.empty()) throw InputError(text.source + " has a header but no rows");

  std::vector<size_t> positions;
  std::vector<DecimalEvidence> evidence;
  DecimalEvidence whole_file;
  for (const auto& name : request.columns) {
    const auto& own = evidence.emplace_back(text.cells(positions.emplace_back(locate(text, name))));
    whole_file.point_only += own.point_only;
    whole_file.comma_only += own.comma_only;
  }

  const Cells cells = request.label.empty() ? Cells{} : text.cells(locate(text, request.label));
  Names labels(cells.begin(), cells.end());
  std::vector<Column> columns;
  for (size_t i = 0; i < positions.size(); ++i) {
    TextColumn column{.name = request.columns[i],
                      .cells = text.cells(positions[i]),
                      .written = text.written_cells(positions[i]),
                      .is_target = request.columns[i] == request.target,
                      .is_stored_category = text.categories[positions[i]].has_value(),
                      .where = [&](size_t row) { return text.where(lines[row]); }};
    const auto type = declared_type(request, column.name, text.categories[positions[i]]);
    if (!type || !type->is_category()) {
      column.decimal =
          file.decimal != 0 ? file.decimal : decimal_mark(column, evidence[i], whole_file, text.separator);
    }
    columns.push_back(typed(std::move(column), type, request));

    if (std::ranges::count(positions, positions[i]) == 1) text.columns[positions[i]].reset();
    context.freed_memory();
    context.throw_if_stopped();
  }
  Table table = with_warnings(std::move(columns), request);
  table.labels = std::move(labels);
  return table;
}

Table adopt_table(std::vector<Column> columns, const TableRequest& request, const std::string& source) {
  for (auto& column : columns) {
    require_valid_cells(column, source);
    if (column.variable.written_levels.empty()) column.variable.written_levels = column.variable.levels;
    const std::string name = column.variable.name;
    const auto declared = declared_type(
        request, name, column.variable.kind == Kind::ordered ? std::optional(column.variable) : std::nullopt);
    if ((declared && *declared != column.variable) || !missing_codes(request, name).empty())
      column = retyped(column, declared.value_or(Variable{name, column.variable.kind}), request, source);
    if (column.variable.is_category() && declared.value_or(Variable{}).levels.empty())
      drop_unused_levels(column);
  }
  return with_warnings(std::move(columns), request);
}

}  // namespace icc
