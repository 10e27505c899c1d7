#include "services/census.hpp"

#include "flow/resamples.hpp"
#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "icc/predictor/score.hpp"

namespace icc {

Dataset scorable_rows(const Run& run, const Names& inputs) {
  return run.filled.defined() && !untold_blanks(run.data, inputs).empty() ? run.whole() : run.data;
}

Tensor score_rows(const Predictor& predictor, const Dataset& rows, const Context& context) {
  Tensor all = predict_rows(predictor, patched(rows.select(predictor.inputs())), context);
  if (!all.isfinite().all().item<bool>())
    throw InputError("the predictor gave an infinite or undefined output on the table's rows");
  return all;
}

Census census_for(const CausalFlow& flow, const Run& run, const Tensor& predictions) {
  const Split split = run.whole_split();
  const Seed seed = Seed(run.seed).child("flow");
  const Tensor learning = balanced_bootstrap(split.learning.rows(), flow.size(), seed);
  const Tensor test =
      balanced_bootstrap(split.test.rows(), flow.size(), seed.child("test")) + split.learning.rows();
  return {run.whole().select(flow.graph.names()).values, predictions,
          at::cat({learning, test}, 1).to(run.device())};
}

}  // namespace icc
