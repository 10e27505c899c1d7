#include "icc/diagnostics/graph_check.hpp"

#include <algorithm>
#include <cmath>

#include "icc/tensor/dense.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

/// Each row of the matrix to mean 0 and variance 1; a constant one to 0.
Tensor standardised(const Tensor& functions) {
  const Tensor centred = functions - functions.mean(1, /*keepdim=*/true);
  return centred / (centred.square().mean(1, /*keepdim=*/true) + 1e-12).sqrt();
}

/// [functions, rows], floats.
Tensor test_functions(const Variable& variable, const Tensor& column) {
  const auto [distinct, codes, counts] =
      at::_unique2(column, /*sorted=*/true, /*return_inverse=*/true, /*return_counts=*/true);
  if (variable.lacks_order()) {
    constexpr int64_t most_levels = 32;
    const Tensor commonest = counts.argsort(/*stable=*/true, 0, /*descending=*/true).slice(0, 0, most_levels);
    return standardised((codes == commonest.unsqueeze(1)).to(at::kDouble)).to(at::kFloat);
  }
  const Tensor midranks =
      (counts.cumsum(0).to(at::kDouble) - (counts.to(at::kDouble) / 2)).take(codes) / column.numel();
  const Tensor degrees =
      at::arange(1, std::clamp<int64_t>(distinct.numel(), 2, 5), column.options()).unsqueeze(1);
  return standardised(at::special_legendre_polynomial_p((2 * midranks) - 1, degrees)).to(at::kFloat);
}

/// Orthonormal rows that span a constant, the parents' own functions, and random ridges across them.
Tensor parent_basis(const std::vector<Tensor>& parents, const Tensor& parent_values, Seed seed) {
  const int64_t rows = parent_values.size(1);
  std::vector<Tensor> parts{at::ones({1, rows}, parent_values.options())};
  if (!parents.empty()) {
    std::vector<Tensor> leading;
    for (const auto& functions : parents) {
      parts.push_back(functions.to(at::kDouble));
      leading.push_back(functions.size(0) > 4 ? parts.back() / std::sqrt(functions.size(0))
                                              : parts.back().slice(0, 0, 1));
    }
    parts.push_back(standardised(parent_values));
    const Tensor inputs = at::cat(leading);
    const int64_t ridges = std::min({rows / 12, 32 * std::ssize(parents), 96L});
    const Tensor weights =
        normals({ridges, inputs.size(0)}, seed.child("weights")) * (1.5 / std::sqrt(parents.size()));
    parts.push_back(
        at::addmm(normals({ridges, 1}, seed.child("biases")) * 1.5, weights, inputs).mul_(2).sigmoid_());
  }
  const Tensor basis = at::cat(parts);
  const auto [eigenvalues, eigenvectors] = at::linalg_eigh(basis.mm(basis.t()));
  const Tensor kept = (eigenvalues > eigenvalues.max() * 1e-10).nonzero().squeeze(1);
  return (eigenvectors / eigenvalues.abs().sqrt()).index_select(1, kept).t().mm(basis).to(at::kFloat);
}

/// Between each of their functions and each of mine, as [theirs, mine].
struct Dependence {
  Tensor z;
  Tensor strength;
};

/// [first, second]: the sums over rows of their products.
Tensor inner_products(const Tensor& first, const Tensor& second) {
  return dense(first.unsqueeze(0), second.t().unsqueeze(0))[0];
}

/// What the orthonormal `basis` leaves of `functions`.
Tensor residuals(const Tensor& functions, const Tensor& basis) {
  return dense(inner_products(functions, basis).neg_().unsqueeze(0), basis.unsqueeze(0), functions)[0];
}

/// Both sides are residuals, with `freedom` degrees of freedom.
Dependence measure_dependence(const Tensor& theirs, const Tensor& mine, int64_t freedom) {
  const int64_t rows = mine.size(1);
  const Tensor their_squares = theirs * theirs;
  const Tensor my_squares = mine * mine;
  const Tensor covariance = (inner_products(theirs, mine) / rows).abs_();
  const Tensor variances = their_squares.mean(1).outer(my_squares.mean(1));
  // Two rare events that never meet have a tiny observed variance, so take the larger of that and what
  // independence implies. The slack allows for what no finite basis can regress away.
  const Tensor spread = (inner_products(their_squares, my_squares) / rows).maximum(variances) / freedom;
  constexpr double slack = 0.002;
  return {covariance / (spread + (slack * slack)).sqrt(), covariance / (variances + 1e-20).sqrt()};
}

/// Every variable's test functions, one after another.
class Functions {
 public:
  Functions(const Dataset& data, const Context& context) {
    std::vector<Tensor> own(data.variables.size());
    parallel_for(std::ssize(own), context,
                 [&](int64_t node) { own[node] = test_functions(data.variables[node], data.values[node]); });
    for (const Tensor& functions : own) starts_.push_back(starts_.back() + functions.size(0));
    all_ = at::cat(own);
  }

  [[nodiscard]] Tensor before(int64_t node) const { return all_.slice(0, 0, starts_[node]); }
  [[nodiscard]] Tensor of(int64_t node) const { return part_for(node, all_); }
  /// From a tensor with an entry for each function.
  [[nodiscard]] Tensor part_for(int64_t node, const Tensor& by_function) const {
    return by_function.slice(0, starts_[node], starts_[node + 1]);
  }

 private:
  std::vector<int64_t> starts_{0};
  Tensor all_;
};

/// The earlier non-parents that `node` depends on at the `level` for one pair. No p is yet corrected for the
/// other pairs.
std::vector<Violation> test_node(const Dag& graph, int64_t node, const Tensor& values,
                                 const Functions& functions, double level) {
  const Nodes& given = graph.parents(node);
  if (std::ssize(given) == node) return {};
  std::vector<Tensor> parents;
  for (const int64_t parent : given) parents.push_back(functions.of(parent));
  const Tensor basis = parent_basis(parents, values.index_select(0, index_tensor(given)), Seed().child(node));
  const int64_t freedom = std::max<int64_t>(1, basis.size(1) - basis.size(0));

  // A cause may act only together with a parent, as in an exclusive or, so weight by each parent too.
  std::vector<Tensor> own{residuals(functions.of(node), basis)};
  for (const auto& parent : parents) own.push_back(own.front()[0] * parent.slice(0, 0, 1));
  const Tensor mine = at::cat(own);

  std::vector<Tensor> z_parts;
  std::vector<Tensor> strength_parts;
  for (const Tensor& some : functions.before(node).split(128)) {
    const Dependence part = measure_dependence(residuals(some, basis), mine, freedom);
    z_parts.push_back(part.z);
    strength_parts.push_back(part.strength);
  }
  const Dependence all{at::cat(z_parts), at::cat(strength_parts)};

  std::vector<Violation> violations;
  for (int64_t other = 0; other < node; ++other) {
    if (std::ranges::binary_search(given, other)) continue;
    const Tensor z = functions.part_for(other, all.z);
    const double p = std::erfc(z.max().item<double>() / std::numbers::sqrt2) * static_cast<double>(z.numel());
    if (p >= level) continue;
    const auto strength = functions.part_for(other, all.strength).take(z.argmax()).item<double>();
    violations.push_back({{graph.name(other), graph.name(node)}, graph.names(given), p, strength});
  }
  return violations;
}

}  // namespace

GraphCheck check_graph(const Dag& graph, const Dataset& data, const GraphCheckOptions& options,
                       const Context& context) {
  const SerialKernels serial;
  const Dataset sample = data.slice(0, options.most_rows).select(graph.names()).to(at::kCPU);
  const int64_t pairs = (graph.size() * (graph.size() - 1) / 2) - std::ssize(graph.edges());
  const Functions functions(sample, context);
  std::vector<std::vector<Violation>> found(graph.size());
  parallel_for(graph.size(), context, [&](int64_t node) {
    const at::NoGradGuard no_grad;
    found[node] =
        test_node(graph, node, sample.values, functions, options.level / static_cast<double>(pairs));
  });

  GraphCheck check{.pairs = pairs, .rows = sample.rows(), .violations = {}};
  for (auto& violation : found | std::views::join) {
    violation.p *= static_cast<double>(pairs);
    check.violations.push_back(violation);
  }
  std::ranges::stable_sort(check.violations, std::greater{}, &Violation::strength);
  return check;
}

}  // namespace icc
