#include <format>

#include "icc/report/views.hpp"
#include "icc/table/variable.hpp"

namespace icc {
namespace {

Sheet predictor_sheet(const Json& predictor) {
  if (!predictor.contains("constant"))
    return {"The table has no target column, so the predictor is not scored"};
  Sheet sheet{std::format("Predictor, on {} test rows", with_commas(predictor["rows"])),
              {"metric", "model", "constant guess"}};
  for (const auto& [name, constant] : predictor["constant"].items()) {
    sheet.rows.push_back({name == "rmse" || name == "mae" || name == "auc" ? uppercase(name) : name,
                          significant(predictor[name]), significant(constant)});
  }
  if (predictor["held_out"] == false)
    sheet.notes.emplace_back("These scores flatter your model if it was fitted on this table.");
  return sheet;
}

Sheet flow_sheet(const Json& flow, bool with_columns) {
  Sheet sheet{"Flow: 1-Wasserstein distance to the test rows",
              {"", "distance", "floor", "floor's sd", "ratio"}};
  const auto add = [&](const Json& distance, const std::string& name) {
    const double floor = distance["floor"];
    sheet.rows.push_back({name, fixed(distance["distance"], 4), fixed(floor, 4),
                          fixed(distance["floor_sd"], 4),
                          floor > 0 ? fixed(distance["distance"].get<double>() / floor, 2) : ""});
  };
  add(flow["joint"], "(joint)");
  for (const auto& column : with_columns ? flow["columns"] : Json::array()) add(column, column["name"]);
  const std::string rows =
      flow["rows"] == flow["test_rows"] ? "all" : "subsamples of " + with_commas(flow["rows"]) + " of the";
  sheet.notes = {std::format(
      "The floor is what real training rows score. Means of {} draws on {} {} test rows, min-max scaled.",
      flow["draws"].dump(), rows, with_commas(flow["test_rows"]))};
  return sheet;
}

Sheet moment_sheet(const Json& outputs) {
  Sheet sheet{"The prediction on real and on generated rows",
              {"output", "real mean", "generated mean", "real variance", "generated variance"}};
  for (const auto& output : outputs) {
    sheet.rows.push_back({output["output"], significant(output["real"]["mean"]),
                          significant(output["generated"]["mean"]), significant(output["real"]["variance"]),
                          significant(output["generated"]["variance"])});
  }
  return sheet;
}

Sheet graph_sheet(const Json& graph) {
  constexpr size_t most_shown = 30;
  const Json& violations = graph["violations"];
  Sheet sheet{std::format("Graph: {} of the {} independences it implies fail on {} rows", violations.size(),
                          with_commas(graph["pairs"]), with_commas(graph["rows"])),
              {"variable", "linked with", "given", "strength", "p"}};
  for (size_t i = 0; i < std::min(violations.size(), most_shown); ++i) {
    const Json& violation = violations[i];
    sheet.rows.push_back({violation["variables"][1], violation["variables"][0], join(violation["given"]),
                          fixed(violation["strength"], 2),
                          std::format("{:.1e}", violation["p"].get<double>())});
  }
  if (violations.size() > most_shown)
    sheet.notes.push_back(
        std::format("These are the strongest {}; check.json in the run has all.", most_shown));
  sheet.notes.emplace_back(
      violations.empty()
          ? "Passing does not prove the graph: data cannot always tell which way an edge points."
          : "One missing edge or common cause can link many pairs, so mend the strongest and check again. "
            "Strength is a partial correlation; p is corrected for all tests.");
  return sheet;
}

}  // namespace

Sheets view_train(const Json& document) {
  constexpr size_t most_levels = 6;
  Sheet columns{std::format("Columns, in {} rows", with_commas(document["rows"])),
                {"name", "type", "role", "levels"}};
  for (const auto& column : document["columns"]) {
    Names levels = column["levels"];
    std::ranges::replace(levels, "", blank_level);
    const size_t count = levels.size();
    levels.resize(std::min(count, most_levels));
    columns.rows.push_back(
        {column["name"], column["type"], column["role"],
         join(levels) + (count > most_levels ? std::format(", ... ({} in all)", count) : "")});
  }
  Sheet predictor = predictor_sheet(document["predictor"]);
  predictor.notes.push_back(
      std::format("The output to explain is {}.", document["output"].get<std::string>()));
  if (document.contains("shifted")) {
    predictor.notes.push_back(std::format("On the shifted table its {} is {}.",
                                          document["shifted"]["metric"].get<std::string>(),
                                          significant(document["shifted"]["value"])));
  }
  return {columns, predictor, flow_sheet(document["flow"], false)};
}

Sheets view_check(const Json& document) {
  return {predictor_sheet(document["predictor"]), flow_sheet(document["flow"], true),
          moment_sheet(document["flow"]["prediction"]), graph_sheet(document["graph"])};
}

Sheets view_trials(const Json& document) {
  Sheet sheet{std::format("{} over {} trials", document["metric"] == "rmse" ? "RMSE" : "Accuracy",
                          document["trials"].dump()),
              {"network", "rows", "median", "mean", "sd", "5%", "95%"}};
  for (const std::string arm : {"plain", "guided"}) {
    for (const std::string rows : {"validation", "shifted"}) {
      Names& cells = sheet.rows.emplace_back(Names{arm, rows});
      for (const auto* key : {"median", "mean", "sd", "q05", "q95"})
        cells.push_back(significant(document[arm][rows][key]));
    }
  }
  sheet.notes = {
      std::format("Failed trials: {} plain, {} guided. A trial fails if it gains under half of what the best "
                  "gains over a constant guess.",
                  document["plain"]["failed"].dump(), document["guided"]["failed"].dump())};
  return {sheet};
}

}  // namespace icc
