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

  /// None if there is just one output.
  [[nodiscard]] std::optional<std::string> class_of(int64_t index) const {
    const Names classes = output.classes();
    return classes.size() > 1 ? std::optional(classes[index]) : std::nullopt;
  }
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
/// The graph's name for a variable. Throws InputError for such a column, which cannot move alone, and for an
/// outcome.
std::string movable(const Run& run, const std::string& name);
/// From values as the table spells them. It warns of any that is out of range, or whose effects are not
/// identified.
Interventions interventions(const Run& run, const std::map<std::string, std::string>& held,
                            Warnings& warnings);

/// Warns if a number lies outside its column's range, where the models have seen nothing.
void warn_if_outside(const Dataset& data, const std::string& name, double value, Warnings& warnings);

/// Measures PGI and PGU in about `budget` predictions, and adds any warning to the session's. If the model
/// refuses the noise, they are NaN.
Ratings rate(Session& session, const Subject& subject, const std::vector<Ranking>& rankings,
             const RatingOptions& options, int64_t budget);

}  // namespace icc
