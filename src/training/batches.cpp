#include "icc/training/batches.hpp"

#include "icc/tensor/distinct.hpp"

namespace icc {

Batches::Batches(Tensor values, Tensor rows, int64_t batch_size)
    : values_(std::move(values)),
      rows_(std::move(rows)),
      count_(rows_.size(1)),
      size_(std::min(batch_size, count_)) {
  const int64_t members = rows_.size(0);
  const auto options = values_.options().dtype(at::kFloat);
  const auto [representatives, kinds] = distinct_rows(values_.cpu());
  if (representatives.numel() > batch_size) {
    weights_ = at::full({members, size_}, 1.0 / static_cast<double>(size_), options);
    return;
  }
  size_ = representatives.numel();
  const Tensor counts =
      at::zeros({members, size_}, at::kDouble)
          .scatter_add_(1, kinds.take(rows_.cpu()), at::ones({1}, at::kDouble).expand_as(rows_));
  weights_ = (counts / rows_.size(1)).to(options);
  rows_ = representatives.to(values_.device()).expand({members, -1});
}

Batch Batches::operator[](int64_t step) const {
  const int64_t count = rows_.size(1);
  const int64_t begin = (step * size_) % count;
  Tensor rows = rows_.slice(1, begin, begin + size_);
  if (begin + size_ > count) rows = at::cat({rows, rows_.slice(1, 0, begin + size_ - count)}, 1);
  return {take_rows(values_, rows.flatten()).unflatten(1, rows.sizes()), weights_};
}

double Batches::mean(const std::function<Tensor(const Batch&)>& measure) const {
  std::vector<Tensor> measures;
  for (int64_t step = 0; step < per_pass(); ++step) measures.push_back(measure((*this)[step]));
  return at::stack(measures).to(at::kDouble).mean().item<double>();
}

}  // namespace icc
