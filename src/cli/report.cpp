#include <ranges>

#include "icc/cli/analyses.hpp"
#include "icc/cli/commands.hpp"
#include "icc/report/page.hpp"
#include "icc/report/views.hpp"

namespace icc {
namespace {

/// A comparison holds the shares as they were when it ran.
bool has_same_shares(const Json& comparison, const Json& explanation) {
  return std::ranges::equal(icc_rankings(explanation), comparison["methods"] | std::views::take(2), {},
                            &Ranking::scores, [](const Json& method) { return method["scores"]; });
}

Findings gather_findings(const Session& session) {
  const Json explanation = both_aggregates(session);
  return {
      .explain = explanation,
      .effects = saved_or_new(session, effects_command(), find_effects,
                              [](const Json& saved) { return saved["all_variables"] == true; }),
      .check = saved_or_new(session, check_command(), check_run, [](const Json&) { return true; }),
      .compare = saved_or_new(
          session, compare_command(), [&](const Session& own) { return compare_methods(own, explanation); },
          [&](const Json& saved) {
            return saved["all_methods"] == true && has_same_shares(saved, explanation);
          })};
}

void make_report(const Settings& settings) {
  const Session session(settings);
  const Findings findings = gather_findings(session);
  Warnings warnings;
  for (const Json* part : {&findings.explain, &findings.effects, &findings.compare, &findings.check})
    warnings = merge_warnings(warnings, (*part)["warnings"]);
  const Figures figures = report_figures(session.run, findings, session.seed("figures"));
  const Path page = session.folder / "report.html";
  write_file(page, render_page(session.run, findings, figures, warnings));
  create_directories(session.folder / "figures");
  for (const auto& [name, figure] : figures)
    write_file(session.folder / "figures" / (name + ".svg"), figure.render());

  Json document = session.document();
  document.update({{"warnings", warnings}, {"finding", headline(findings)}, {"report", page.string()}});
  Names notes = explain_budgets(findings.explain);
  notes.insert(notes.end(), {effects_budget(findings.effects), compare_budget(findings.compare),
                             "Wrote " + page.string()});
  print_result(settings, document, {{.title = headline(findings), .notes = notes}});
}

}  // namespace

Command report_command() {
  return {"report", "Write report.html, running whatever the run lacks", output_options(), make_report};
}

}  // namespace icc
