#pragma once

#include "icc/services/analysis.hpp"
#include "icc/services/explain.hpp"
#include "icc/services/rating.hpp"
#include "tensor/parallel.hpp"

namespace icc {

/// One analysis at work on one output of a run.
struct Session {
  Session(const Run& fitted, const Focus& focus, const Context& given);

  [[nodiscard]] Seed seed(std::string_view purpose) const { return Seed(about.seed).child(purpose); }

  /// For the baselines, on up to so many test rows.
  [[nodiscard]] Subject subject(int64_t rows, std::string_view purpose) const;

  SerialKernels serial;
  const Run* run;
  Context context;
  Ensemble flows;
  ExplainedOutput output;
  About about;
};

std::vector<Aggregate> chosen(std::optional<Aggregate> aggregate);

/// With each member under the graph's name for it. Throws InputError for one that is not a variable.
Groups resolve_groups(Groups groups, const Dag& graph);

/// The name of the one-hot set that has this column, or empty.
std::string one_hot_set_of(const Run& run, const std::string& column);
/// Throws InputError for such a column, which cannot move alone.
void refuse_one_hot(const Run& run, const std::string& column);

/// Warns if a number lies outside its column's range, where the models have seen nothing.
void warn_if_outside(const Dataset& data, const std::string& name, double value, Warnings& warnings);

/// Measures PGI and PGU in about `budget` predictions, and adds any warning to the session's. If the model
/// refuses the noise, they are NaN.
Ratings rate(Session& session, const Subject& subject, const std::vector<Ranking>& rankings,
             const RatingOptions& options, int64_t budget);

}  // namespace icc
