#include <format>

#include "icc/model/blanks.hpp"
#include "report/row_documents.hpp"
#include "report/views.hpp"

namespace icc {
namespace {

constexpr int64_t most_lines = 20;

Sheet empty_sheet(const ExplainedRows& rows, std::string title, const Names& columns) {
  Sheet sheet{std::move(title), {rows.ids.empty() ? "row" : rows.options.id}};
  if (rows.classes.size() > 1) sheet.columns.emplace_back("class");
  sheet.columns.insert(sheet.columns.end(), columns.begin(), columns.end());
  return sheet;
}

/// Calls `add` with the cells that name each of the first lines.
void for_first_lines(const ExplainedRows& rows,
                     const std::function<void(Names, int64_t output, int64_t row)>& add) {
  const Tensor& predictions = rows.contributions.begin()->second.predictions;
  for (int64_t line = 0; line < std::min(predictions.numel(), most_lines); ++line) {
    const auto [row, output] = std::div(line, predictions.size(0));
    Names cells{rows.label(row)};
    if (rows.classes.size() > 1) cells.push_back(rows.classes[output]);
    add(cells, output, row);
  }
}

Sheet reasons_sheet(const ExplainedRows& rows, Aggregate aggregate, int decimals) {
  const RowExplanations& result = rows.contributions.at(aggregate);
  Sheet sheet =
      empty_sheet(rows, std::format("Leading reasons for {} ({})", rows.about.output, name_of(aggregate)),
                  {"prediction", "reason", "contribution"});
  for_first_lines(rows, [&](Names heading, int64_t output, int64_t row) {
    heading.push_back(fixed(result.predictions[output][row].item<double>(), decimals));
    for (const Reason& reason : rows.reasons(aggregate, output, row, rows.options.top)) {
      Names& cells = sheet.rows.emplace_back(std::exchange(heading, Names(heading.size())));
      cells.insert(cells.end(), {reason_label(reason), with_margin(reason, decimals)});
    }
  });
  Names means;
  for (const double mean : to_vector(result.mean)) means.push_back(fixed(mean, decimals));
  sheet.notes = {std::format("Each variable's own noise moves the prediction by this much from the mean, {}.",
                             join(means))};
  return sheet;
}

Sheet oddities_sheet(const ExplainedRows& rows) {
  const RowExplanations& result = rows.contributions.begin()->second;
  Sheet sheet{"Unusual values, least likely first",
              {rows.ids.empty() ? "row" : rows.options.id, "value", "chance", "impossible"}};
  for (int64_t row = 0; row < rows.values.rows() && std::ssize(sheet.rows) < most_lines; ++row) {
    Names impossible;
    for (int64_t player = 0; const auto& name : result.players) {
      if (result.impossible.accessor<bool, 2>()[player++][row]) impossible.push_back(name);
    }
    const size_t first = sheet.rows.size();
    for (const auto& [name, actual, chance] : rows.oddities(row))
      sheet.rows.push_back(
          {"", std::format("{} = {}", name, text_of(actual)), std::format("{:.1g}", chance), ""});
    if (sheet.rows.size() == first && !impossible.empty()) sheet.rows.emplace_back(4);
    if (sheet.rows.size() == first) continue;
    sheet.rows[first].front() = rows.label(row);
    sheet.rows[first].back() = join(impossible);
  }
  sheet.notes = {"The chance is that of a value as far out, given the variable's causes."};
  return sheet;
}

/// A value that stays blank has not changed, whatever it hides.
Names changes_in(const ExplainedRows& rows, int64_t row) {
  const WhatIf& found = rows.what_if.value();
  const auto value_of = [&](int64_t place) { return found.values.values[place][row].item<double>(); };
  Names changes;
  for (int64_t i = 0; const Variable& variable : found.variables) {
    const auto actual = rows.values.column(variable.name)[row].item<double>();
    const double value = value_of(i++);
    const auto indicator = position_of(names_of(found.variables), missing_name(variable.name));
    if (indicator ? value_of(*indicator) == 1 : std::isnan(actual)) continue;
    const auto shown = [&](double it) {
      if (std::isnan(it)) return std::string(blank_level);
      return variable.kind == Kind::number ? significant(it) : text_of(variable.shown(it));
    };
    if (shown(value) != shown(actual))
      changes.push_back(std::format("{}: {} → {}", variable.name, shown(actual), shown(value)));
  }
  return changes;
}

Sheet counterfactual_sheet(const ExplainedRows& rows, int decimals) {
  Names held;
  for (const auto& [name, value] : rows.options.held) held.push_back(std::format("{} = {}", name, value));
  Sheet sheet = empty_sheet(rows, "With " + join(held), {"prediction", "would be", "95% interval", "and"});
  if (rows.what_if_range.low.defined()) sheet.columns.insert(sheet.columns.end() - 1, "range over graphs");
  for_first_lines(rows, [&](Names cells, int64_t output, int64_t row) {
    const Estimate prediction = counterfactual_of(rows, output, row);
    cells.insert(cells.end(),
                 {fixed(rows.contributions.begin()->second.predictions[output][row].item<double>(), decimals),
                  fixed(prediction.value, decimals), between(prediction.low, prediction.high, decimals)});
    if (prediction.range) cells.push_back(between(prediction.range->low, prediction.range->high, decimals));
    cells.push_back(first_few(changes_in(rows, row)));
    sheet.rows.push_back(cells);
  });
  sheet.notes = {
      "Each row keeps its own noise. The interval also covers what its values leave open of that noise."};
  return sheet;
}

}  // namespace

std::string reason_label(const Reason& reason) {
  return std::format("{} = {}", reason.name, text_of(reason.actual.value_or("")));
}

Sheets view(const ExplainedRows& rows) {
  const auto& [aggregate, result] = *rows.contributions.begin();
  const int decimals = decimals_for(result.contributions.abs().max().item<double>());
  Sheets sheets{reasons_sheet(rows, aggregate, decimals)};
  if (const Sheet oddities = oddities_sheet(rows); !oddities.rows.empty()) sheets.push_back(oddities);
  if (rows.what_if) sheets.push_back(counterfactual_sheet(rows, decimals));
  sheets.back().notes.emplace_back(
      "In the run, reasons.csv and explain-rows.csv have every row, and waterfalls.svg draws some.");
  return sheets;
}

}  // namespace icc
