#pragma once

#include "icc/core/context.hpp"
#include "icc/graph/dag.hpp"
#include "icc/model/dataset.hpp"

namespace icc {

/// Standardised floats [functions, rows]: polynomials of the column's ranks, or indicators of its commonest
/// levels.
Tensor test_functions(const Variable& variable, const Tensor& column);

/// The generalised covariance measure, as `check_graph` describes it, among the variables of one table on the
/// CPU.
class IndependenceTest {
 public:
  struct Finding {
    int64_t other = 0;
    double p = 0;  ///< Corrected for the pair's functions, but not for other pairs.
    double z = 0;
    double strength = 0;
  };

  IndependenceTest(Dataset data, const Context& context);

  /// Those of `others` that the variable depends on, given the `given` ones, with a p below `level`.
  [[nodiscard]] std::vector<Finding> dependences(int64_t variable, const Nodes& given, const Nodes& others,
                                                 double level) const;
  /// Those in a season, a threshold or a table that the smooth functions of that test cannot see.
  [[nodiscard]] Nodes rough_causes(int64_t variable, const Nodes& given, const Nodes& others) const;

 private:
  [[nodiscard]] Tensor basis_of(int64_t variable, const Nodes& given) const;

  Dataset data_;
  std::vector<Tensor> functions_;  // For each variable, [functions, rows].
};

}  // namespace icc
