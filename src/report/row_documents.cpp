#include "report/row_documents.hpp"

#include "report/documents.hpp"
#include "report/sheet.hpp"

namespace icc {
namespace {

/// One line of the results.
struct Place {
  Aggregate aggregate;
  int64_t output;
  int64_t row;
};

double cell(const Tensor& matrix, int64_t first, int64_t second) {
  return matrix.accessor<double, 2>()[first][second];
}

Estimate estimate_at(const RowEstimates& all, int64_t quantity, int64_t row) {
  return {cell(all.values, quantity, row), cell(all.errors, quantity, row), cell(all.low, quantity, row),
          cell(all.high, quantity, row)};
}

void for_each_place(const ExplainedRows& rows, Aggregate aggregate, const std::function<void(Place)>& visit) {
  for (int64_t row = 0; row < rows.values.rows(); ++row) {
    for (int64_t output = 0; output < rows.contributions.at(aggregate).mean.numel(); ++output)
      visit({aggregate, output, row});
  }
}

Json heading_of(const ExplainedRows& rows, Place place) {
  Json record{{"row", place.row + 1}};
  if (!rows.ids.empty()) record["id"] = rows.ids[place.row];
  if (rows.classes.size() > 1) record["class"] = rows.classes[place.output];
  return record;
}

Json contributions_of(const ExplainedRows& rows, Place place) {
  const auto [aggregate, output, row] = place;
  const RowExplanations& result = rows.contributions.at(aggregate);
  Json record = heading_of(rows, place);
  record.update({{"prediction", cell(result.predictions, output, row)},
                 {"mean", result.mean.accessor<double, 1>()[output]},
                 {"impossible", Json::array()}});
  for (int64_t player = 0; const auto& name : result.players) {
    record["contributions"][name] = result.contributions.accessor<double, 3>()[output][player][row];
    record["stderr"][name] = result.errors.accessor<double, 3>()[output][player][row];
    if (result.impossible.accessor<bool, 2>()[player++][row]) record["impossible"].push_back(name);
  }
  return record;
}

Json reasons_of(const ExplainedRows& rows, Place place) {
  Json list = Json::array();
  for (const Reason& reason : rows.reasons(place.aggregate, place.output, place.row, rows.options.top)) {
    list.push_back({{"name", reason.name},
                    {"actual", reason.actual ? Json(*reason.actual) : Json()},
                    {"contribution", reason.value},
                    {"low", reason.low},
                    {"high", reason.high}});
    if (reason.range) list.back()["range"] = *reason.range;
  }
  return list;
}

Json counterfactual_record(const ExplainedRows& rows, Place place) {
  const WhatIf& found = rows.what_if.value();
  Json record{{"prediction", counterfactual_of(rows, place.output, place.row)}, {"values", Json::object()}};
  for (int64_t i = -1; const Variable& variable : found.variables) {
    const Estimate value = estimate_at(found.values, ++i, place.row);
    record["values"][variable.name] =
        variable.is_category()
            ? Json{{"value", variable.shown(value.value)}, {"chance", cell(found.chances, i, place.row)}}
            : Json{{"value", variable.shown(value.value)},
                   {"low", variable.shown(value.low)},
                   {"high", variable.shown(value.high)}};
  }
  return record;
}

/// The records have the same keys, so the first gives the header.
void write_csv(std::ostream& out, const ExplainedRows& rows, const std::function<Json(Place)>& records_at) {
  bool is_first = true;
  for (const auto& [aggregate, result] : rows.contributions) {
    for_each_place(rows, aggregate, [&](Place place) {
      out << render_csv(records_at(place), std::exchange(is_first, false));
    });
  }
}

}  // namespace

Estimate counterfactual_of(const ExplainedRows& rows, int64_t output, int64_t row) {
  Estimate prediction = estimate_at(rows.what_if.value().predictions, output, row);
  if (const auto& [low, high] = rows.what_if_range; low.defined())
    prediction.range = {cell(low, output, row), cell(high, output, row)};
  return prediction;
}

void write_rows_json(std::ostream& out, const ExplainedRows& rows) {
  Json head = document_of(rows.about);
  head.update({{"options", rows.options}, {"rows_hash", rows.rows_hash}});
  const std::string opening = to_text(head);
  out << opening.substr(0, opening.rfind("\n}"));
  for (const auto& [aggregate, result] : rows.contributions) {
    out << std::format(",\n  \"{}\": {{\"walks\": {}, \"rows\": [", name_of(aggregate), result.walks);
    for_each_place(rows, aggregate, [&](Place place) {
      Json record = contributions_of(rows, place);
      record.update({{"reasons", reasons_of(rows, place)}, {"unusual", rows.oddities(place.row)}});
      if (rows.what_if) record["counterfactual"] = counterfactual_record(rows, place);
      out << (place.row + place.output == 0 ? "\n    " : ",\n    ") << to_line(record);
    });
    out << "\n  ]}";
  }
  out << "\n}\n";
}

void write_rows_csv(std::ostream& out, const ExplainedRows& rows) {
  write_csv(out, rows, [&](Place place) {
    Json record{{"aggregate", place.aggregate}};
    record.update(contributions_of(rows, place));
    record["unusual"] = Json::array();
    for (const Oddity& oddity : rows.oddities(place.row)) record["unusual"].push_back(oddity.name);
    if (rows.what_if) record["counterfactual"] = counterfactual_record(rows, place);
    return Json::array({record});
  });
}

void write_reasons_csv(std::ostream& out, const ExplainedRows& rows) {
  write_csv(out, rows, [&](Place place) {
    Json records = Json::array();
    for (const Json& reason : reasons_of(rows, place)) {
      Json record{{"aggregate", place.aggregate}};
      for (const Json& part : {heading_of(rows, place), Json{{"rank", records.size() + 1}}, reason})
        record.update(part);
      records.push_back(record);
    }
    return records;
  });
}

}  // namespace icc
