#include "icc/effects/effects.hpp"

#include <format>

#include "icc/cli/analyses.hpp"
#include "icc/cli/commands.hpp"
#include "icc/report/documents.hpp"
#include "icc/report/views.hpp"

namespace icc {
namespace {

using Type = Option::Type;

/// The usual contrasts of one variable, with either end replaced as --from and --to ask.
std::vector<Contrast> asked_contrasts(const Settings& settings, const Dataset& data, const std::string& name,
                                      Warnings& warnings) {
  const Variable& variable = data.variable(name);
  auto usual = usual_contrasts(variable, data.column(name));
  if (!settings.has("from") && !settings.has("to")) return usual;
  const auto given = [&](const std::string& option) {
    const double value = variable.parse(settings.text(option));
    warn_if_outside(data, name, value, warnings);
    return value;
  };
  const double usual_start = usual.empty() ? data.column(name)[0].item<double>() : usual.front().from;
  const double from = settings.has("from") ? given("from") : usual_start;
  if (settings.has("to")) return {{name, from, given("to")}};
  std::vector<Contrast> contrasts;
  contrasts.reserve(usual.size());
  for (const auto& contrast : usual)
    contrasts.push_back({name, from, contrast.to == from ? usual_start : contrast.to});
  return contrasts;
}

void effects(const Settings& settings) { run_analysis(settings, find_effects, view_effects); }

}  // namespace

void warn_if_outside(const Dataset& data, const std::string& name, double value, Warnings& warnings) {
  const Variable& variable = data.variable(name);
  const auto low = data.column(name).min().item<double>();
  const auto high = data.column(name).max().item<double>();
  if (value >= low && value <= high) return;
  warnings.push_back(
      std::format("{} = {} is outside the data's range, {} to {}: the models extrapolate there, and its "
                  "effects stay within their own ranges",
                  name, variable.spell(value), variable.spell(low), variable.spell(high)));
}

Result find_effects(const Session& session) {
  const Settings& settings = session.settings;
  const Run& run = session.run;
  const ExplainedOutput output = session.output();
  const bool all = !settings.has("feature");
  if (all && (settings.has("from") || settings.has("to"))) throw InputError("--from and --to need --feature");
  Warnings warnings = run.warnings;
  std::vector<Contrast> contrasts;
  for (const auto& name :
       all ? run.explained_variables() : run.graph().names(run.graph().indices({settings.text("feature")}))) {
    std::ranges::copy(asked_contrasts(settings, run.data, name, warnings), std::back_inserter(contrasts));
  }

  const auto draws = settings.get<int64_t>("draws", contrasts.size() > 50 ? 8192 : EffectOptions().draws);
  const EffectOptions options{draws, session.seed("effects"), session.threads(), session.device()};
  Json records = Json::array();
  for (const Effect& effect : estimate_effects(output, session.flows, contrasts, options,
                                               begin_stage(settings, "Estimating effects"))) {
    const Variable& variable = run.data.variable(effect.contrast.variable);
    Json record{{"feature", variable.name},
                {"from", value_json(variable, effect.contrast.from)},
                {"to", value_json(variable, effect.contrast.to)}};
    if (output.classes().size() > 1) record["class"] = output.classes()[effect.output];
    record.update({{"total", effect.total},
                   {"direct", effect.direct},
                   {"indirect", effect.indirect},
                   {"interaction", effect.interaction}});
    records.push_back(record);
  }
  Json document = session.document();
  document.update({{"warnings", warnings}, {"all_variables", all}, {"draws", draws}, {"effects", records}});
  return {document, {{"effects.json", to_text(document)}, {"effects.csv", render_csv(records)}}};
}

Command effects_command() {
  const Options own{
      {"feature", Type::text, "The variable to move [every one]"},
      {"from", Type::text, "Its value before [the lower quartile, or the commonest level]"},
      {"to", Type::text, "Its value after [the upper quartile, or each other level]"},
      {"draws", Type::integer, "Draws of the noise [by the problem's size]", nullptr, {}, 16, 1e9}};
  return {"effects", "Total, direct and indirect effects on the prediction", own + output_options(), effects};
}

}  // namespace icc
