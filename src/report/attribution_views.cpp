#include <algorithm>
#include <format>
#include <numeric>

#include "icc/model/blanks.hpp"
#include "report/views.hpp"
#include "services/parameters.hpp"

namespace icc {
namespace {

std::string interval_note(const About& about, int64_t networks = 1) {
  if (about.flows == 1)
    return "Intervals (95%) are Monte Carlo only: one flow cannot show the error of learning it from finite "
           "data.";
  if (networks == 1)
    return "Intervals (95%) cover Monte Carlo error and learning the flow from finite data; the predictor "
           "and graph are held fixed.";
  return std::format(
      "Shares are means over {} networks trained alike. Intervals (95%) cover their luck, Monte Carlo error "
      "and "
      "learning the flow from finite data; the graph is held fixed.",
      networks);
}

using List = std::vector<Share> IccResult::*;

const Share& share_named(const IccResult& result, const std::string& name, List list) {
  return *std::ranges::find(result.*list, name, &Share::name);
}

Sheet share_sheet(const std::string& title, const std::string& heading, const Explanation& explanation) {
  Sheet sheet{title, {heading}};
  for (const auto& [aggregate, result] : explanation.shares) {
    sheet.columns.insert(sheet.columns.end(), {name_of(aggregate), "95% interval"});
    if (result.variables.front().range) sheet.columns.emplace_back("range");
  }
  return sheet;
}

/// What the ranges are over, and what would narrow them.
Names range_notes(const Explanation& explanation) {
  Names notes;
  if (explanation.graphs > 1)
    notes.push_back(
        std::format("Shares are means over {} graphs that fit what you gave.", explanation.graphs));
  if (explanation.mended_graphs > 0)
    notes.push_back(std::format("The data contradict the graph, so it was mended in {} ways.",
                                explanation.mended_graphs));
  if (!notes.empty())
    notes.back() +=
        " A range is the least and the greatest share under them, and more rows do not narrow it.";
  for (const auto& [first, second, gap] : explanation.directions)
    notes.push_back(
        std::format("Ask an expert whether {0} causes {1}, or {1} causes {0}: a share differs by {2}.", first,
                    second, fixed(gap, 2)));
  return notes;
}

void add_share(Sheet& sheet, const ByAggregate<IccResult>& shares, const std::string& name, List list,
               const std::string& indent = "") {
  Names& row = sheet.rows.emplace_back(Names{indent + name});
  for (const auto& [aggregate, result] : shares) {
    const Share& share = share_named(result, name, list);
    row.insert(row.end(), {fixed(share.value), between(share.low, share.high)});
    if (share.range) row.push_back(between(share.range.value().low, share.range.value().high));
  }
  sheet.bars.push_back(share_named(shares.begin()->second, name, list).value);
}

/// The variables, where each column with a missing(x) is their sum and then its two parts; and the other
/// groups.
Sheets share_sheets(const Explanation& explanation) {
  Sheet variables =
      share_sheet("Shares of the variance of " + explanation.about.output, "variable", explanation);
  Sheet groups = share_sheet("Groups", "group", explanation);
  Sheet tiers = share_sheet("Tiers", "tier", explanation);
  variables.notes = range_notes(explanation);
  const IccResult& leading = explanation.shares.begin()->second;
  const std::vector<Share> columns = shares_by_column(leading);
  Names sums;
  for (const size_t i : by_falling_share(columns)) {
    const std::string& name = columns[i].name;
    if (std::ranges::count(leading.groups, sum_name(name), &Share::name) == 0) {
      add_share(variables, explanation.shares, name, &IccResult::variables);
      continue;
    }
    add_share(variables, explanation.shares, sums.emplace_back(sum_name(name)), &IccResult::groups);
    for (const auto& part : {name, missing_name(name)})
      add_share(variables, explanation.shares, part, &IccResult::variables, "  ");
  }
  for (const size_t i : by_falling_share(leading.groups)) {
    if (!position_of(sums, leading.groups[i].name))
      add_share(groups, explanation.shares, leading.groups[i].name, &IccResult::groups);
  }
  if (!sums.empty())
    variables.notes.emplace_back(
        "The model is given the blanks of x where missing(x) is shown: the part of being blank, apart from "
        "the value.");
  if (!explanation.true_values.empty()) variables.notes.push_back(true_values_note(explanation.true_values));
  for (const Share& block : leading.blocks) {
    if (is_tier(block, leading)) add_share(tiers, explanation.shares, block.name, &IccResult::blocks);
    (is_tier(block, leading) ? tiers : variables)
        .notes.push_back(std::format("{}: {}{}.", block.name, join(block.members),
                                     is_tier(block, leading) ? "" : ", which have no shares of their own"));
  }
  Sheets sheets{variables, tiers, groups};
  std::erase_if(sheets, [](const Sheet& sheet) { return sheet.rows.empty(); });
  return sheets;
}

Sheet faithfulness_sheet(const std::vector<Rating>& methods, const RatingSample& sample) {
  Sheet sheet{"Faithfulness of each ranking (high PGI and low PGU are better)",
              {"method", "PGI AUC", "PGU AUC", "PGI SUM", "PGU SUM"}};
  for (const auto& [ranking, gaps] : methods) {
    Names& row = sheet.rows.emplace_back(Names{ranking.method});
    for (const RowMean& mean : {gaps.pgi.auc, gaps.pgu.auc, gaps.pgi.sum, gaps.pgu.sum})
      row.push_back(std::isnan(mean.value)
                        ? ""
                        : std::format("{} ± {:.2g}", significant(mean.value), mean.standard_error));
  }
  sheet.notes = {
      std::format(
          "Means ± standard errors over {} of {} test rows (seed {}), with {} draws of {} noise at scale {}.",
          with_commas(sample.rows), with_commas(sample.test_rows), sample.seed,
          with_commas(sample.noise.draws), name_of(sample.noise.kind), text_of(sample.noise.scale)),
      "These move an input and hold its effects still, so they reward direct influence only."};
  return sheet;
}

Sheets moves_sheets(const std::vector<Move>& moves, const std::string& heading) {
  const auto parts = [](const Move& move) {
    return std::array{move.total, move.direct, move.indirect, move.interaction};
  };
  double largest = 0;
  for (const Move& move : moves) {
    for (const Estimate& part : parts(move)) largest = std::max(largest, std::abs(part.value));
  }
  const int decimals = decimals_for(largest) + 1;
  const bool has_ranges = !moves.empty() && moves.front().direct.range.has_value();
  Sheets sheets;
  for (const Move& move : moves) {
    const std::string title = heading + (move.class_name ? ": " + text_of(*move.class_name) : "");
    auto sheet = std::ranges::find(sheets, title, &Sheet::title);
    if (sheet == sheets.end()) {
      sheet = sheets.insert(sheet, {title, {"change", "total", "direct", "indirect", "interaction", "rows"}});
      if (has_ranges) sheet->columns.emplace_back("total's range over graphs");
    }
    Names& row = sheet->rows.emplace_back(Names{move_label(move)});
    for (const Estimate& part : parts(move))
      row.push_back(std::isnan(part.value) ? "not identified" : with_margin(part, decimals));
    row.push_back(move.rows ? std::format("{} → {}", with_commas(move.rows.value().from),
                                          with_commas(move.rows.value().to))
                            : "");
    if (has_ranges)
      row.push_back(move.total.range
                        ? between(move.total.range.value().low, move.total.range.value().high, decimals)
                        : "");
  }
  return sheets;
}

}  // namespace

std::vector<size_t> by_falling_share(const std::vector<Share>& shares) {
  std::vector<size_t> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t i) { return shares[i].value; });
  return order;
}

std::vector<Share> shares_by_column(const IccResult& result) {
  std::vector<Share> columns = result.variables;
  for (const Share& part : result.variables) {
    const auto sum = std::ranges::find(result.groups, sum_name(part.name), &Share::name);
    if (sum == result.groups.end()) continue;
    *std::ranges::find(columns, part.name, &Share::name) = {*sum, part.name};
    std::erase_if(columns, [&](const Share& share) { return share.name == missing_name(part.name); });
  }
  return columns;
}

bool is_tier(const Share& block, const IccResult& result) {
  return std::ranges::count(result.variables, block.name, &Share::name) == 0;
}

std::string explained_note(const ExplainedTarget& target) {
  return std::format(
      "The network explains {} of the variance of {} on the test rows, and shares are of that part alone.",
      percent(std::max(0.0, target.fraction)), target.name);
}

std::string true_values_note(const Names& inputs) {
  return std::format(
      "The model is not given the blanks of {}: it is explained on the true values, which the flow infers.",
      join(inputs));
}

std::string move_label(const Move& move) {
  const bool rounds_alike = std::holds_alternative<double>(move.to) && text_of(move.from) == text_of(move.to);
  const auto end = [&](const Value& value) {
    return std::holds_alternative<double>(value) && (rounds_alike || move.rounded)
               ? exactly(std::get<double>(value))
               : text_of(value);
  };
  return std::format("{}: {}{} → {}", move.feature, move.rounded ? "about " : "", end(move.from),
                     end(move.to));
}

Names budgets(const Explanation& explanation) {
  Names lines;
  for (const auto& [aggregate, result] : explanation.shares) {
    lines.push_back(std::format("{}: standard errors up to {:.2g} from {} predictions{}.", name_of(aggregate),
                                result.worst_error, with_commas(result.evaluations),
                                result.converged ? "" : ", where the budget ran out"));
  }
  return lines;
}

std::string budget(const Effects& effects) {
  return std::format("Each effect is a mean over {} draws.", with_commas(effects.draws));
}

std::string budget(const Comparison& comparison) {
  const RatingSample& sample = comparison.sample;
  return std::format(
      "The other methods ran on {} test rows{}; PGI and PGU took {} draws for each.",
      with_commas(sample.rows),
      sample.shap_rows ? ", SHAP against a background of " + with_commas(*sample.shap_rows) : "",
      with_commas(sample.noise.draws));
}

Sheets view_shares(const Explanation& explanation) {
  Sheets sheets = share_sheets(explanation);
  if (!explanation.outcome.empty())
    sheets[0].notes.push_back(
        std::format("The topological share of {} itself is the part that no other variable explains. Its "
                    "Shapley share is less if others set the size of its noise.",
                    explanation.outcome));
  if (explanation.target) sheets[0].notes.push_back(explained_note(*explanation.target));
  sheets[0].notes.push_back(interval_note(explanation.about, explanation.networks));
  std::ranges::copy(budgets(explanation), std::back_inserter(sheets[0].notes));
  return sheets;
}

Sheets view(const Explanation& explanation) {
  Sheets sheets = view_shares(explanation);
  if (const auto& ratings = explanation.faithfulness)
    sheets.push_back(faithfulness_sheet(ratings->methods, ratings->sample));
  return sheets;
}

Sheets view(const Effects& effects) {
  Sheets sheets = moves_sheets(effects.moves, "Effects on " + effects.about.output);
  std::ranges::copy(moves_sheets(effects.widest, "Each number's largest effect over its range"),
                    std::back_inserter(sheets));
  if (sheets.empty()) return {{"There are no effects to show"}};
  sheets.back().notes = {
      "Direct: the variable moves and its effects stay. Indirect: only its effects move. Interaction: the "
      "rest of the total. Rows: how many hold each level.",
      interval_note(effects.about), budget(effects)};
  return sheets;
}

Sheets view(const Comparison& comparison) {
  Sheet scores{"Attributions of " + comparison.about.output, {"variable"}};
  for (const Rating& method : comparison.methods) scores.columns.push_back(method.ranking.method);
  for (const auto& variable : comparison.variables) {
    Names& row = scores.rows.emplace_back(Names{variable});
    for (const Rating& method : comparison.methods) {
      const auto score = method.ranking.score(variable);
      row.push_back(score ? fixed(*score) : "");
    }
  }
  scores.notes = {
      "ICC shares out variance, a squared scale; the other methods share out absolute attributions, pooled "
      "by the " +
          name_of(comparison.options.pooling) + ".",
      budget(comparison)};
  if (const auto flags = as_flags(changes_in(comparison.explain_options.value_or(ExplainOptions{})));
      !flags.empty())
    scores.notes.push_back(std::format("ICC's shares are those of icc explain {}.", flags));
  Names skipped;
  for (const Method method : comparison.skipped) skipped.push_back(name_of(method));
  if (!skipped.empty())
    scores.notes.push_back("Skipped, because the model has no gradients or layers to read: " + join(skipped) +
                           ".");
  return {scores, faithfulness_sheet(comparison.methods, comparison.sample)};
}

}  // namespace icc
