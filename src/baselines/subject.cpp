#include "icc/baselines/subject.hpp"

#include <algorithm>

#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"

namespace icc {

Subject::Subject(const Predictor& predictor, const Dataset& reference, const Dataset& rows, Seed seed,
                 Context context)
    : predictor_(&predictor),
      reference_(reference.slice(0, 20'000).select(predictor.inputs())),
      rows_(rows.select(predictor.inputs()).values),
      seed_(seed),
      context_(std::move(context)) {
  const SerialKernels serial;
  if (!rows_.is_cpu()) context_.threads = 1;
  const auto [representatives, kinds] = distinct_rows(rows_.cpu());
  distinct_ = take_rows(rows_, representatives.to(rows_.device()));
  kinds_ = kinds.to(rows_.device());
  outputs_ = predict(distinct_).argmax(0);
}

void Subject::keep_to_seen_values() {
  constexpr int64_t few = 20;
  for (int64_t input = 0; input < inputs(); ++input) {
    if (reference_.variables[input].is_category()) continue;
    const Tensor own =
        std::get<0>(at::_unique(at::cat({reference_.values[input], rows_[input]}), /*sorted=*/true));
    if (own.numel() <= few) seen_values_[input] = own;
  }
}

Tensor Subject::for_rows(int64_t cost, const std::function<Tensor(const Chunk&)>& method) const {
  const int64_t predictions = rows_.is_cpu() ? 1L << 11 : (1L << 24) / inputs();
  const int64_t size = std::max<int64_t>(1, predictions / cost);
  const auto values = distinct_.split(size, 1);
  const auto outputs = outputs_.split(size);
  std::vector<Tensor> results(values.size());
  parallel_for(std::ssize(values), context_, [&](int64_t i) {
    const at::NoGradGuard no_grad;
    results[i] = method({values[i], outputs[i], seed_.child(i)}).to(at::kDouble);
  });
  return take_rows(at::cat(results, 1), kinds_);
}

Tensor Subject::predict(const Tensor& values) const {
  const at::NoGradGuard no_grad;
  const Tensor legal = seen_values_.empty() ? values : values.clone();
  for (const auto& [input, own] : seen_values_)
    legal[input].copy_(
        look_up(own, at::bucketize(legal[input].contiguous(), (own.slice(0, 0, -1) + own.slice(0, 1)) / 2)));
  return once_per_distinct_row(legal, [&](const Tensor& rows) { return predictor_->predict(rows); });
}

Tensor Subject::predict_variants(const Chunk& chunk, const Tensor& variants) const {
  return own_outputs(chunk, predict(variants.flatten(1)));
}

Tensor own_outputs(const Chunk& chunk, const Tensor& all) {
  const Tensor by_row = all.unflatten(1, {chunk.outputs.numel(), -1});
  if (all.size(0) == 1) return by_row.squeeze(0);
  return by_row.gather(0, chunk.outputs.view({1, -1, 1}).expand({1, -1, by_row.size(2)})).squeeze(0);
}

}  // namespace icc
