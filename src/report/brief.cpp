#include "report/brief.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "report/figures.hpp"
#include "report/views.hpp"

namespace icc {
namespace {

std::string element(std::string_view tag, const std::string& text) {
  return std::format("<{0}>{1}</{0}>\n", tag, escape_markup(text));
}

std::string percents(double low, double high) {
  return std::format("{} to {}", percent(std::max(low, 0.0)), percent(std::min(high, 1.0)));
}

/// Largest first. Only an outcome's topological share is all that the others leave unexplained.
std::vector<Share> causes_in(const Explanation& explanation) {
  const Aggregate aggregate = explanation.outcome.empty() ? Aggregate::shapley : Aggregate::topological;
  const std::vector<Share> columns = shares_by_column(explanation.shares.at(aggregate));
  std::vector<Share> causes;
  for (const size_t i : by_falling_share(columns)) causes.push_back(columns[i]);
  return causes;
}

std::string finding(const Review& review) {
  std::vector<Share> causes = causes_in(review.explanation);
  const auto own = std::ranges::find(causes, review.explanation.outcome, &Share::name);
  std::string rest;
  if (own != causes.end()) {
    rest = std::format(" Nothing in the table accounts for {}.", percent(own->value));
    causes.erase(own);
  }
  if (causes.empty()) return rest;
  const Share& first = causes.front();
  std::string text =
      std::format("The largest cause is {}, with {} of the variation.", first.name, percent(first.value));
  if (first.range && first.range->high - first.range->low > 0.05)
    text += std::format(" Under other graphs, that could be anywhere from {}.",
                        percents(first.range->low, first.range->high));
  if (causes.size() > 1) {
    const bool is_clear = first.low > causes[1].high &&
                          (!first.range || first.range.value().low > causes[1].range.value().high);
    text += std::format(" Next comes {}, with {}{}.", causes[1].name, percent(causes[1].value),
                        is_clear ? "" : ", though their order is not certain");
  }
  return text + rest;
}

/// Bars of plain HTML, whose text stays legible at any width.
std::string causes_table(const Review& review) {
  constexpr size_t most = 6;
  const std::vector<Share> causes = causes_in(review.explanation);
  const bool has_ranges = causes.front().range.has_value();
  std::string html = std::format(
      R"(<table class="causes"><tr><th>Cause</th><th colspan="2">Share</th><th>Likely within</th>{}</tr>)",
      has_ranges ? "<th>Under other graphs</th>" : "");
  const double longest = std::max(causes.front().value, 1e-9);
  const auto cells = [&](const std::string& name, double share, double bar) {
    return std::format(
        R"(<tr><td>{}</td><td class="number">{}</td><td class="bar"><div style="width:{:.0f}%"></div></td>)",
        escape_markup(name), percent(share), std::clamp(100 * bar / longest, 0.0, 100.0));
  };
  const size_t shown = causes.size() > most + 1 ? most : causes.size();
  double rest = 1;
  for (const Share& cause : causes | std::views::take(shown)) {
    html += cells(cause.name == review.explanation.outcome ? "(unexplained)" : cause.name, cause.value,
                  cause.value) +
            element("td", percents(cause.low, cause.high));
    html += (cause.range ? element("td", percents(cause.range.value().low, cause.range.value().high)) : "") +
            "</tr>";
    rest -= cause.value;
  }
  if (shown < causes.size())
    html += cells(std::format("{} others", causes.size() - shown), rest, 0) + "</tr>";
  return html + "</table>\n";
}

std::string sized(const Estimate& part, int decimals) {
  return std::format("{} ({})", fixed(part.value, decimals), between(part.low, part.high, decimals));
}

std::string account_of(const Gaps& gaps, const Gap& gap) {
  const int decimals = decimals_for(parts_of(gap));
  std::string text = std::format(
      "This is about {}{}. The {} is {} where {} is {} ({} rows), and {} where it is {} ({} rows). The gap "
      "is {}{}.",
      gaps.subject, class_label(gap.class_name), gap.ratio ? "rate" : "mean", fixed(gap.to_mean, decimals),
      gaps.feature, text_of(gap.to), with_commas(gap.rows.to), fixed(gap.from_mean, decimals),
      text_of(gap.from), with_commas(gap.rows.from), sized(gap.observed, decimals),
      gap.observed.low * gap.observed.high > 0 ? "" : ", which could be chance");
  if (gap.ratio) text += std::format(" The ratio of the rates is {}.", sized(*gap.ratio, 2));
  text += std::format(
      " Of the gap, {} is direct: {} itself counts. {} is indirect, through what it affects{}. {} is "
      "confounded: the groups differ in other ways.",
      fixed(gap.direct.value, decimals), gaps.feature, fixed(gap.indirect.value, decimals),
      gap.via.empty() ? "" : ", chiefly " + gap.via.front().name, fixed(gap.confounded.value, decimals));
  return text +
         (gap.is_extrapolated() ? " The groups barely overlap, so this split is an extrapolation." : "");
}

std::string account_of(const Diff& diff) {
  std::vector<NamedEstimate> parts = parts_of(diff);
  const int decimals = decimals_for(parts);
  const std::string text =
      std::format("This is about {}. Since the earlier run, its mean has gone from {} to {}, a change of {}.",
                  diff.subject, fixed(diff.old_mean, decimals), fixed(diff.new_mean, decimals),
                  sized(diff.change, decimals));
  if (diff.same_table) return text + " The table is the same, so all of that is the model's.";
  Names sure;
  for (const NamedEstimate& part : parts | std::views::drop(1)) {
    if (part.low * part.high > 0)
      sure.push_back(std::format("{} for {}", part.name == model_label ? "the model" : part.name,
                                 fixed(part.value, decimals)));
  }
  return text + (sure.empty() ? " No one source of it is beyond chance."
                              : std::format(" Beyond chance, these account for it: {}.", first_few(sure)));
}

std::string question(const std::string& heading, const std::string& account, const Svg& figure) {
  return std::format("<section>{}<div class=\"beside\">{}<figure>{}</figure></div></section>\n",
                     element("h2", heading), element("p", account), figure.render());
}

/// For each variable that was asked about, the latest result's largest gap.
std::string questions(const Review& review) {
  constexpr size_t most = 2;
  std::string html;
  Names asked;
  for (const Gaps& gaps : review.gaps) {
    if (asked.size() == most || position_of(asked, gaps.feature)) continue;
    const Gap gap = std::ranges::max(
        gaps.gaps, {}, [](const Gap& it) { return std::max(it.observed.low, -it.observed.high); });
    html += question("The gap by " + asked.emplace_back(gaps.feature), account_of(gaps, gap),
                     gap_panel(gaps, gap));
  }
  return html +
         (review.diff ? question("What changed", account_of(*review.diff), change_figure(*review.diff)) : "");
}

std::string about_model(const Explanation& explanation) {
  if (!explanation.outcome.empty())
    return std::format("No model was at hand, so {} is explained as the table holds it.",
                       explanation.outcome);
  if (!explanation.target) return "It describes the model, right or wrong, and not the world.";
  return std::format(
      "The model is a network that was fitted for this report. It accounts for {} of the variation in {}, "
      "and the shares are of that part.",
      percent(std::max(0.0, explanation.target->fraction)), explanation.target->name);
}

bool has(const Review& review, std::string_view code) {
  return std::ranges::count(review.about.warnings, code, code_of) > 0;
}

std::string about_graph(const Review& review) {
  const Explanation& explanation = review.explanation;
  std::string text = "It rests on a graph of what causes what, which was assumed.";
  if (explanation.graphs > 1)
    text += std::format(" Some directions were left open, and the shares are means over {} graphs that fit.",
                        explanation.graphs);
  if (!has(review, warning::WrongGraph::code))
    return text + " The data do not contradict it, but could not show an arrow to be backwards.";
  return text + " The data contradict it: they show links that it lacks." +
         (explanation.mended_graphs > 0
              ? " \"Under other graphs\" shows how far a share moves once those are added."
              : "");
}

std::string grounds(const Review& review) {
  constexpr size_t most_doubts = 3;
  const bool fits_poorly = has(review, warning::PoorFlow::code) ||
                           has(review, warning::PredictionMisfit::code) ||
                           has(review, warning::Unlearnt::code);
  Names points{
      review.about.flows > 1
          ? std::format("The table has {} rows. Each interval allows for the luck of which rows those are, "
                        "and holds the truth about "
                        "95 times in 100.",
                        with_commas(review.rows))
          : "The intervals do not allow for the luck of the table's rows, so they are too narrow.",
      about_graph(review), about_model(review.explanation),
      fits_poorly
          ? "The shares come from a simulation of the table, which does not match it in every way: see the "
            "warnings below."
          : "The shares come from a simulation of the table, which matches rows that it had not seen."};
  Warnings doubts = review.about.warnings;
  // The intervals allow for these, or another point speaks of them.
  std::erase_if(doubts, [](const Warning& it) {
    constexpr std::array covered{warning::WrongGraph::code, warning::PoorFlow::code,
                                 warning::PredictionMisfit::code, warning::Unlearnt::code,
                                 warning::BudgetSpent::code};
    return std::ranges::count(covered, code_of(it)) > 0;
  });
  if (!doubts.empty())
    points.push_back(std::format("Note that {}.", first_few(describe(doubts, Reader::anyone), most_doubts)));
  std::string html = "<ul>\n";
  for (const auto& point : points) html += element("li", point);
  return html + "</ul>\n";
}

}  // namespace

std::string title_of(const Review& review) {
  if (!review.title.empty()) return review.title;
  return review.subject.starts_with("whether ") ? "What decides " + review.subject
                                                : std::format("What causes {} to vary", review.subject);
}

std::string render_brief(const Review& review) {
  return element("h1", title_of(review)) +
         std::format("<p class=\"finding\">{}</p>\n", escape_markup(finding(review))) + causes_table(review) +
         std::format("<p class=\"note\">{}</p>\n",
                     escape_markup(std::format("A share is the part of the variation in {} that a variable "
                                               "causes by itself, by every path, apart from "
                                               "what it inherits from its own causes. A small share does not "
                                               "show that a variable is ignored.",
                                               review.subject))) +
         questions(review) + element("h2", "How sure this is, and what it rests on") + grounds(review);
}

}  // namespace icc
