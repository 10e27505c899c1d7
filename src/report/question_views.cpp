#include <algorithm>
#include <format>

#include "report/views.hpp"

namespace icc {
namespace {

Sheet parts_sheet(std::string title, const std::vector<NamedEstimate>& parts) {
  const bool has_ranges =
      std::ranges::any_of(parts, [](const Estimate& part) { return part.range.has_value(); });
  Sheet sheet{std::move(title), {"part", "size", "95% interval"}};
  if (has_ranges) sheet.columns.emplace_back("range over graphs");
  const int decimals = decimals_for(parts);
  for (const NamedEstimate& part : parts) {
    Names& row = sheet.rows.emplace_back(
        Names{part.name, fixed(part.value, decimals), between(part.low, part.high, decimals)});
    if (has_ranges)
      row.push_back(part.range ? between(part.range.value().low, part.range.value().high, decimals) : "");
  }
  return sheet;
}

}  // namespace

std::vector<NamedEstimate> parts_of(const Gap& gap) {
  std::vector<NamedEstimate> parts{
      {gap.observed, "observed"}, {gap.direct, "direct"}, {gap.indirect, "indirect"}};
  for (const NamedEstimate& mediator : gap.via) parts.push_back({mediator, "  via " + mediator.name});
  parts.push_back({gap.confounded, "confounded"});
  return parts;
}

std::vector<NamedEstimate> parts_of(const Diff& diff) {
  std::vector<NamedEstimate> parts = diff.same_table ? std::vector<NamedEstimate>{} : diff.mechanisms;
  parts.push_back({diff.model, std::string(model_label)});
  std::ranges::stable_sort(parts, std::greater{}, [](const Estimate& part) { return std::abs(part.value); });
  parts.insert(parts.begin(), {diff.change, "(whole change)"});
  return parts;
}

std::string groups_label(const Gaps& gaps, const Gap& gap) {
  return std::format("{}: {} less {}{}", gaps.feature, text_of(gap.to), text_of(gap.from),
                     class_label(gap.class_name));
}

Sheets view(const Gaps& gaps) {
  Sheets sheets;
  for (const Gap& gap : gaps.gaps) {
    Sheet& sheet = sheets.emplace_back(parts_sheet(
        std::format("Gap in {}, by {}", gaps.about.output, groups_label(gaps, gap)), parts_of(gap)));
    sheet.notes.push_back(std::format("{}: {} on {} rows. {}: {} on {} rows.", text_of(gap.to),
                                      significant(gap.to_mean), with_commas(gap.rows.to), text_of(gap.from),
                                      significant(gap.from_mean), with_commas(gap.rows.from)));
    if (gap.ratio)
      sheet.notes.push_back(std::format("The ratio of their rates is {} (95% interval {}).",
                                        fixed(gap.ratio.value().value, 2),
                                        between(gap.ratio.value().low, gap.ratio.value().high, 2)));
    if (gaps.options.focus.output.threshold && gap.from_mean == 0 && gap.to_mean == 0)
      sheet.notes.emplace_back("No row of either group reaches the threshold.");
    if (gap.is_extrapolated())
      sheet.notes.emplace_back("These groups barely overlap, so the split is an extrapolation.");
  }
  sheets.back().notes.push_back(
      std::format("Direct: {0} itself counts. Indirect: it changes other variables that count. Confounded: "
                  "the groups differ in ways that {0} "
                  "is not known to cause, chance among them. The three add up to the observed gap. The "
                  "intervals are for the luck of the rows, and hold any model fixed.",
                  gaps.feature));
  return sheets;
}

Sheets view(const Diff& diff) {
  Sheet change = parts_sheet(std::format("Change in the mean of {}, from {} to {}", diff.about.output,
                                         significant(diff.old_mean), significant(diff.new_mean)),
                             parts_of(diff));
  change.notes = {
      diff.same_table
          ? "The runs have the same table, so one flow serves both, and each difference is paired."
          : "A variable's part is for a change in how it follows from its causes, apart from any change in "
            "them."};
  Sheet shares{std::format("Shares of its variance ({})", name_of(diff.options.aggregate)),
               {"variable", "old", "new", "difference", "95% interval"}};
  std::vector<ShareChange> changes = diff.shares;
  std::ranges::stable_sort(changes, std::greater{},
                           [](const ShareChange& it) { return std::max(it.before, it.after); });
  for (const ShareChange& it : changes)
    shares.rows.push_back(
        {it.name, fixed(it.before), fixed(it.after), fixed(it.value), between(it.low, it.high)});
  return {change, shares};
}

}  // namespace icc
