#pragma once

#include <iosfwd>
#include <variant>

#include "icc/report/text_style.hpp"
#include "icc/services/explain_rows.hpp"
#include "icc/services/review.hpp"
#include "icc/services/sample.hpp"
#include "icc/services/trials.hpp"

namespace icc {

using Result = std::variant<Fit, Explanation, ExplainedRows, Effects, Gaps, Diff, Check, Comparison, Review,
                            TrialResults>;

/// Tables for people, without the warnings.
std::string render_text(const Result& result, TextStyle style = {});
std::string render_json(const Result& result);
void write_json(std::ostream& out, const Result& result);
/// Its JSON, CSVs and figures under their usual names; for a review, the page.
Files render_files(const Result& result);
/// The same, to be written one at a time, while the result lasts.
Contents contents_of(const Result& result);

/// Its main figure as SVG, for the table's owner: unlike the page, it may show a rare value.
std::string render_chart(const Result& result);
/// One HTML file with no script, no link out and no one person's value.
std::string render_page(const Review& review);

/// As Graphviz draws it and icc reads it.
std::string render_dot(const GraphFile& graph);

enum class SampleFormat : uint8_t { csv, json };
/// It stops early if the stream fails.
void write_sample(std::ostream& out, const Sample& sample, SampleFormat format, const Context& context = {});

}  // namespace icc
