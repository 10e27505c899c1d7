#include "icc/services/check.hpp"

#include "services/diagnose.hpp"
#include "services/parameters.hpp"

namespace icc {
namespace {

bool is_about_flow(const Warning& warning) { return code_of(warning) == warning::PoorFlow::code; }

}  // namespace

Check check(const Run& run, const CheckOptions& options, const Context& context) {
  const Session session(run, options.focus, context);
  Check result{session.about, validated(options), {}};
  context.begin("Checking the predictor, the flow and the graph");
  result.diagnosis = diagnose(session, options.sample, {});
  Run checked = run;
  heed(checked, result);
  result.about.warnings = checked.warnings;
  // What it finds on fewer rows is still worth saying here.
  if (std::ranges::none_of(checked.warnings, is_about_flow))
    add_new(result.about.warnings, verdicts(result.diagnosis));
  return result;
}

void heed(Run& run, const Check& check) {
  const int64_t rows = check.diagnosis.flow.distances.rows;
  const auto gives_way = [&](const Warning& warning) {
    return is_verdict(warning) && (rows >= run.checked_rows || !is_about_flow(warning));
  };
  std::erase_if(run.warnings, gives_way);
  std::ranges::copy_if(verdicts(check.diagnosis), std::back_inserter(run.warnings), gives_way);
  run.checked_rows = std::max(run.checked_rows, rows);
}

}  // namespace icc
