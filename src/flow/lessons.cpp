#include "flow/lessons.hpp"

#include "icc/model/blanks.hpp"
#include "tensor/distinct.hpp"

namespace icc {

Nodes family_of(const Dag& graph, int64_t node) {
  Nodes family = graph.parents(node);
  family.push_back(node);
  return family;
}

Lesson Lesson::of(const Dag& graph, int64_t node, const Support& own, const Tensor& values, Resamples rows) {
  std::vector<Tensor> columns;
  for (const int64_t parent : graph.parents(node)) columns.push_back(values.narrow(0, parent, 1));
  columns.push_back(own.codes(values.narrow(0, node, 1)).to(at::kDouble));
  return {columns, std::move(rows)};
}

Lesson Lesson::of_seen(const Dag& graph, int64_t node, const Support& own, const Dataset& nodes,
                       const Resamples& rows) {
  const Nodes family = family_of(graph, node);
  if (std::ranges::none_of(family, [&](int64_t member) { return has_blanks(nodes.values[member]); }))
    return of(graph, node, own, nodes.values, rows);

  // A parent may be blank if its indicator is a parent too, or that would never be 1.
  const Names names = graph.names(family);
  const Names excused = with_indicator_among(graph.names(graph.parents(node)));
  const Dataset columns = nodes.select(names);
  Tensor lacks = columns.values[-1].isnan() * std::ssize(family);
  for (const auto& parent : graph.names(graph.parents(node))) {
    if (!position_of(excused, parent)) lacks += columns.column(parent).isnan();
  }
  const auto count = [](const Tensor& mask) { return mask.sum().item<int64_t>(); };
  const int64_t least = std::min(50 * std::ssize(family), count(lacks < std::ssize(family)));
  const Tensor subset = lacks.argsort(/*stable=*/true).slice(0, 0, std::max(least, count(lacks == 0)));
  const Tensor medians = std::get<0>(columns.values.nanmedian(1, /*keepdim=*/true));
  const Tensor chosen = take_rows(columns.values, subset);
  std::vector<Tensor> table = at::where(chosen.isnan(), medians, chosen).split(1);
  table.back() = own.codes(table.back()).to(at::kDouble);
  return {table, restricted(rows, subset, nodes.rows())};
}

Mechanism Lesson::count_values(const Support& own) const {
  const Tensor codes = table.back().to(at::kLong);
  std::vector<Tensor> counts;
  for (const Tensor& drawn : rows.training.unbind())
    counts.push_back(codes.take(drawn).bincount({}, own.size()));
  return {own, at::stack(counts)};
}

}  // namespace icc
