#pragma once

#include "icc/run/run.hpp"
#include "icc/services/fit.hpp"
#include "services/candidates.hpp"

namespace icc {

/// A problem's table, graph and perhaps model, checked against each other and ready for slow work.
struct Prepared {
  Dag graph;
  std::vector<Candidate> others;  ///< The other graphs that are possible.
  std::vector<Names> tiers;
  Groups blocks;
  Dataset data;  ///< Laid out as in `Run`.
  Names inputs;  ///< The columns that the model reads, then missing(x) for each x of `given_blanks`.
  Names given_blanks;
  Outcome outcome;
  std::shared_ptr<const Predictor> model;  ///< Null if an MLP is to be trained.
  std::optional<Run> lender;               ///< The run whose flows are to be taken, if none is to be trained.
  std::optional<Dataset> validation;
  std::optional<Dataset> shifted;
  Warnings warnings;
  std::map<std::string, std::string> hashes;  ///< Of the tables that are files.
};

/// `seed` shuffles the rows. Throws InputError for anything wrong with the input.
Prepared prepare(const Problem& problem, Seed seed = {}, const Context& context = {});

/// What in a valid table could mislead: codes for blanks, outliers, and a target that does not suit an MLP.
Warnings doubts_about(const Prepared& problem, const Variables& declared);

/// Makes the run in `folder` the problem's lender, and takes its flow's `options`. Throws InputError unless
/// it has the same rows and graph.
void borrow_flow(const Path& folder, Prepared& problem, FlowOptions& options, const Context& context);

/// None if the options ask for none. Throws InputError if they do not suit the problem.
std::optional<Guidance> resolve_guidance(const GuidanceOptions& options, const Prepared& problem);

/// Throws InvalidOption for one that is out of bounds, or that would go unheeded.
void validate(const Problem& problem, const FitOptions& options);

}  // namespace icc
