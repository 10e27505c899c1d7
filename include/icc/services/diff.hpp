#pragma once

#include "icc/attribution/aggregate.hpp"
#include "icc/change/attribute_change.hpp"
#include "icc/services/analysis.hpp"

namespace icc {

struct DiffOptions {
  Aggregate aggregate = Aggregate::shapley;  ///< Of the shares.
  int64_t draws = ChangeDraws().draws;
  Focus focus{};
};

/// The estimate is of the new share less the old.
struct ShareChange : NamedEstimate {
  double before = 0;
  double after = 0;
};

struct Diff {
  About about;  ///< The new run's.
  DiffOptions options;
  std::string old_run;
  std::string subject;  ///< The output, in plain words.
  bool same_table = false;
  double old_mean = 0;
  double new_mean = 0;
  Estimate change{};  ///< Between those two. The model's part and the mechanisms' add up to it.
  Estimate model{};
  std::vector<NamedEstimate> mechanisms{};
  std::vector<ShareChange> shares{};
};

/// What changed between two runs on the same variables and graph, which are on one device.
Diff diff(const Run& before, const Run& after, const DiffOptions& options = {}, const Context& context = {});

}  // namespace icc
