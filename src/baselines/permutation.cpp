#include "icc/baselines/methods.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {

Tensor permutation_importance(const Subject& subject, const RowLoss& loss, int64_t repeats) {
  const Tensor& rows = subject.rows();
  const at::NoGradGuard no_grad;
  const Tensor usual = loss(rows);
  const Tensor rises = at::zeros(rows.sizes(), rows.options());
  parallel_for(subject.inputs(), subject.context(), [&](int64_t input) {
    const at::NoGradGuard also_here;
    const Tensor shuffled = rows.clone();
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
      const Tensor order = permutation(rows.size(1), subject.seed().child("permutation").child(repeat));
      shuffled[input].copy_(rows[input].index_select(0, order.to(rows.device())));
      rises[input].add_(loss(shuffled) - usual);
    }
  });
  return rises / repeats;
}

}  // namespace icc
