#include <format>

#include "report/views.hpp"
#include "services/result_keys.hpp"

namespace icc {
namespace {

std::string range_clause(const Share& share, const Explanation& explanation) {
  if (!share.range) return "";
  return std::format(", but anywhere from {} to {} {}", percent(share.range->low), percent(share.range->high),
                     explanation.mended_graphs > 0 ? "once the graph, which the data contradict, is mended"
                                                   : "by directions that the graph leaves open");
}

template <typename Analysis>
Source source_of(const Analysis& result) {
  return {kind_of(Of<Analysis>{}), result.about.saved_in, as_flags(changes_in(result.options)),
          result.options};
}

}  // namespace

std::string as_flags(Json options) {
  for (const Json focus = record_of(Focus{}); const auto& [name, unused] : focus.items()) options.erase(name);
  Names flags;
  for (const auto& [name, value] : options.items()) {
    if (value.is_object()) {
      for (const auto& [key, item] : value.items())
        flags.push_back(std::format("--{} {}={}", name, key, join(as_words(item), ",")));
    } else {
      flags.push_back(value.is_boolean() ? "--" + name
                                         : std::format("--{} {}", name, join(as_words(value), ",")));
    }
  }
  return join(flags, " ");
}

std::vector<Source> sources_of(const Review& review) {
  std::vector sources{source_of(review.explanation), source_of(review.effects), source_of(review.check)};
  if (review.comparison) sources.push_back(source_of(*review.comparison));
  if (review.diff) sources.push_back(source_of(*review.diff));
  return sources;
}

Names unusual_sources(const Review& review) {
  Names lines;
  for (const Source& source : sources_of(review)) {
    if (!source.changes.empty())
      lines.push_back(std::format("This uses a saved result of icc {} {}, and not its defaults.", source.kind,
                                  source.changes));
  }
  return lines;
}

std::string headline(const Explanation& explanation) {
  const std::vector<Share> shares = shares_by_column(explanation.shares.at(Aggregate::shapley));
  const auto order = by_falling_share(shares);
  const Share& first = shares[order[0]];
  const std::string lead = std::format(
      "{} causes {} of the variance of {} by itself, apart from what it inherits from its causes (95% "
      "interval {} to {}){}.",
      first.name, percent(first.value), explanation.about.output, percent(first.low), percent(first.high),
      range_clause(first, explanation));
  Names next;
  double rest = 1 - first.value;
  for (size_t i = 1; i < std::min<size_t>(order.size(), 3); ++i) {
    next.push_back(std::format("{} ({})", shares[order[i]].name, percent(shares[order[i]].value)));
    rest -= shares[order[i]].value;
  }
  if (next.empty()) return lead + " It is the only variable.";
  return std::format("{} Next {} {}{}.", lead, next.size() == 1 ? "comes" : "come", join(next, " and "),
                     order.size() > 3 ? ", which leaves " + percent(rest) + " to the rest" : "");
}

Sheets view(const Review& review) {
  Names notes = budgets(review.explanation);
  notes.push_back(budget(review.effects));
  if (review.comparison) notes.push_back(budget(*review.comparison));
  std::ranges::copy(unusual_sources(review), std::back_inserter(notes));
  Names folders;
  for (const Source& source : sources_of(review)) folders.push_back(source.saved_in);
  std::erase(folders, "");
  if (!folders.empty()) notes.push_back(std::format("The tables behind it are in {}.", join(folders)));
  if (!review.page.empty()) notes.push_back("Wrote " + review.page.string());
  return {{.title = headline(review.explanation), .notes = notes}};
}

std::string render_text(const Result& result, TextStyle style) {
  return sheets_as_text(std::visit([](const auto& held) { return view(held); }, result), style);
}

}  // namespace icc
