#include "change/hybrid.hpp"

#include <algorithm>

#include "icc/model/blanks.hpp"
#include "tensor/distinct.hpp"

namespace icc {

Eras::Eras(const Era& before, const Era& after) : both{&before, &after} {
  Names names;
  std::vector<Edge> edges;
  for (const Era* era : both) {
    const Dag& own = era->models.front()->graph();
    std::ranges::copy(own.names(), std::back_inserter(names));
    std::ranges::copy(own.edges(), std::back_inserter(edges));
  }
  while (position_in_any_case(names, model_name)) model_name += '\'';
  names.push_back(model_name);
  graph = {names, edges};
  Nodes read = graph.indices(before.predictor->inputs());
  std::ranges::copy(graph.indices(after.predictor->inputs()), std::back_inserter(read));
  for (const int64_t node : graph.with_ancestors(read)) {
    scales.try_emplace(node, select_with_indicators(before.rows, {graph.name(node)}),
                       select_with_indicators(after.rows, {graph.name(node)}));
  }
}

Hybrid::Hybrid(const Eras& eras, int64_t member, std::set<int64_t> trending)
    : eras_(&eras), member_(member), trending_(std::move(trending)) {}

std::optional<int64_t> Hybrid::own_node(int era, int64_t node) const {
  return position_of(model(era).graph().names(), graph().name(node));
}

int64_t Hybrid::noise_width(int64_t node) const {
  const auto is_wide = [&](int era) {
    const auto own = own_node(era, node);
    return own && model(era).noise_width(*own) > 1;
  };
  return 1 + (is_wide(0) || is_wide(1) ? eras_->scales.at(node).levels() : 1);
}

Tensor Hybrid::as_own(int era, const Names& names, const Nodes& given, const Tensor& values) const {
  std::vector<Tensor> columns;
  for (const int64_t node : graph().indices(names))
    columns.push_back(
        eras_->scales.at(node).to_own(era, values[std::ranges::find(given, node) - given.begin()]));
  return columns.empty() ? values.narrow(0, 0, 0) : at::stack(columns);
}

Tensor Hybrid::value_in(int era, int64_t node, const Tensor& columns) const {
  const CommonScale& scale = eras_->scales.at(node);
  const auto own = own_node(era, node);
  if (!own) {
    // An era has no missing(x) if x had no blanks, or if nothing was told of them. Then the other's will do.
    const bool had_blanks = !scale.is_strange(era, columns.new_ones({1}), false).item<bool>();
    return had_blanks ? value_in(1 - era, node, columns) : at::zeros_like(columns[0]);
  }
  const StructuralModel& own_model = model(era);
  const Nodes& given = graph().parents(node);
  const Tensor parents =
      as_own(era, own_model.graph().names(own_model.graph().parents(*own)), given, columns);
  const Tensor shared = columns.slice(0, std::ssize(given), -1);
  const Tensor noise =
      own_model.noise_width(*own) > 1 ? shared.index_select(0, scale.places(era)) : shared.slice(0, 0, 1);
  return scale.to_common(era, own_model.intervened_value(*own, parents, noise, {}));
}

Tensor Hybrid::ask(const Nodes& given, bool with_ranges, const Tensor& columns, const Answer& answer) const {
  const auto is_strange = [&](int era) {
    Tensor any = at::zeros_like(columns[0], at::kBool);
    for (int64_t i = 0; const int64_t node : given)
      any.logical_or_(eras_->scales.at(node).is_strange(era, columns[i++], with_ranges));
    return any;
  };
  const Tensor to_old = is_strange(0);
  const Tensor is_new = at::where(to_old == is_strange(1), columns[-1] > 0.5, to_old);
  Tensor answers = at::empty_like(columns[0]);
  for (const int era : {0, 1}) {
    const Tensor rows = (is_new == era).nonzero().squeeze(1);
    if (rows.numel() > 0) answers.index_copy_(0, rows, answer(era, take_rows(columns, rows)));
  }
  return answers;
}

Tensor Hybrid::noise_to_value(int64_t node, const Tensor& parents, const Tensor& noise) const {
  if (graph().name(node) == eras_->model_name) return noise[-1].clone();
  return ask(graph().parents(node), !trending_.contains(node), at::cat({parents, noise}),
             [&](int era, const Tensor& columns) { return value_in(era, node, columns); });
}

Names Hybrid::inputs() const {
  Names names = eras_->both[0]->predictor->inputs();
  for (const auto& name : eras_->both[1]->predictor->inputs()) {
    if (!position_of(names, name)) names.push_back(name);
  }
  names.push_back(eras_->model_name);
  return names;
}

Tensor Hybrid::predict(const Tensor& values) const {
  Nodes given = graph().indices(inputs());
  given.pop_back();
  const auto answer = [&](int era, const Tensor& columns) {
    const Predictor& predictor = *eras_->both.at(era)->predictor;
    return predictor.predict(as_own(era, predictor.inputs(), given, columns))[0];
  };
  return ask(given, /*with_ranges=*/false, values, answer).unsqueeze(0);
}

}  // namespace icc
