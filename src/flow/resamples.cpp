#include "flow/resamples.hpp"

#include <algorithm>

#include "tensor/random.hpp"

namespace icc {

Resamples resample(int64_t rows, int64_t members, Seed seed, at::Device device) {
  if (members == 1) {
    const Tensor all = at::arange(rows, at::device(device).dtype(at::kLong)).unsqueeze(0);
    const int64_t training = rows * 75 / 85;
    return {all.slice(1, 0, training), all.slice(1, training)};
  }
  seed = seed.child("resample");
  const Tensor training = permutation(members * rows, seed).remainder_(rows).view({members, rows});
  const Tensor unseen = at::ones({members, rows}, at::kBool).scatter_(1, training, false);
  constexpr int64_t enough = 4096;
  const int64_t count = std::min(enough, unseen.sum(1).min().item<int64_t>());
  std::vector<Tensor> held_out;
  for (int64_t member = 0; member < members; ++member) {
    const Tensor candidates = unseen[member].nonzero().squeeze(1);
    held_out.push_back(
        candidates.index_select(0, permutation(candidates.numel(), seed.child(member)).slice(0, 0, count)));
  }
  return {training.to(device), at::stack(held_out).to(device)};
}

}  // namespace icc
