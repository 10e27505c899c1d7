#include <algorithm>
#include <format>
#include <numeric>

#include "icc/report/views.hpp"
#include "icc/table/variable.hpp"

namespace icc {
namespace {

std::string text(const Json& value) {
  if (value == Json("")) return std::string(blank_level);
  return value.is_string() ? value.get<std::string>() : std::format("{:.6g}", value.get<double>());
}

std::string interval_note(const Json& document) {
  return document["flows"] == 1 ? "Intervals (95%) are Monte Carlo only: one flow cannot show the error of "
                                  "learning it from finite data."
                                : "Intervals (95%) cover Monte Carlo error and learning the flow from finite "
                                  "data; the predictor and graph are held fixed.";
}

Sheet share_sheet(const Json& document, const std::string& list, const std::string& title,
                  const std::string& heading) {
  const Names aggregates = aggregates_in(document);
  Sheet sheet{title, {heading}};
  for (const auto& aggregate : aggregates)
    sheet.columns.insert(sheet.columns.end(), {aggregate, "95% interval"});
  const Json& leading = document[aggregates.front()][list];
  for (const size_t i : by_falling_share(leading)) {
    Names& row = sheet.rows.emplace_back(Names{leading[i]["name"]});
    for (const auto& aggregate : aggregates) {
      const Json& share = document[aggregate][list][i];
      row.insert(row.end(), {fixed(share["share"]), fixed(share["low"]) + " to " + fixed(share["high"])});
    }
    sheet.bars.push_back(leading[i]["share"]);
  }
  return sheet;
}

Sheet faithfulness_sheet(const Json& methods, const Json& settings) {
  Sheet sheet{"Faithfulness of each ranking (high PGI and low PGU are better)",
              {"method", "PGI AUC", "PGU AUC", "PGI SUM", "PGU SUM"}};
  for (const auto& method : methods) {
    Names& row = sheet.rows.emplace_back(Names{method["name"]});
    for (const std::string key : {"pgi_auc", "pgu_auc", "pgi_sum", "pgu_sum"}) {
      row.push_back(std::format("{} ± {}", significant(method[key]),
                                std::format("{:.2g}", method[key + "_stderr"].get<double>())));
    }
  }
  sheet.notes = {
      std::format(
          "Means ± standard errors over {} of {} test rows (seed {}), with {} draws of {} noise at scale {}.",
          with_commas(settings["rows"]), with_commas(settings["test_rows"]), settings["seed"].dump(),
          with_commas(settings["draws"]), text(settings["noise"]), text(settings["noise_scale"])),
      "These move an input and hold its effects still, so they reward direct influence only."};
  return sheet;
}

/// Enough places to show the largest of `values` to three digits.
int shared_decimals(const std::vector<double>& values) {
  double largest = 1e-9;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return std::max(0, 2 - static_cast<int>(std::floor(std::log10(largest))));
}

}  // namespace

const Names& aggregate_names() {
  static const Names names{"shapley", "topological"};
  return names;
}

Names aggregates_in(const Json& document) {
  Names present = aggregate_names();
  std::erase_if(present, [&](const auto& name) { return !document.contains(name); });
  return present;
}

std::vector<size_t> by_falling_share(const Json& features) {
  std::vector<size_t> order(features.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](size_t i) { return features[i]["share"].get<double>(); });
  return order;
}

std::string contrast_label(const Json& effect) {
  const bool rounds_alike = effect["to"].is_number() && text(effect["from"]) == text(effect["to"]);
  const auto end = [&](const char* key) { return rounds_alike ? effect[key].dump() : text(effect[key]); };
  return std::format("{}: {} → {}", text(effect["feature"]), end("from"), end("to"));
}

Names explain_budgets(const Json& document) {
  Names lines;
  for (const auto& aggregate : aggregates_in(document)) {
    const Json& result = document[aggregate];
    lines.push_back(std::format("{}: standard errors up to {:.2g} from {} predictions{}.", aggregate,
                                result["precision"].get<double>(), with_commas(result["evaluations"]),
                                result["converged"] == true ? "" : ", where the budget ran out"));
  }
  return lines;
}

std::string effects_budget(const Json& document) {
  return std::format("Each effect is a mean over {} draws.", with_commas(document["draws"]));
}

std::string compare_budget(const Json& document) {
  const Json& sample = document["sample"];
  return std::format("The other methods ran on {} test rows{}; PGI and PGU took {} draws for each.",
                     with_commas(sample["rows"]),
                     sample.contains("shap_rows")
                         ? std::format(", SHAP against a background of {}", with_commas(sample["shap_rows"]))
                         : "",
                     with_commas(sample["draws"]));
}

Sheets view_explain(const Json& document) {
  Sheets sheets{
      share_sheet(document, "features", "Shares of the variance of " + text(document["output"]), "variable")};
  sheets[0].notes.push_back(interval_note(document));
  std::ranges::copy(explain_budgets(document), std::back_inserter(sheets[0].notes));
  if (Sheet groups = share_sheet(document, "groups", "Groups", "group"); !groups.rows.empty())
    sheets.push_back(groups);
  if (document.contains("faithfulness"))
    sheets.push_back(faithfulness_sheet(document["faithfulness"]["methods"], document["faithfulness"]));
  return sheets;
}

Sheets view_rows(const Json& document) {
  constexpr size_t most_rows = 40;
  constexpr size_t most_variables = 12;
  Sheets sheets;
  for (const auto& aggregate : aggregates_in(document)) {
    const Json& rows = document[aggregate]["rows"];
    const bool has_classes = rows[0].contains("class");
    Sheet& sheet = sheets.emplace_back(
        Sheet{std::format("Contributions to {} ({})", text(document["output"]), aggregate), {"row"}});
    if (has_classes) sheet.columns.emplace_back("class");
    sheet.columns.insert(sheet.columns.end(), {"prediction", "mean"});

    std::map<std::string, double> sizes;
    std::vector<double> all;
    Names shown;
    for (const auto& row : rows) {
      for (const auto& [name, value] : row["contributions"].items())
        sizes[name] += std::abs(all.emplace_back(value));
    }
    for (const auto& [name, size] : sizes) shown.push_back(name);
    std::ranges::stable_sort(shown, std::greater{}, [&](const auto& name) { return sizes[name]; });
    shown.resize(std::min(shown.size(), most_variables));
    sheet.columns.insert(sheet.columns.end(), shown.begin(), shown.end());
    sheet.columns.emplace_back("impossible");

    const int decimals = shared_decimals(all);
    for (size_t i = 0; i < std::min(rows.size(), most_rows); ++i) {
      Names& cells = sheet.rows.emplace_back(Names{rows[i]["row"].dump()});
      if (has_classes) cells.push_back(rows[i]["class"]);
      cells.insert(cells.end(), {fixed(rows[i]["prediction"], decimals), fixed(rows[i]["mean"], decimals)});
      for (const auto& name : shown) cells.push_back(fixed(rows[i]["contributions"][name], decimals));
      cells.push_back(join(rows[i]["impossible"]));
    }
    sheet.notes.emplace_back(
        "Each variable's own noise moves the prediction by this much; together they make prediction - mean.");
    if (rows.size() > most_rows || sizes.size() > most_variables)
      sheet.notes.emplace_back("This is a part: all of it is in explain-rows.csv in the run.");
  }
  return sheets;
}

Sheets view_effects(const Json& document) {
  const Names kinds{"total", "direct", "indirect", "interaction"};
  std::vector<double> values;
  for (const auto& effect : document["effects"]) {
    for (const auto& kind : kinds) values.push_back(effect[kind]["value"]);
  }
  const int decimals = shared_decimals(values) + 1;
  Sheets sheets;
  for (const auto& effect : document["effects"]) {
    const std::string title = std::format("Effects on {}{}", text(document["output"]),
                                          effect.contains("class") ? ": " + text(effect["class"]) : "");
    auto sheet = std::ranges::find(sheets, title, &Sheet::title);
    if (sheet == sheets.end())
      sheet = sheets.insert(sheet, {title, {"change", kinds[0], kinds[1], kinds[2], kinds[3]}});
    Names& row = sheet->rows.emplace_back(Names{contrast_label(effect)});
    for (const auto& kind : kinds) {
      const double value = effect[kind]["value"];
      row.push_back(std::format("{} ± {}", fixed(value, decimals),
                                fixed(effect[kind]["high"].get<double>() - value, decimals)));
    }
  }
  if (sheets.empty()) return {{"No variable varies, so there are no effects"}};
  sheets.back().notes = {
      "Direct: the variable moves and its effects stay. Indirect: only its effects move. Interaction: the "
      "rest of the total.",
      interval_note(document), effects_budget(document)};
  return sheets;
}

Sheets view_compare(const Json& document) {
  const Json& methods = document["methods"];
  Sheet scores{"Attributions of " + text(document["output"]), {"variable"}};
  for (const auto& method : methods) scores.columns.push_back(method["name"]);
  for (const std::string variable : document["variables"]) {
    Names& row = scores.rows.emplace_back(Names{variable});
    for (const auto& method : methods)
      row.push_back(method["scores"].contains(variable) ? fixed(method["scores"][variable]) : "");
  }
  scores.notes = {
      "ICC shares out variance, a squared scale; the other methods share out absolute attributions, pooled "
      "by the " +
      text(document["pooling"]) + "."};
  scores.notes.push_back(compare_budget(document));
  if (!document["skipped"].empty())
    scores.notes.push_back(
        "Skipped, because the model has no gradients or layers to read: " + join(document["skipped"]) + ".");
  return {scores, faithfulness_sheet(methods, document["sample"])};
}

}  // namespace icc
