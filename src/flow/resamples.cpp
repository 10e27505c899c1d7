#include "flow/resamples.hpp"

#include <algorithm>

#include "tensor/random.hpp"

namespace icc {
namespace {

constexpr int64_t enough = 4096;  // Held-out rows.

}  // namespace

Tensor balanced_bootstrap(int64_t rows, int64_t members, Seed seed) {
  return permutation(members * rows, seed.child("resample")).remainder_(rows).view({members, rows});
}

Resamples resample(int64_t rows, int64_t members, Seed seed, at::Device device) {
  if (members == 1) {
    const Tensor all = at::arange(rows, at::device(device).dtype(at::kLong)).unsqueeze(0);
    const int64_t training = rows * 75 / 85;
    return {all.slice(1, 0, training), all.slice(1, training)};
  }
  const Tensor training = balanced_bootstrap(rows, members, seed);
  seed = seed.child("resample");
  const Tensor unseen = at::ones({members, rows}, at::kBool).scatter_(1, training, false);
  const int64_t count = std::min(enough, unseen.sum(1).min().item<int64_t>());
  std::vector<Tensor> held_out;
  for (int64_t member = 0; member < members; ++member) {
    const Tensor candidates = unseen[member].nonzero().squeeze(1);
    held_out.push_back(
        candidates.index_select(0, permutation(candidates.numel(), seed.child(member)).slice(0, 0, count)));
  }
  return {training.to(device), at::stack(held_out).to(device)};
}

Resamples restricted(const Resamples& rows, const Tensor& subset, int64_t all_rows) {
  const int64_t size = subset.numel();
  const Tensor all = at::arange(size, subset.options());
  const Tensor places = subset.new_full({all_rows}, -1).index_copy_(0, subset, all);
  // The members' lists differ in length, so each goes round until it has the mean.
  const auto stretched = [&](const Tensor& list, int64_t length) {
    return list.numel() == 0 ? all.slice(0, 0, length)
                             : list.take(all.slice(0, 0, length).remainder(list.numel()));
  };
  std::vector<Tensor> training;
  std::vector<Tensor> held_out;
  for (const Tensor& drawn : rows.training.unbind()) {
    const Tensor own = places.take(drawn).masked_select(places.take(drawn) >= 0);
    training.push_back(stretched(own, size));
    const Tensor unseen = at::ones_like(all).index_fill_(0, own, 0).nonzero().squeeze(1);
    held_out.push_back(stretched(unseen, std::min(enough, 1 + (size * 37 / 100))));
  }
  return {at::stack(training), at::stack(held_out)};
}

}  // namespace icc
