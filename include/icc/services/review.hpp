#pragma once

#include "icc/diagnostics/density.hpp"
#include "icc/services/check.hpp"
#include "icc/services/compare.hpp"
#include "icc/services/effects.hpp"

namespace icc {

/// Results of one run, for one output and seed. Each covers all the variables.
struct Findings {
  std::optional<Explanation> explanation{};
  std::optional<Effects> effects{};
  std::optional<Check> check{};
  std::optional<Comparison> comparison{};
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
  Explanation explanation;
  Effects effects;
  Check check;
  Comparison comparison;

  std::vector<Move> shown_moves;  ///< The effects' moves, rounded, and less those of rare levels or classes.
  Diagnosis shown_diagnosis;      ///< The check's, less those classes.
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
