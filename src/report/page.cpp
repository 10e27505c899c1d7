#include "icc/report/page.hpp"

#include <format>

#include "icc/report/views.hpp"

namespace icc {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 Helvetica, Arial, sans-serif; color: #222; max-width: 780px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em } h2 { margin-top: 1.8em; border-bottom: 1px solid #bbb } h3 { font-size: 1em; margin-bottom: .4em }
h2, h3 { break-after: avoid } tr, figure { break-inside: avoid }
figure { margin: 1em 0 } svg { max-width: 100%; height: auto }
table { border-collapse: collapse; font-size: 13px } th, td { padding: 2px 9px; text-align: left; border-bottom: 1px solid #e4e4e4 }
th { overflow-wrap: normal } td:first-child { min-width: 8em }
.number { text-align: right; font-variant-numeric: tabular-nums } td.number { white-space: nowrap }
.finding { font-size: 1.15em } .note, figcaption { color: #555; font-size: 13px }
.warning { border-left: 4px solid #e69f00; background: #fdf5e4; padding: .4em .8em }
@media print { body { margin: 0 auto } * { print-color-adjust: exact } }
)";

std::string percent(double share) { return fixed(100 * share, 0) + "%"; }

Sheets provenance(const Run& run) {
  Sheet settings{"Training settings", {"option", "value"}};
  for (const auto& [key, value] : run.config.items()) {
    if (!value.is_null() && value != Json::array() && value != Json::object() && key != "graph")
      settings.rows.push_back({key, value.is_string() ? value.get<std::string>() : value.dump()});
  }
  Sheet hashes{"Input files", {"input", "SHA-256"}};
  for (const auto& [name, hash] : run.hashes.items()) hashes.rows.push_back({name, hash});
  return {settings, hashes};
}

}  // namespace

Figures report_figures(const Run& run, const Findings& findings, Seed seed) {
  constexpr int64_t rows = 5000;
  const Dataset real = Split(run.data).test.slice(0, rows).select(run.graph().names()).to(at::kCPU);
  const Tensor generated = sample_rows(run.flow.members(), rows, seed, run.data.values.device()).cpu();
  return {{"shares", shares_figure(findings.explain)},
          {"graph", graph_figure(run.graph(), findings.explain)},
          {"effects", effects_figure(findings.effects)},
          {"columns", columns_figure(real, generated, findings.check)},
          {"components", components_figure(real, generated)},
          {"attributions", attributions_figure(findings.compare)},
          {"faithfulness", faithfulness_figure(findings.compare)}};
}

std::string headline(const Findings& findings) {
  const Json& features = findings.explain["shapley"]["features"];
  const auto order = by_falling_share(features);
  const Json& first = features[order[0]];
  const std::string lead = std::format(
      "{} causes {} of the variance of {} by itself, apart from what it inherits from its causes (95% "
      "interval {} to {}).",
      first["name"].get<std::string>(), percent(first["share"]),
      findings.explain["output"].get<std::string>(), percent(first["low"]), percent(first["high"]));
  Names next;
  double rest = 1 - first["share"].get<double>();
  for (size_t i = 1; i < std::min<size_t>(order.size(), 3); ++i) {
    next.push_back(std::format("{} ({})", features[order[i]]["name"].get<std::string>(),
                               percent(features[order[i]]["share"])));
    rest -= features[order[i]]["share"].get<double>();
  }
  if (next.empty()) return lead + " It is the only variable.";
  return std::format("{} Next {} {}{}.", lead, next.size() == 1 ? "comes" : "come", join(next, " and "),
                     order.size() > 3 ? ", which leaves " + percent(rest) + " to the rest" : "");
}

std::string render_page(const Run& run, const Findings& findings, const Figures& figures,
                        const Warnings& warnings) {
  const auto figure = [&](const std::string& name, std::string_view caption) {
    return std::format("<figure>{}<figcaption>{}</figcaption></figure>\n", figures.at(name).render(),
                       caption);
  };
  const auto if_over = [](size_t count, std::string_view which) {
    return count > most_in_figure
               ? std::format(" Shown are the {} of {} variables {}.", most_in_figure, count, which)
               : "";
  };
  const std::string title =
      "What causes " + escape_markup(findings.explain["output"].get<std::string>()) + " to vary";
  std::string html = std::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
      "content=\"width=device-width\">"
      "<title>{0}</title><style>{1}</style></head><body>\n<h1>{0}</h1>\n<p class=\"finding\">{2}</p>\n",
      title, style, escape_markup(headline(findings)));
  for (const auto& warning : warnings)
    html += std::format("<p class=\"warning\"><strong>Warning:</strong> {}</p>\n", escape_markup(warning));

  Json shares = findings.explain;
  shares.erase("faithfulness");
  html += "<h2>Shares and effects</h2>\n";
  html += figure("shares",
                 "Intrinsic Causal Contributions, with 95% intervals. A share near zero does not show that "
                 "the model ignores a variable: see its direct effect.");
  html += render_html(view_explain(shares));
  html += figure(
      "graph",
      "The causal graph, shaded by Shapley share. It is an assumption, and every share depends on it." +
          if_over(findings.explain["shapley"]["features"].size(),
                  "with the largest shares, and the edges among them"));
  html += figure("effects", "Direct and indirect effects, with 95% intervals.") +
          render_html(view_effects(findings.effects));

  html += "<h2>How well the flow and the graph fit</h2>\n";
  html += figure(
      "columns",
      "Test rows against rows generated by the flow: densities, or the frequencies of the commonest levels." +
          if_over(run.graph().size(), "that fit worst"));
  html += figure("components", "Lines of equal density, at the same levels for both.") +
          render_html(view_check(findings.check));

  const Sheets comparison = view_compare(findings.compare);
  html += "<h2>Beside other methods</h2>\n" +
          figure("attributions", escape_markup(join(comparison[0].notes, " ")));
  html += figure("faithfulness", "Mean absolute change in the output. Equal rankings draw over each other.") +
          render_html({comparison[1]});

  return html + "<h2>Settings</h2>\n" + render_html(provenance(run)) + "</body></html>\n";
}

}  // namespace icc
