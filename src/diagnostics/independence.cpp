#include "diagnostics/independence.hpp"

#include <algorithm>
#include <set>

#include "icc/tensor/dense.hpp"
#include "structure/patterns.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

/// Each row of the matrix to mean 0 and variance 1; a constant one to 0.
Tensor standardised(const Tensor& functions) {
  const Tensor centred = functions - functions.mean(1, /*keepdim=*/true);
  return centred / (centred.square().mean(1, /*keepdim=*/true) + 1e-12).sqrt();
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

/// The causes that a basis reads.
std::set<int64_t> causes_in(const Basis& basis) {
  std::set<int64_t> causes;
  for (const Tensor& weights : {basis.waves, basis.steps}) {
    if (!weights.defined()) continue;
    for (const int64_t cause : to_vector<int64_t>(weights.slice(1, 0, -1).abs().sum(0).nonzero()))
      causes.insert(cause);
  }
  for (const LookUp& table : basis.tables) causes.insert(table.parents.begin(), table.parents.end());
  return causes;
}

}  // namespace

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

IndependenceTest::IndependenceTest(Dataset data, const Context& context)
    : data_(std::move(data)), functions_(data_.variables.size()) {
  parallel_for(std::ssize(functions_), context,
               [&](int64_t i) { functions_[i] = test_functions(data_.variables[i], data_.values[i]); });
}

Tensor IndependenceTest::basis_of(int64_t variable, const Nodes& given) const {
  std::vector<Tensor> parents;
  for (const int64_t parent : given) parents.push_back(functions_[parent]);
  return parent_basis(parents, data_.values.index_select(0, index_tensor(given)), Seed().child(variable));
}

std::vector<IndependenceTest::Finding> IndependenceTest::dependences(int64_t variable, const Nodes& given,
                                                                     const Nodes& others,
                                                                     double level) const {
  if (others.empty()) return {};
  const Tensor basis = basis_of(variable, given);
  const int64_t freedom = std::max<int64_t>(1, basis.size(1) - basis.size(0));
  // A cause may act only together with a parent, as in an exclusive or, so weight by each parent too.
  std::vector<Tensor> own{residuals(functions_[variable], basis)};
  for (const int64_t parent : given) own.push_back(own.front()[0] * functions_[parent].slice(0, 0, 1));
  const Tensor mine = at::cat(own);

  std::vector<Finding> findings;
  constexpr size_t at_once = 32;
  for (size_t first = 0; first < others.size(); first += at_once) {
    const auto some = std::span(others).subspan(first, std::min(at_once, others.size() - first));
    std::vector<Tensor> theirs;
    for (const int64_t other : some) theirs.push_back(functions_[other]);
    const Dependence all = measure_dependence(residuals(at::cat(theirs), basis), mine, freedom);
    for (int64_t start = 0; const int64_t other : some) {
      const auto part = [&](const Tensor& by_function) {
        return by_function.narrow(0, start, functions_[other].size(0));
      };
      const Tensor z = part(all.z);
      const auto greatest = z.max().item<double>();
      const double p = std::erfc(greatest / std::numbers::sqrt2) * static_cast<double>(z.numel());
      if (p < level)
        findings.push_back({other, p, greatest, part(all.strength).take(z.argmax()).item<double>()});
      start += z.size(0);
    }
  }
  return findings;
}

Nodes IndependenceTest::rough_causes(int64_t variable, const Nodes& given, const Nodes& others) const {
  constexpr double least_evidence = 8;
  Nodes all = given;
  all.insert(all.end(), others.begin(), others.end());
  std::vector<Cause> causes;
  for (const int64_t cause : all)
    causes.emplace_back(data_.values[cause], !data_.variables[cause].lacks_order());
  const Tensor scores = standardised(
      residuals(functions_[variable].slice(0, 0, 1), basis_of(variable, given)).to(at::kDouble))[0];
  Signal signal{scores, at::ones_like(scores)};
  std::set<int64_t> found;
  for (int count = 0; count < 3 && !others.empty(); ++count) {
    const Pattern best = std::ranges::max(
        {find_table(causes, signal, 1, {}), find_waves(causes, signal), find_steps(causes, signal)}, {},
        &Pattern::evidence);
    if (best.evidence < least_evidence) break;
    for (const int64_t cause : causes_in(best.basis)) {
      if (cause >= std::ssize(given)) found.insert(all[cause]);
    }
    signal.scores = signal.scores - best.shifts;
  }
  return {found.begin(), found.end()};
}

}  // namespace icc
