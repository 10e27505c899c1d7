#include "flow/examples.hpp"

#include "tensor/distinct.hpp"

namespace icc {

Examples::Examples(const Mechanism& mechanism, std::vector<Tensor> table)
    : mechanism_(&mechanism), table_(std::move(table)) {
  constexpr int64_t most_kept = 1 << 22;
  const int64_t rows = table_.front().size(1);
  const int64_t copies = mechanism.summary({}).tables > 0 ? mechanism.members() : 1;
  if (rows * copies * mechanism.conditioner().shortcut.size(2) > most_kept) return;
  const Features all = mechanism.features(at::stack(table_).expand({-1, copies, -1}));
  if (!all.coded.empty()) return;
  kept_ = all.plain.mT().flatten(0, 1).contiguous();
  starts_ = at::arange(copies, kept_.options().dtype(at::kLong)).mul_(rows).unsqueeze(1);
}

Features Examples::features(const Tensor& rows) const {
  if (kept_.defined())
    return {kept_.index_select(0, (rows + starts_).flatten()).unflatten(0, rows.sizes()).mT()};
  std::vector<Tensor> parents;
  for (const Tensor& column : table_) parents.push_back(look_up(column[0], rows));
  return mechanism_->features(at::stack(parents));
}

Tensor Examples::codes(const Tensor& rows) const { return look_up(table_.back()[0], rows).to(at::kLong); }

}  // namespace icc
