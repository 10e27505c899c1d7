#include "icc/diagnostics/graph_check.hpp"

#include <algorithm>
#include <cmath>

#include "icc/tensor/parallel.hpp"
#include "icc/tensor/random.hpp"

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

/// One violation, with its p not yet corrected for the other pairs, for each earlier non-parent of `node`.
std::vector<Violation> test_node(const Dag& graph, int64_t node, const Tensor& values,
                                 const std::vector<Tensor>& functions) {
  const Nodes& given = graph.parents(node);
  if (std::ssize(given) == node) return {};
  std::vector<Tensor> parents;
  for (const int64_t parent : given) parents.push_back(functions[parent]);
  const Tensor basis = parent_basis(parents, values.index_select(0, index_tensor(given)), Seed().child(node));
  const auto residual = [&](const Tensor& of) { return at::addmm(of, of.mm(basis.t()), basis, 1, -1); };

  // A cause may act only together with a parent, as in an exclusive or, so weight by each parent too.
  std::vector<Tensor> own{residual(functions[node])};
  for (const auto& parent : parents) own.push_back(own.front()[0] * parent.slice(0, 0, 1));
  const Tensor mine = at::cat(own);
  const Tensor my_squares = mine * mine;

  Nodes others;
  for (int64_t other = 0; other < node; ++other) {
    if (!std::ranges::binary_search(given, other)) others.push_back(other);
  }
  const int64_t rows = values.size(1);
  const int64_t freedom = std::max<int64_t>(1, rows - basis.size(0));
  std::vector<Violation> tests;
  for (const int64_t other : others) {
    const Tensor theirs = residual(functions[other]);
    const Tensor their_squares = theirs * theirs;
    const Tensor covariance = (theirs.mm(mine.t()) / rows).abs_();
    const Tensor variances = their_squares.mean(1).outer(my_squares.mean(1));
    // Two rare events that never meet have a tiny observed variance, so take the larger of that and what
    // independence implies. The last term allows for what no finite basis can regress away.
    constexpr double slack = 0.002;
    const Tensor z =
        covariance /
        (((their_squares.mm(my_squares.t()) / rows).maximum(variances) / freedom) + (slack * slack)).sqrt();
    const Tensor best = z.argmax();
    const double p =
        std::erfc(z.take(best).item<double>() / std::numbers::sqrt2) * static_cast<double>(z.numel());
    const auto strength = (covariance.take(best) / (variances.take(best) + 1e-20).sqrt()).item<double>();
    tests.push_back({graph.name(other), graph.name(node), graph.names(given), p, strength});
  }
  return tests;
}

}  // namespace

GraphCheck check_graph(const Dag& graph, const Dataset& data, const GraphCheckOptions& options) {
  const Dataset sample = data.slice(0, options.most_rows).select(graph.names()).to(at::kCPU);
  std::vector<Tensor> functions(graph.size());
  parallel_for(graph.size(), options.threads, [&](int64_t node) {
    functions[node] = test_functions(sample.variables[node], sample.values[node]);
  });
  std::vector<std::vector<Violation>> tests(graph.size());
  parallel_for(graph.size(), options.threads,
               [&](int64_t node) { tests[node] = test_node(graph, node, sample.values, functions); });

  GraphCheck check{.pairs = 0, .rows = sample.rows(), .violations = {}};
  for (const auto& of_node : tests) check.pairs += std::ssize(of_node);
  for (auto& test : tests | std::views::join) {
    test.p *= static_cast<double>(check.pairs);
    if (test.p < options.level) check.violations.push_back(test);
  }
  std::ranges::stable_sort(check.violations, std::greater{}, &Violation::strength);
  return check;
}

}  // namespace icc
