#include "training/batches.hpp"

#include <utility>

#include "tensor/distinct.hpp"

namespace icc {

Batches::Batches(std::vector<Tensor> blocks, Tensor rows, int64_t batch_size)
    : blocks_(std::move(blocks)),
      rows_(std::move(rows)),
      count_(rows_.size(1)),
      size_(std::min(batch_size, count_)) {
  const int64_t members = rows_.size(0);
  const auto floats = rows_.options().dtype(at::kFloat);
  weights_ = at::full({members, size_}, 1.0 / static_cast<double>(size_), floats);

  // The first few rows usually settle it, and spare a pass over a long table.
  if (distinct_rows(take(rows_[0].slice(0, 0, 2 * batch_size)).cpu()).representatives.numel() > batch_size)
    return;
  const auto [representatives, kinds] = distinct_rows(at::cat(blocks_).cpu());
  if (representatives.numel() > batch_size) return;

  size_ = representatives.numel();
  std::vector<Tensor> counts;
  for (const Tensor& own : rows_.unbind()) counts.push_back(kinds.take(own.cpu()).bincount({}, size_));
  weights_ = (at::stack(counts).to(at::kDouble) / count_).to(floats);
  rows_ = representatives.to(rows_.device()).expand({members, -1});
}

Batch Batches::operator[](int64_t step) const {
  const int64_t count = rows_.size(1);
  const int64_t begin = (step * size_) % count;
  Tensor rows = rows_.slice(1, begin, begin + size_);
  if (begin + size_ > count) rows = at::cat({rows, rows_.slice(1, 0, begin + size_ - count)}, 1);
  return {rows, weights_};
}

double Batches::mean(const std::function<Tensor(const Batch&)>& measure) const {
  std::vector<Tensor> measures;
  for (int64_t step = 0; step < per_pass(); ++step) measures.push_back(measure((*this)[step]));
  return at::stack(measures).to(at::kDouble).mean().item<double>();
}

Tensor Batches::take(const Tensor& rows) const {
  std::vector<Tensor> parts;
  for (const Tensor& block : blocks_) parts.push_back(take_rows(block, rows));
  return at::cat(parts);
}

}  // namespace icc
