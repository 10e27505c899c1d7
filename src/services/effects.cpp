#include "icc/services/effects.hpp"

#include "flow/mechanism.hpp"
#include "graph/block_of.hpp"
#include "icc/core/error.hpp"
#include "icc/effects/effects.hpp"
#include "icc/model/blanks.hpp"
#include "services/curves.hpp"
#include "services/parameters.hpp"
#include "services/ranges.hpp"
#include "services/session.hpp"

namespace icc {
namespace {

/// The usual contrasts of one variable, with either end replaced as the options ask.
std::vector<Contrast> asked_contrasts(const EffectsOptions& options, const Dataset& data,
                                      const std::string& name, Warnings& warnings) {
  const Variable& variable = data.variable(name);
  auto usual = usual_contrasts(variable, data.column(name));
  if (!options.from && !options.to) return usual;
  const auto given = [&](const std::string& text) {
    const double value = variable.parse(text);
    warn_if_outside(data, name, value, warnings);
    return value;
  };
  const double usual_start = usual.empty() ? seen(data.column(name))[0].item<double>() : usual.front().from;
  const double from = options.from ? given(*options.from) : usual_start;
  if (options.to) return {{name, from, given(*options.to)}};
  for (auto& contrast : usual) contrast = {name, from, contrast.to == from ? usual_start : contrast.to};
  return usual;
}

/// A variable's usual moves include its going blank.
Names moved_variables(const Run& run, const EffectsOptions& options) {
  if (options.feature.empty()) {
    Names names = run.explained_variables();
    std::erase_if(names, [&](const auto& name) {
      return !one_hot_set_of(run, name).empty() || (run.model->reads_outcome() && name == run.outcome.name);
    });
    return names;
  }
  const std::string name = movable(run, options.feature);
  const bool goes_blank =
      !options.from && !options.to && position_of(run.graph().names(), missing_name(name));
  return goes_blank ? Names{name, missing_name(name)} : Names{name};
}

/// Also takes out what a hidden cause leaves unidentified.
void pool_over_graphs(std::vector<Effect>& effects, const Session& session,
                      const std::vector<Contrast>& contrasts, int64_t draws) {
  const Run& run = *session.run;
  std::vector<std::vector<Effect>> all{effects};
  for (const Alternative& other : run.alternatives) {
    all.push_back(estimate_effects(session.output, other.flow.members(), contrasts, draws / 4,
                                   session.seed("effects"), session.context)
                      .effects);
  }
  for (size_t i = 0; i < effects.size(); ++i) {
    const bool is_confounded = block_of(run.flow.blocks, effects[i].contrast.variable) != nullptr;
    for (const auto part : {&Effect::total, &Effect::direct, &Effect::indirect, &Effect::interaction}) {
      std::vector<Estimate> estimates;
      for (const auto& under_graph : all) estimates.push_back(under_graph[i].*part);
      effects[i].*part = is_confounded && part != &Effect::direct ? Estimate{NAN, NAN, NAN, NAN}
                                                                  : over_graphs(run, estimates);
    }
  }
}

std::optional<LevelRows> level_rows(const Run& run, const Contrast& contrast) {
  if (!run.flow.mechanisms[run.graph().index(contrast.variable)]->support().is_discrete())
    return std::nullopt;
  const auto count = [&](double value) {
    return (run.data.column(contrast.variable) == value).count_nonzero().item<int64_t>();
  };
  return LevelRows{count(contrast.from), count(contrast.to)};
}

struct Measured {
  std::vector<Move> moves;  // For each contrast, then each output.
  int64_t draws = 0;
};

Measured measure(const Session& session, const std::vector<Contrast>& contrasts, int64_t asked,
                 Drawing drawing = Drawing::in_full) {
  const Run& run = *session.run;
  auto [found, draws] = estimate_effects(session.output, session.flows, contrasts, asked,
                                         session.seed("effects"), session.context, drawing);
  pool_over_graphs(found, session, contrasts, draws);
  std::vector<Move> moves;
  for (const auto& [contrast, output, total, direct, indirect, interaction] : found) {
    const Variable& variable = run.data.variable(contrast.variable);
    Move& move = moves.emplace_back(variable.name, variable.shown(contrast.from), variable.shown(contrast.to),
                                    session.class_of(output), total, direct, indirect, interaction,
                                    level_rows(run, contrast));
    for (Estimate* part : {&move.total, &move.direct, &move.indirect, &move.interaction})
      part->widen(run.misfit * std::abs(part->value));
  }
  return {moves, draws};
}

}  // namespace

std::vector<Move> Effects::telling_moves() const {
  std::vector<Move> telling = widest;
  std::ranges::copy_if(moves, std::back_inserter(telling), [&](const Move& move) {
    return std::ranges::count(widest, move.feature, &Move::feature) == 0;
  });
  return telling;
}

Effects effects(const Run& run, const EffectsOptions& options, const Context& context) {
  const Session session(run, options.focus, context);
  Effects result{session.about, validated(options), 0, {}};
  if (options.feature.empty() && (options.from || options.to))
    throw InvalidOption("feature", "is required with a value to move from or to");
  std::vector<Contrast> contrasts;
  std::vector<Contrast> along_curves;
  for (const auto& name : moved_variables(run, options)) {
    std::ranges::copy(asked_contrasts(options, run.data, name, result.about.warnings),
                      std::back_inserter(contrasts));
    if (!options.from && !options.to)
      std::ranges::copy(curve_contrasts(run.data.variable(name), run.data.column(name)),
                        std::back_inserter(along_curves));
  }

  context.begin("Estimating effects");
  const auto [moves, draws] =
      measure(session, contrasts, options.draws.value_or(contrasts.size() > 50 ? 8192 : 32'768),
              options.draws ? Drawing::in_full : Drawing::until_precise);
  result.moves = moves;
  result.draws = draws;
  result.curves = measure(session, along_curves, std::max<int64_t>(512, draws / 32)).moves;
  result.widest =
      measure(session, widest_contrasts(along_curves, result.curves), std::max<int64_t>(1024, draws / 8))
          .moves;
  return result;
}

}  // namespace icc
