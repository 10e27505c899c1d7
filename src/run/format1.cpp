#include "run/format1.hpp"

#include <format>
#include <fstream>
#include <regex>

#include "flow/support.hpp"
#include "run/manifest.hpp"
#include "run/results.hpp"
#include "run/warning_keys.hpp"

namespace icc::format1 {
namespace {

Warning coded(const std::string& text) {
  using namespace warning;
  const std::vector<std::pair<std::string_view, std::string>> patterns{
      {PoorFlow::code, "^the flow fits poorly"},
      {WrongGraph::code, "^the data contradict the graph"},
      {UselessPredictor::code, "^the predictor is no better"},
      {"rows-left-out", "^left out"},
      {RareClass::code, "^only "},
      {Outliers::code, "leave them blank$"},
      {LookalikeLevels::code, "kept apart$"}};
  const auto found = std::ranges::find_if(
      patterns, [&](const auto& entry) { return std::regex_search(text, std::regex(entry.second)); });
  std::string without_cells =
      std::regex_replace(text, std::regex("lies between .* but for (.*) of its values, such as [^;]*"),
                         "has $1 of its values far from the rest");
  without_cells = std::regex_replace(without_cells, std::regex("a full stop, such as '[^]*'"), "a full stop");
  return Worded{std::string(found == patterns.end() ? "other" : found->first), text, without_cells};
}

/// The check that the release saved, if any. A later check moves it among the earlier results.
Json saved_check(const Path& folder, const std::string& id) {
  std::vector<Path> places{folder};
  for (const auto& result : saved_results(folder, set_aside_kind, id)) places.push_back(folder / result);
  for (const Path& place : places) {
    const Json check = Json::parse(std::ifstream(place / "check.json"), nullptr, /*allow_exceptions=*/false);
    if (check.is_object() && check.value("run", Json()) == id && !check.contains("options")) return check;
  }
  return Json::object();
}

/// Nothing vouches for the check's file, so it can add a verdict or reword one, and never withdraw one.
void add_verdicts(Warnings& warnings, const Json& check) {
  for (const Json& text : check.value("warnings", Json())) {
    const Warning found = coded(text.is_string() ? text.get<std::string>() : "");
    if (code_of(found) != warning::PoorFlow::code && code_of(found) != warning::WrongGraph::code) continue;
    std::erase_if(warnings, [&](const Warning& earlier) { return code_of(earlier) == code_of(found); });
    warnings.push_back(found);
  }
}

}  // namespace

Json sealed_part(const Json& manifest) {
  Json sealed;
  for (const auto* key : {"config", "hashes", "variables", "graph", "predictor", "groups", "warnings"})
    sealed[key] = manifest.value(key, Json());
  return sealed;
}

Names result_files() {
  return split(
      "history.csv wasserstein.csv explain.json explain.csv faithfulness.csv explain-rows.json "
      "explain-rows.csv "
      "check.json check.csv effects.json effects.csv compare.json compare.csv compare-curves.csv "
      "compare-rows.csv report.html figures/shares.svg figures/graph.svg figures/effects.svg "
      "figures/columns.svg figures/components.svg figures/attributions.svg figures/faithfulness.svg",
      ' ');
}

Json upgrade_manifest(Json manifest, const Path& folder, int64_t rows) {
  manifest["misfit"] = 0;
  manifest["predictor"].update({{"markers_are_blank", false}, {"blank_spellings", Json::object()}});
  manifest["split"] = {{"training", rows * 75 / 100}, {"validation", rows * 85 / 100}};
  manifest["checked_rows"] = std::min<int64_t>(300, rows - (rows * 85 / 100));
  Warnings warnings;
  for (const std::string text : manifest["warnings"]) warnings.push_back(coded(text));
  const Json check = saved_check(folder, run_id(manifest));
  add_verdicts(warnings, check);
  if (const Json::json_pointer checked("/flow/rows"); check.contains(checked) && check[checked].is_number())
    manifest["checked_rows"] = std::max(manifest["checked_rows"], check[checked]);
  write_warnings(manifest, warnings);

  if (manifest["config"]["predictor"].is_string()) {
    for (const auto* unheeded : {"hidden", "scaling", "optimizer", "learning-rate", "batch-size", "steps",
                                 "patience", "guide-by-graph", "guide-weight", "guide-rule"})
      manifest["config"].erase(unheeded);
  }
  return manifest;
}

void upgrade_flow(NamedTensors& tensors, const Variables& variables) {
  tensors["widening"] = at::scalar_tensor(1);
  for (size_t node = 0; tensors.contains(std::format("node{}.values", node)); ++node) {
    const auto tensor = [&](std::string_view name) -> Tensor& {
      return tensors[std::format("node{}.{}", node, name)];
    };
    const Tensor& frequencies = tensor("frequencies");
    const auto floats = frequencies.options().dtype(at::kFloat);
    const bool lacks_order = variables.at(node).lacks_order();
    tensor("heights") = (frequencies * 10).clamp_max(1).to(at::kFloat);
    if (lacks_order || frequencies.numel() <= 8) {
      tensor("family") = at::scalar_tensor(lacks_order ? 1 : 0);
      tensor("sensitivities") = at::ones({frequencies.numel(), 1}, floats);
      tensor("logits") = frequencies.clamp_min(1e-9).log().to(at::kFloat).unsqueeze(1);
      continue;
    }
    tensor("family") = at::scalar_tensor(2);
    tensor("spline") = at::tensor({24.0, 3.2, 1.5, 3.0, -18.0, 6.0, 16'384.0}, at::kDouble);
    tensor("sensitivities") = at::cat({at::ones({2, 1}, floats), at::full({24, 1}, 0.3, floats)});
    const Tensor inner = frequencies.max().item<double>() > 0.05
                             ? probit(frequencies.cumsum(0).slice(0, 0, -1).clamp(1e-9, 1 - 1e-9))
                             : midpoints(Warp(tensor("warp").cpu())(tensor("values")));
    tensor("edges") = at::cat({inner.slice(0, 0, 1) - 1, inner, inner.slice(0, -1) + 1});
  }
}

}  // namespace icc::format1
