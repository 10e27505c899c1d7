#include "icc/services/gap.hpp"

#include <algorithm>
#include <format>

#include "diagnostics/overlap.hpp"
#include "graph/block_of.hpp"
#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "services/census.hpp"
#include "services/parameters.hpp"
#include "services/ranges.hpp"
#include "tensor/distinct.hpp"

namespace icc {
namespace {

constexpr int64_t fewest_rows = 2;

Tensor rows_at(const Dataset& rows, const std::string& name, double value) {
  return (rows.column(name) == value).nonzero().squeeze(1);
}

/// Each value that a few rows hold, commonest first.
std::vector<double> groups_in(const Variable& variable, const Tensor& column) {
  constexpr int64_t most_numbers = 20;
  const auto [values, unused, counts] = at::_unique2(seen(column).cpu(), true, false, /*return_counts=*/true);
  if (!variable.is_category() && values.numel() > most_numbers) {
    throw InputError(std::format("'{}' has {} different values, which are too many to be groups",
                                 variable.name, with_commas(values.numel())),
                     "name two with --from and --to, or train with a column that holds the groups");
  }
  const Tensor order = counts.argsort(/*stable=*/true, 0, /*descending=*/true);
  return to_vector(values.take(order).masked_select(counts.take(order) >= fewest_rows));
}

std::vector<Contrast> asked_contrasts(const GapOptions& options, const Dataset& rows,
                                      const Variable& variable) {
  const auto given = [&](const std::string& text) {
    const double value = variable.parse(text);
    if (rows_at(rows, variable.name, value).numel() >= fewest_rows) return value;
    throw InputError(std::format("'{}' is {} on fewer than {} rows, so that is no group", variable.name, text,
                                 fewest_rows));
  };
  std::vector<double> others;
  if (!options.from || !options.to) others = groups_in(variable, rows.column(variable.name));
  const auto to = options.to ? std::optional(given(*options.to)) : std::nullopt;
  if (to) std::erase(others, *to);
  std::vector<Contrast> contrasts;
  if (options.from || !others.empty()) {
    const double from = options.from ? given(*options.from) : others.front();
    for (const double other : to ? std::vector{*to} : others) {
      if (other != from) contrasts.push_back({variable.name, from, other});
    }
  }
  if (contrasts.empty())
    throw InputError(std::format("a gap needs two different groups of '{}'", variable.name));
  return contrasts;
}

/// The members of its block and of its tier, with their blanks.
Names peers_of(const Run& run, const std::string& name) {
  const auto* const block = block_of(run.flow.blocks, name);
  Names peers = block == nullptr ? Names{} : block->second;
  for (const Names& tier : run.tiers) {
    if (position_of(tier, name)) peers.insert(peers.end(), tier.begin(), tier.end());
  }
  for (const auto& peer : Names(peers)) peers.push_back(missing_name(peer));
  return peers;
}

/// What the model could read, or infer, beside the variable itself.
Dataset circumstances(const Run& run, const std::string& name) {
  Names names = run.graph().names(run.graph().with_ancestors(run.graph().indices(run.model->inputs())));
  std::erase_if(names, [&](const auto& other) {
    return other == name || other == run.outcome.name || !run.data.variable(other).formula.empty();
  });
  return names.empty() ? Dataset{{}, run.whole().values.slice(0, 0, 0)} : run.whole().select(names);
}

/// From the parts under each graph, of which the first is the run's own. The rest of the gap is confounded.
GapParts pooled(const Run& run, std::vector<GapParts> all, double observed) {
  std::vector<Estimate> indirect;
  std::vector<Estimate> confounded;
  std::vector<std::vector<NamedEstimate>> via;
  for (GapParts& parts : all) {
    parts.confounded.shift(observed - all[0].direct.value - parts.indirect.value - parts.confounded.value);
    indirect.push_back(parts.indirect);
    confounded.push_back(parts.confounded);
    via.push_back(parts.via);
  }
  GapParts parts{all[0].direct, over_graphs(run, indirect), over_graphs(run, confounded),
                 over_graphs(run, via)};
  parts.confounded.widen(run.misfit * std::abs(parts.indirect.value));
  parts.indirect.widen(run.misfit * std::abs(parts.indirect.value));
  for (Estimate& part : parts.via) part.widen(run.misfit * std::abs(part.value));
  std::ranges::stable_sort(parts.via, std::greater{},
                           [](const Estimate& part) { return std::abs(part.value); });
  return parts;
}

/// The table's groups, their scores, and the flows that split the gaps between them.
class Survey {
 public:
  Survey(const Session& session, const std::string& feature, int64_t draws)
      : session_(&session),
        rows_(scorable_rows(*session.run, session.output.inputs())),
        scores_(score_rows(session.output, rows_, session.context)),
        circumstances_(circumstances(*session.run, feature)),
        draws_{peers_of(*session.run, feature), draws, session.seed("gap")} {
    const Run& run = *session.run;
    const bool is_whole = rows_.rows() == run.whole().rows();
    const Tensor scores = is_whole ? scores_ : score_rows(session.output, run.whole(), session.context);
    for (const CausalFlow* flow : run.flows())
      graphs_.emplace_back(flow->members(), census_for(*flow, run, scores));
    // A row whose group is blank is in neither, whatever it was filled in with.
    if (is_whole) rows_ = run.unfilled();
  }

  /// One for each output.
  [[nodiscard]] std::vector<Gap> gaps(const Contrast& contrast) const {
    const Run& run = *session_->run;
    const auto& [name, from, to] = contrast;
    const Tensor first = take_rows(scores_, rows_at(rows_, name, from));
    const Tensor second = take_rows(scores_, rows_at(rows_, name, to));
    const auto others = [&](double value) {
      return Dataset{circumstances_.variables,
                     take_rows(circumstances_.values, rows_at(run.whole(), name, value))};
    };
    const double overlap = overlap_of(others(from), others(to));
    std::vector<std::vector<GapParts>> by_output(scores_.size(0));
    for (GapDraws draws = draws_; const auto& [flows, census] : graphs_) {
      const auto parts =
          split_gap(session_->output, flows, census, contrast, draws, session_->context.part());
      for (size_t output = 0; output < parts.size(); ++output) by_output[output].push_back(parts[output]);
      draws.draws = draws_.draws / 8;
    }

    const Variable& variable = run.data.variable(name);
    std::vector<Gap> gaps;
    for (int64_t output = 0; output < scores_.size(0); ++output) {
      const Estimate observed = difference_of_means(first[output], second[output]);
      gaps.push_back({pooled(run, by_output[output], observed.value),
                      variable.shown(from),
                      variable.shown(to),
                      session_->class_of(output),
                      {first.size(1), second.size(1)},
                      first[output].mean().item<double>(),
                      second[output].mean().item<double>(),
                      observed,
                      std::nullopt,
                      overlap});
      if (session_->output.is_decision() && gaps.back().from_mean > 0)
        gaps.back().ratio = ratio_of_rates(first[output], second[output]);
    }
    return gaps;
  }

 private:
  const Session* session_;
  Dataset rows_;
  Tensor scores_;
  Dataset circumstances_;
  GapDraws draws_;
  std::vector<std::pair<Ensemble, Census>> graphs_;
};

}  // namespace

Gaps gap(const Run& run, const GapOptions& options, const Context& context) {
  const Session session(run, options.focus, context);
  if (validated(options).feature.empty())
    throw InvalidOption("feature", "is required", "name the variable whose values are the groups");
  const std::string feature = movable(run, options.feature);
  Gaps result{session.about, options, feature, session.output.in_words(), {}};
  const auto contrasts = asked_contrasts(options, run.unfilled(), run.data.variable(feature));

  context.begin("Splitting the gap");
  const int64_t count = std::ssize(contrasts);
  const Survey survey(session, feature,
                      options.draws.value_or(std::clamp<int64_t>(65'536 / count, 512, 16'384)));
  warning::LittleOverlap apart{feature, {}};
  for (int64_t done = 0; const Contrast& contrast : contrasts) {
    std::ranges::copy(survey.gaps(contrast), std::back_inserter(result.gaps));
    if (const Gap& last = result.gaps.back(); last.is_extrapolated())
      apart.pairs.push_back(std::format("{} and {}", briefly(last.from), briefly(last.to)));
    context.report(static_cast<double>(++done) / static_cast<double>(count));
  }
  if (!apart.pairs.empty()) result.about.warnings.emplace_back(apart);
  return result;
}

}  // namespace icc
