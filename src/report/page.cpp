

#include <format>

#include "report/brief.hpp"
#include "report/figures.hpp"
#include "report/views.hpp"
#include "services/parameter.hpp"

namespace icc {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 Helvetica, Arial, sans-serif; color: #222; max-width: 780px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em; line-height: 1.25 } h2, summary { font-size: 1.15em; font-weight: bold } h3 { font-size: 1em; margin-bottom: .4em }
h2 { margin: 1.3em 0 .3em } h2, h3, summary { break-after: avoid } tr, figure, section { break-inside: avoid }
figure { margin: 1em 0 } svg { max-width: 100%; height: auto } ul { margin-top: 0; padding-left: 1.2em }
table { border-collapse: collapse; font-size: 13px } th, td { padding: 2px 6px; text-align: left; border-bottom: 1px solid #e4e4e4 }
th { overflow-wrap: normal } td:first-child { min-width: 8em; white-space: pre-wrap }
.number { text-align: right; font-variant-numeric: tabular-nums } td.number { white-space: nowrap }
.finding { font-size: 1.15em } .note, figcaption { color: #555; font-size: 13px }
.warning { border-left: 4px solid #e69f00; background: #fdf5e4; padding: .4em .8em }
.causes { width: 100%; font-size: inherit } .causes td { overflow-wrap: normal } .causes td:first-child { min-width: 5em; overflow-wrap: anywhere }
.bar { width: 32% } .bar div { height: .8em; background: #0072b2 }
.beside { display: flex; flex-wrap: wrap; gap: 0 1em } .beside p { flex: 1 1 16em; margin: 0 } .beside figure { margin: 0 }
main { margin-bottom: 2em } details { border-top: 1px solid #bbb; padding: .5em 0 } summary { cursor: pointer }
@media screen { .wide, details figure { overflow-x: auto } }
@media screen and (max-width: 640px) { details svg { max-width: none } }
@media screen and (max-width: 480px) { .causes { font-size: 13px } .causes th, .causes td { padding: 2px 4px } .bar { width: 15% } }
@media print {
  body { margin: 0 auto; font-size: 13px } * { print-color-adjust: exact } main { break-after: page } .wide table { font-size: 10px }
  details::details-content { content-visibility: visible } summary { list-style: none }
}
)";

Sheets provenance(const Review& review) {
  Sheet sources{std::format("Results shown, all of seed {}", review.about.seed),
                {"command", "folder in the run", "options"}};
  for (const auto& [kind, saved_in, changes, options] : sources_of(review))
    sources.rows.push_back(
        {kind, saved_in.empty() ? "not saved" : saved_in, changes.empty() ? "the defaults" : changes});
  // A gap's options may name a rare level.
  for (const Gaps& gaps : review.gaps)
    sources.rows.push_back({"gap", gaps.about.saved_in, "--feature " + gaps.feature});
  Sheet settings{"Training settings", {"option", "value"}};
  Json config = Json::parse(review.config);
  for (Json& type : config["types"]) {
    if (as_words(type).size() > 1) type = "ordered";  // A level may be one person's.
  }
  for (const auto& [key, value] : config.items()) {
    if (!value.empty() && key != "graph") settings.rows.push_back({key, as_word(value)});
  }
  Sheet hashes{"Input files", {"input", "SHA-256"}};
  for (const auto& [name, hash] : review.hashes) hashes.rows.push_back({name, hash});
  return {sources, settings, hashes};
}

std::string fold(std::string_view title, const std::string& body) {
  return body.empty() ? "" : std::format("<details><summary>{}</summary>\n{}</details>\n", title, body);
}

/// All that follows the first page.
class Appendix {
 public:
  Appendix(const Figures& figures, const Review& review) : figures_(&figures), review_(&review) {}

  [[nodiscard]] std::string html() const {
    return fold("Warnings", warnings()) + fold("Every share, and the graph", shares()) +
           fold("Effects of each variable", effects()) + fold("Gaps between groups", gaps()) +
           fold("The change since the earlier run",
                review_->diff ? sheets_as_html(view(*review_->diff)) : "") +
           fold("Reasons for single rows", rows()) +
           fold("How well the simulation and the graph fit", fit()) + fold("Beside other methods", others()) +
           fold("Settings", settings());
  }

 private:
  [[nodiscard]] std::string figure(const std::string& name, const std::string& caption) const {
    if (!figures_->contains(name)) return "";
    return std::format("<figure>{}<figcaption>{}</figcaption></figure>\n", figures_->at(name).render(),
                       escape_markup(caption));
  }

  static std::string if_over(size_t count, std::string_view which) {
    return count > Review::most_in_figure
               ? std::format(" Shown are the {} of {} variables {}.", Review::most_in_figure, count, which)
               : "";
  }

  static std::string paragraphs(std::string_view kind, const Names& lines) {
    std::string html;
    for (const auto& line : lines) html += std::format("<p class=\"{}\">{}</p>\n", kind, escape_markup(line));
    return html;
  }

  [[nodiscard]] std::string warnings() const {
    return paragraphs("warning", describe(review_->about.warnings, Reader::anyone));
  }

  [[nodiscard]] std::string shares() const {
    return figure("shares",
                  "Intrinsic Causal Contributions, with 95% intervals. The first page gives Shapley's for a "
                  "model, and the topological ones for an outcome.") +
           sheets_as_html(view_shares(review_->explanation)) +
           figure("graph",
                  "What causes what, shaded by Shapley share. A dashed edge has no known direction." +
                      if_over(review_->explanation.shares.begin()->second.variables.size(),
                              "with the largest shares, and the edges among them"));
  }

  [[nodiscard]] std::string effects() const {
    Sheets sheets = view(review_->shown_effects);
    if (review_->shown_effects.moves.size() < review_->effects.moves.size())
      sheets.back().notes.push_back(
          std::format("Levels and extremes that fewer than {} rows hold are not shown.", Review::crowd));
    return figure("effects",
                  "Direct and indirect effects, with 95% intervals. Each number makes the move, within its "
                  "usual range, that does most.") +
           figure("curves", std::format("The change in {} if a number were set to each value, with a 95% "
                                        "band. Total: its effects follow it. Direct: they stay.",
                                        review_->subject)) +
           sheets_as_html(sheets);
  }

  [[nodiscard]] std::string gaps() const {
    std::string html = figure("gaps", "Each gap and its parts, with 95% intervals.");
    for (const Gaps& one : review_->gaps) html += sheets_as_html(view(one));
    return html;
  }

  [[nodiscard]] std::string rows() const {
    const auto& summary = review_->row_summary;
    return summary ? figure("reasons",
                            std::format(
                                "Over the {} rows that were explained one by one. No single row is shown.",
                                with_commas(summary->rows)))
                   : "";
  }

  [[nodiscard]] std::string fit() const {
    return figure("columns",
                  "Test rows against rows generated by the flow: densities, or the frequencies of the "
                  "commonest levels." +
                      if_over(review_->check.diagnosis.flow.distances.columns.size(), "that fit worst")) +
           figure("components", "Lines of equal density, at the same levels for both.") +
           sheets_as_html(view(review_->shown_diagnosis));
  }

  [[nodiscard]] std::string others() const {
    if (!review_->comparison) return "";
    const Sheets comparison = view(*review_->comparison);
    return figure("attributions", join(comparison[0].notes, " ")) +
           figure("faithfulness",
                  "Mean absolute change in the output. Equal rankings draw over each other.") +
           sheets_as_html({comparison[1]});
  }

  [[nodiscard]] std::string settings() const {
    return paragraphs("note", unusual_sources(*review_)) + sheets_as_html(provenance(*review_));
  }

  const Figures* figures_;
  const Review* review_;
};

}  // namespace

std::string page_with(const Figures& figures, const Review& review) {
  return std::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
      "content=\"width=device-width\">"
      "<title>{}</title><style>{}</style></head><body>\n<main>\n{}</main>\n{}</body></html>\n",
      escape_markup(title_of(review)), style, render_brief(review), Appendix(figures, review).html());
}

std::string render_page(const Review& review) { return page_with(report_figures(review), review); }

}  // namespace icc
