#include <algorithm>

#include "icc/core/error.hpp"
#include "icc/services/saved.hpp"
#include "services/parameters.hpp"
#include "services/prepare.hpp"

namespace icc {

void borrow_flow(const Path& folder, Prepared& problem, FlowOptions& options, const Context& context) {
  const Run& lender = problem.lender.emplace(open_run(folder, context));
  if (lender.graph() != problem.graph || lender.flow.blocks != problem.blocks ||
      lender.tiers != problem.tiers) {
    throw InvalidOption("flow-of", "names a run with another graph, or whose model is given other blanks",
                        "give the same graph, or leave it out");
  }
  const Dataset ours = problem.data.select(problem.graph.names());
  const Dataset theirs = lender.data.select(problem.graph.names());
  if (ours.variables != theirs.variables || ours.rows() != theirs.rows() ||
      !at::allclose(ours.values, theirs.values, 0, 0, /*equal_nan=*/true)) {
    throw InvalidOption("flow-of", "names a run with other rows, types or seed",
                        "give the same table, types and seed, or leave it out");
  }
  options = Json::parse(lender.config).get<FitOptions>().flow;
  std::ranges::copy_if(lender.warnings, std::back_inserter(problem.warnings),
                       [](const Warning& warning) { return code_of(warning) == warning::Unlearnt::code; });
}

}  // namespace icc
