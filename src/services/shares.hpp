#pragma once

#include "icc/services/explain.hpp"
#include "services/session.hpp"

namespace icc {

struct Shares {
  IccResult
      shares;  ///< Over all the run's graphs, with each block and one-hot set in the place of its members.
  std::vector<Direction> directions;
};

/// It adds any warning to the session's.
Shares shares_under(Aggregate aggregate, Session& session, const ExplainOptions& options);

}  // namespace icc
