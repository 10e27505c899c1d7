#pragma once

#include "icc/diagnostics/density.hpp"
#include "icc/services/check.hpp"
#include "icc/services/compare.hpp"
#include "icc/services/diff.hpp"
#include "icc/services/effects.hpp"
#include "icc/services/explain_rows.hpp"
#include "icc/services/gap.hpp"

namespace icc {

/// Results of one run, for one output and seed. Each covers all the variables.
struct Findings {
  std::optional<Explanation> explanation{};
  std::optional<Effects> effects{};
  std::optional<Check> check{};
  std::optional<Comparison> comparison{};
  /// What else was asked, of any output. These are shown if they are there, and never computed.
  std::vector<Gaps> gaps{};
  std::optional<Diff> diff{};
  std::optional<RowSummary> row_summary{};
};

/// A column's test rows beside generated ones.
struct ColumnFit {
  std::string name;
  Names labels;  ///< Of the commonest values. None for a density.
  Densities densities;
  bool holds_dates = false;
};

/// All that a report shows.
struct Review {
  /// A value or level that fewer rows hold is never shown, since it could be one person's.
  static constexpr int64_t crowd = 5;
  /// Of more variables than this, a figure shows those that matter most.
  static constexpr size_t most_in_figure = 40;

  About about;
  std::string title;    ///< If the usual one is not wanted.
  std::string subject;  ///< The output, in plain words.
  int64_t rows = 0;
  Explanation explanation;
  Effects effects;
  Check check;
  std::optional<Comparison> comparison;  ///< None for an outcome.
  std::vector<Gaps> gaps;                ///< Less those of rare groups or classes.
  std::optional<Diff> diff;
  std::optional<RowSummary> row_summary;  ///< If it is of a crowd.
  Effects shown_effects;      ///< With their moves rounded, and less those of rare levels or classes.
  Diagnosis shown_diagnosis;  ///< The check's, less those classes.
  std::vector<ColumnFit> columns;
  Densities components;
  Dag graph;                     ///< With each block and one-hot set as one node.
  std::vector<Edge> undirected;  ///< Its edges whose direction is open.
  std::string config;
  std::map<std::string, std::string> hashes;
  Path page;  ///< Once it is written.
};

/// Takes what is `known`, and computes the rest under its default options.
Review review(const Run& run, const Focus& focus = {}, const Context& context = {},
              const Findings& known = {});

}  // namespace icc
