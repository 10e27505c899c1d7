#include "icc/services/diff.hpp"

#include <algorithm>
#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "model/replicates.hpp"
#include "services/alignment.hpp"
#include "services/census.hpp"
#include "services/parameters.hpp"
#include "services/ranges.hpp"
#include "services/shares.hpp"

namespace icc {
namespace {

/// The focus under which both runs give one and the same output.
Focus common_focus(const Run& before, const Run& after, Focus focus) {
  const auto kind = [](const Run& run) {
    if (run.model->reads_outcome()) return std::format("the outcome '{}'", run.outcome.name);
    return std::string(run.outcome.is_classifier() ? "a classifier" : "a model of a number");
  };
  if (kind(before) != kind(after))
    throw InputError(std::format("the old run explains {}, and the new one {}", kind(before), kind(after)));
  const Names classes = ExplainedOutput(after.model, after.outcome, focus.output).classes();
  if (classes.size() > 1)
    throw InvalidOption("class", "is required: a change is in one class's mean",
                        "choose from: " + join(classes));
  if (!classes.empty()) focus.output.class_name = classes.front();
  focus.seed = focus.seed.value_or(after.seed);
  return focus;
}

/// One run's table and flows, with the other's model.
Run with_model_of(const Run& owner, Run run) {
  run.model = owner.model;
  run.outcome = owner.outcome;
  run.siblings = owner.siblings;
  run.siblings.resize(std::min<size_t>(run.siblings.size(), run.flow.size() - 1));
  return run;
}

/// On the same rows, nothing but the model differs.
void compare_models(Diff& result, const Session& before, const Session& after) {
  const bool old_needs_fills = !untold_blanks(before.run->data, before.output.inputs()).empty();
  const Dataset rows = scorable_rows(*after.run, (old_needs_fills ? before : after).output.inputs());
  const Tensor old_scores = score_rows(before.output, rows, after.context)[0];
  const Tensor new_scores = score_rows(after.output, rows, after.context)[0];
  result.old_mean = old_scores.mean().item<double>();
  result.new_mean = new_scores.mean().item<double>();
  result.change = result.model = mean_of_differences(old_scores, new_scores);
  for (const ShareChange& share : result.shares) result.mechanisms.push_back({{}, share.name});
}

/// The flows' change is not quite the tables'. The rest goes to the parts by their variances, as it would by
/// conditioning on their sum, and each interval keeps its old ends too.
void reconcile(const std::vector<Estimate*>& parts, double total) {
  const auto weight = [](const Estimate* part) { return std::pow(part->high - part->low, 2); };
  double weights = 0;
  for (const Estimate* part : parts) {
    total -= part->value;
    weights += weight(part);
  }
  if (weights == 0) return;
  for (Estimate* part : parts) {
    const Estimate old = *part;
    part->shift(total * weight(part) / weights);
    part->low = std::min(part->low, old.low);
    part->high = std::max(part->high, old.high);
  }
}

void compare_tables(Diff& result, const Session& before, const Session& after) {
  const auto scores = [](const Session& session) {
    return score_rows(session.output, scorable_rows(*session.run, session.output.inputs()),
                      session.context)[0];
  };
  const Tensor old_scores = scores(before);
  const Tensor new_scores = scores(after);
  result.old_mean = old_scores.mean().item<double>();
  result.new_mean = new_scores.mean().item<double>();
  result.change = difference_of_means(old_scores, new_scores);

  // The run with more graphs leads, and the other follows it in each.
  const bool old_leads = before.run->alternatives.size() >= after.run->alternatives.size();
  const Run& leader = *(old_leads ? before : after).run;
  std::vector<Estimate> models;
  std::vector<std::vector<NamedEstimate>> mechanisms;
  for (const CausalFlow* flow : leader.flows()) {
    const CausalFlow other = counterpart(*flow, *(old_leads ? after : before).run, after.context.part());
    const ChangeParts parts = attribute_change(
        {(old_leads ? *flow : other).members(), &before.output, before.run->data},
        {(old_leads ? other : *flow).members(), &after.output, after.run->data},
        {result.options.draws / (models.empty() ? 1 : 4), after.seed("diff")}, after.context);
    if (models.empty() && !parts.extrapolated.empty())
      result.about.warnings.emplace_back(warning::ShiftedCauses{parts.extrapolated});
    models.push_back(parts.model);
    mechanisms.push_back(parts.mechanisms);
  }
  result.model = over_graphs(leader, models);
  result.mechanisms = over_graphs(leader, mechanisms);
  std::erase_if(result.mechanisms,
                [&](const auto& part) { return !one_hot_set_of(leader, part.name).empty(); });
  std::vector<Estimate*> parts{&result.model};
  for (Estimate& part : result.mechanisms) parts.push_back(&part);
  reconcile(parts, result.change.value);
  for (Estimate* part : parts)
    part->widen(std::max(before.run->misfit, after.run->misfit) * std::abs(part->value));
}

/// Under the same flows, most of their luck cancels.
Estimate difference(const Share& before, const Share& after, const Run* common) {
  const double value = after.value - before.value;
  Estimate change{value, std::hypot(before.standard_error, after.standard_error), value, value};
  const auto flows = std::ssize(after.by_model);
  if (common == nullptr || flows < 2 || std::ssize(before.by_model) != flows) {
    change.widen(std::hypot(before.high - before.value, after.high - after.value));
    return change;
  }
  const Tensor by_flow = at::tensor(after.by_model, at::kDouble) - at::tensor(before.by_model, at::kDouble);
  change.widen((by_flow.std().item<double>() * margin_per_sd(flows) * common->flow.widening) +
               (common->misfit * std::abs(value)));
  return change;
}

std::vector<ShareChange> share_changes(const IccResult& before, const IccResult& after, const Run* common) {
  const auto share_in = [](const IccResult& result, const std::string& name) {
    return std::ranges::count(result.variables, name, &Share::name) > 0 ? result[name] : Share{};
  };
  std::vector<ShareChange> changes;
  for (const IccResult* result : {&after, &before}) {
    for (const Share& share : result->variables) {
      if (std::ranges::count(changes, share.name, &ShareChange::name) > 0) continue;
      const Share old_share = share_in(before, share.name);
      const Share new_share = share_in(after, share.name);
      changes.push_back(
          {{difference(old_share, new_share, common), share.name}, old_share.value, new_share.value});
    }
  }
  return changes;
}

}  // namespace

Diff diff(const Run& before, const Run& after, const DiffOptions& options, const Context& context) {
  const SerialKernels serial;
  require_same_graph(before, after);
  const Focus focus = common_focus(before, after, validated(options).focus);
  const Run* common = holds_table_of(before, after) ? &before : nullptr;
  if (common == nullptr && holds_table_of(after, before)) common = &after;
  const Run old_run = common != nullptr ? with_model_of(before, *common) : before;
  const Run new_run = common != nullptr ? with_model_of(after, *common) : after;
  Session old_session(old_run, focus, context);
  Session new_session(new_run, focus, context);

  Diff result{Session(after, focus, context).about, options, before.id, new_session.output.in_words(),
              common != nullptr};
  if (common == nullptr) {
    context.begin("Sharing out the change");
    compare_tables(result, old_session, new_session);
  }
  const IccResult old_shares = shares_under(options.aggregate, old_session, {}).shares;
  result.shares = share_changes(old_shares, shares_under(options.aggregate, new_session, {}).shares, common);
  if (common != nullptr) compare_models(result, old_session, new_session);
  for (const Session* session : {&new_session, &old_session})
    add_new(result.about.warnings, session->about.warnings);
  return result;
}

}  // namespace icc
