#include "table/read_table.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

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

void drop_incomplete_rows(Table& table, const std::string& source) {
  const auto is_missing = [](double value) { return std::isnan(value); };
  std::vector<bool> complete(table.columns.front().values.size(), true);
  std::vector<warning::RowsLeftOut::Blanks> counts;
  for (const auto& [variable, values] : table.columns) {
    for (size_t row = 0; row < values.size(); ++row)
      complete[row] = complete[row] && !is_missing(values[row]);
    if (const auto missing = std::ranges::count_if(values, is_missing))
      counts.push_back({variable.name, missing});
  }
  for (int64_t row = 0; row < std::ssize(complete); ++row) {
    if (complete[row]) table.rows.push_back(row + 1);
  }
  if (counts.empty()) return;
  table.warnings.emplace_back(warning::RowsLeftOut{
      Path(source).filename(), std::ssize(complete) - std::ssize(table.rows), std::ssize(complete), counts});
  for (auto& [variable, values] : table.columns) {
    for (size_t kept = 0; kept < table.rows.size(); ++kept) values[kept] = values[table.rows[kept] - 1];
    values.resize(table.rows.size());
  }
}

/// A level found only on rows that were left out is not a level.
void drop_unused_levels(Column& column) {
  Variable kept{column.variable.name, column.variable.kind};
  std::vector<double> codes(column.variable.levels.size(), NAN);
  for (const double level : std::set(column.values.begin(), column.values.end())) {
    const auto index = static_cast<size_t>(level);
    codes[index] = static_cast<double>(kept.levels.size());
    kept.levels.push_back(column.variable.levels[index]);
    kept.written_levels.push_back(column.variable.written_levels[index]);
  }
  for (double& value : column.values) value = codes[static_cast<size_t>(value)];
  column.variable = kept;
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

Table tidied(Table table, const TableRequest& request, const std::string& source) {
  drop_incomplete_rows(table, source);
  for (auto& column : table.columns) {
    const auto declared = std::ranges::find(request.declared, column.variable.name, &Variable::name);
    if (!column.variable.is_category() || (declared != request.declared.end() && !declared->levels.empty()))
      continue;
    drop_unused_levels(column);
    warn_of_twins(column.variable, table.warnings);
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
  for (const double value : column.values)
    words.push_back(std::isnan(value) ? "" : column.variable.spell(value));
  const Cells cells(words.begin(), words.end());
  return type_column({.name = declared.name,
                      .cells = cells,
                      .written = cells,
                      .is_target = declared.name == request.target,
                      .where = [&](size_t row) { return std::format("{}: row {}", source, row + 1); }},
                     declared);
}

}  // namespace

void require_columns(const Names& header, const Names& names, const std::string& source) {
  for (const auto& name : names) {
    if (std::ranges::count(header, lowercase(name), lowercase) == 0) {
      throw InputError(std::format("'{}' is not a column of {}", name, source), suggestion(name, header));
    }
  }
}

Table read_table(const TableFile& file, const TableRequest& request, const Context& context) {
  TextTable text = read_text_table(file, request.columns);
  require_columns(text.header, request.columns, text.source);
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

  Table table;
  for (size_t i = 0; i < positions.size(); ++i) {
    TextColumn column{.name = request.columns[i],
                      .cells = text.cells(positions[i]),
                      .written = text.written_cells(positions[i]),
                      .is_target = request.columns[i] == request.target,
                      .where = [&](size_t row) { return text.where(lines[row]); }};
    const auto declared = std::ranges::find(request.declared, column.name, &Variable::name);
    const auto type = declared == request.declared.end() ? std::nullopt : std::optional(*declared);
    if (!type || !type->is_category()) {
      column.decimal =
          file.decimal != 0 ? file.decimal : decimal_mark(column, evidence[i], whole_file, text.separator);
    }
    table.columns.push_back(type_column(column, type));

    if (std::ranges::count(positions, positions[i]) == 1) text.columns[positions[i]].reset();
    context.freed_memory();
    context.throw_if_stopped();
  }
  return tidied(std::move(table), request, text.source);
}

Table adopt_table(std::vector<Column> columns, const TableRequest& request, const std::string& source) {
  for (auto& column : columns) {
    require_valid_cells(column, source);
    const auto declared = std::ranges::find(request.declared, column.variable.name, &Variable::name);
    if (declared != request.declared.end() && *declared != column.variable)
      column = retyped(column, *declared, request, source);
    if (column.variable.written_levels.empty()) column.variable.written_levels = column.variable.levels;
  }
  return tidied({std::move(columns), {}, {}}, request, source);
}

}  // namespace icc
