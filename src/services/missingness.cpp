#include "services/missingness.hpp"

#include <algorithm>
#include <format>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "icc/predictor/encoder.hpp"
#include "table/text_column.hpp"

namespace icc {
namespace {

constexpr int64_t most_tested_rows = 20'000;

/// Straight-line regressions among some columns, with each blank at its column's mean.
class Regression {
 public:
  explicit Regression(const Dataset& data)
      : names_(names_of(data.variables)), rows_(static_cast<double>(data.rows())) {
    const Encoder encoder = Encoder::fit(data, Scaling::standard);
    owners_ = encoder.owners();
    const Tensor features = encoder.encode(patched(data).values)
                                .to(at::kDouble)
                                .masked_fill_(data.values.isnan().index_select(0, owners_), NAN);
    const Tensor centred = (features - features.nanmean(1, /*keepdim=*/true)).nan_to_num_();
    products_ = centred.mm(centred.t());
  }

  /// `given`, then whichever of `candidates` adds most to them about the indicator `outcome`, while one adds
  /// enough.
  [[nodiscard]] Names select(const std::string& outcome, Names given, const Names& candidates) const {
    const auto own = features_of({outcome}).item<int64_t>();
    const Tensor open = features_of(candidates);
    while (open.numel() > 0) {
      const Tensor left = residual_products(given);
      const Tensor gains = (left[own].square() / (left.diagonal() + 1)).take(open);
      if (!is_telling(gains.max(), left[own][own], 3 * products_[own][own]).item<bool>()) break;
      const std::string& best = names_[owners_[open[gains.argmax()]].item<int64_t>()];
      if (position_of(given, best)) break;
      given.push_back(best);
    }
    return given;
  }

  /// Whether the `indicator` adds enough about some feature of `outcome` to what is `given`.
  [[nodiscard]] bool tells(const std::string& indicator, const std::string& outcome,
                           const Names& given) const {
    const auto own = features_of({indicator}).item<int64_t>();
    const Tensor left = residual_products(given);
    const Tensor gains = left[own].square() / (left[own][own] + 1e-6);
    return is_telling(gains, left.diagonal(), products_.diagonal())
        .take(features_of({outcome}))
        .any()
        .item<bool>();
  }

 private:
  [[nodiscard]] Tensor features_of(const Names& names) const {
    std::vector<int64_t> positions;
    for (const auto& name : names) positions.push_back(position_of(names_, name).value());
    return at::isin(owners_, index_tensor(positions)).nonzero().squeeze(1);
  }

  [[nodiscard]] Tensor residual_products(const Names& given) const {
    const Tensor features = features_of(given);
    const Tensor theirs = products_.index_select(0, features);
    const Tensor ridge = 1e-3 * at::eye(features.numel(), theirs.options());
    return products_ - theirs.t().mm(at::linalg_solve(theirs.index_select(1, features) + ridge, theirs));
  }

  /// A fall in the sum of squares that is `left`: beyond chance, at one in 10,000, and over a thousandth of
  /// `whole`.
  [[nodiscard]] Tensor is_telling(const Tensor& gain, const Tensor& left, const Tensor& whole) const {
    return (gain * rows_ > 15 * left).logical_and_(gain * 1000 > whole);
  }

  Names names_;
  double rows_;
  Tensor owners_;
  Tensor products_;  // [features, features]
};

}  // namespace

void require_values(const Dataset& data, const std::string& target, const std::string& source) {
  const int64_t rows = data.rows();
  for (const auto& name : blank_variables(data)) {
    const int64_t values = seen(data.column(name)).numel();
    const int64_t least =
        name == target ? limits::fewest_rows : std::clamp<int64_t>(rows / 50, limits::fewest_rows, 200);
    if (values >= std::min(least, rows * 2 / 3)) continue;
    throw InputError(
        std::format(
            "{}: column '{}' is blank on {} of its {} rows, which leaves too few values to learn from",
            source, name, with_commas(rows - values), with_commas(rows)),
        name == target ? "choose another target" : std::string(leave_it_out));
  }
}

void require_learnable(const Dag& graph, const Dataset& data) {
  for (const Variable& variable : data.variables) {
    if (!variable.is_indicator()) continue;
    const std::string& column = variable.blanks_of;
    if (data.variable(column).kind == Kind::unordered && !has_blanks(data.column(column))) {
      throw InputError(std::format("the graph has '{}', but a blank in '{}' is just one of its levels",
                                   variable.name, column),
                       std::format("give its edges to '{}'", column));
    }
    if (std::ranges::binary_search(graph.parents(graph.index(variable.name)), graph.index(column))) {
      throw InputError(
          std::format(
              "the graph says that '{}' causes its own blanks, and then no table can show its true values",
              column),
          std::format("give '{}' the causes or the effects of '{}' as its causes", variable.name, column));
    }
  }
}

Names telling_blanks(const Dataset& data, const Names& inputs, const std::string& target) {
  if (!has_blanks(data.values)) return {};
  const Dataset rows = where_seen(data, target).slice(0, most_tested_rows).to(at::kCPU);
  Names telling = untold_blanks(rows, inputs);
  if (telling.empty()) return telling;
  Names all = inputs;
  all.push_back(target);
  std::ranges::transform(telling, std::back_inserter(all), missing_name);
  const Regression regression(select_with_indicators(rows, all));
  std::erase_if(telling, [&](const std::string& column) {
    Names others = inputs;
    std::erase(others, column);
    return !regression.tells(missing_name(column), target, others);
  });
  return telling;
}

Dag with_missingness(const Dag& graph, const Names& columns, const Dataset& data, const std::string& target) {
  const auto target_node = position_of(graph.names(), target);
  const bool target_is_leaf = target_node && graph.children(*target_node).empty();
  Names added;
  for (const auto& name : graph.names()) {
    if (!position_of(columns, name)) continue;
    if (!position_of(graph.names(), missing_name(name))) {
      added.push_back(name);
    } else if (!data.variable(missing_name(name)).is_indicator()) {
      throw InputError(std::format("the column '{}' has the name that icc gives to the blanks of '{}'",
                                   missing_name(name), name),
                       "rename it");
    }
  }
  if (added.empty()) return graph;
  Names all = graph.names();
  std::ranges::transform(added, std::back_inserter(all), missing_name);
  const Regression regression(select_with_indicators(data.slice(0, most_tested_rows), all).to(at::kCPU));

  Names names = graph.names();
  std::vector<Edge> edges = graph.edges();
  Names earlier = with_indicator_among(names);
  std::ranges::transform(earlier, earlier.begin(), missing_name);
  for (const auto& column : added) {
    const std::string name = names.emplace_back(missing_name(column));
    const int64_t node = graph.index(column);
    Names candidates = graph.names(graph.with_descendants({node}));
    std::erase_if(candidates, [&](const auto& effect) {
      return effect == column || (target_is_leaf && effect == target);
    });
    candidates.insert(candidates.end(), earlier.begin(), earlier.end());
    for (const auto& cause : regression.select(name, graph.names(graph.parents(node)), candidates))
      edges.push_back({cause, name});
    if (target_is_leaf) edges.push_back({name, target});
    earlier.push_back(name);
  }
  return {names, edges};
}

}  // namespace icc
