#include "icc/cli/analyses.hpp"
#include "icc/cli/commands.hpp"
#include "icc/report/page.hpp"

namespace icc {
namespace {

/// The saved document if it will do, or else a new one, which is saved unless that would replace the user's.
Json obtain(const Session& session, const Command& command, Result (*analyse)(const Session&)) {
  const std::string file = command.name + ".json";
  if (Json saved = session.saved(file);
      !saved.is_null() && saved.value("all_variables", true) && saved.value("all_methods", true))
    return saved;
  const Result fresh = analyse(session.with(command.options));
  if (!exists(session.folder / file)) session.save(fresh.files);
  return fresh.document;
}

void make_report(const Settings& settings) {
  const Session session(settings);
  const Findings findings{.explain = both_aggregates(session),
                          .effects = obtain(session, effects_command(), find_effects),
                          .check = obtain(session, check_command(), check_run),
                          .compare = obtain(session, compare_command(), compare_methods)};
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
  print_result(settings, document, {{.title = headline(findings), .notes = {"Wrote " + page.string()}}});
}

}  // namespace

Command report_command() {
  return {"report", "Write report.html, running whatever the run lacks", output_options(), make_report};
}

}  // namespace icc
