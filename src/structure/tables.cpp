#include <numeric>

#include "structure/patterns.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

/// One parent cut into cells.
struct Axis {
  int64_t parent;
  bool is_exact;  // A cell for each value.
  std::vector<double> edges{};
  std::vector<int64_t> cells{};  // Each row's.

  [[nodiscard]] int64_t size() const { return std::ssize(edges) + 1; }
};

Axis cut(const std::vector<Cause>& causes, int64_t parent, int64_t bins) {
  const Cause& cause = causes[parent];
  Axis axis{parent, bins == cause.distinct, {}, std::vector<int64_t>(cause.order.size())};
  const int64_t rows = std::ssize(cause.order);
  for (int64_t rank = 1; rank < rows; ++rank) {
    const double last = cause.values[cause.order[rank - 1]];
    const double value = cause.values[cause.order[rank]];
    if (value > last && (axis.is_exact || rank * bins >= axis.size() * rows))
      axis.edges.push_back(std::midpoint(last, value));
    axis.cells[cause.order[rank]] = axis.size() - 1;
  }
  return axis;
}

std::vector<Axis> axes_of(const std::vector<Cause>& causes) {
  std::vector<Axis> axes;
  for (int64_t parent = 0; parent < std::ssize(causes); ++parent) {
    const Cause& cause = causes[parent];
    const int64_t rows = std::ssize(cause.order);
    if (cause.distinct > 1 && 3 * cause.distinct <= 2 * rows)
      axes.push_back(cut(causes, parent, cause.distinct));
    for (int64_t bins = 4; cause.is_ordered && 2 * bins <= cause.distinct && 4 * bins <= rows && bins <= 1024;
         bins *= 4)
      axes.push_back(cut(causes, parent, bins));
  }
  return axes;
}

using Grid = std::vector<const Axis*>;

std::vector<Grid> grids_of(const std::vector<Axis>& axes, int64_t rows) {
  std::vector<Grid> grids;
  const auto pairs_up = [](const Axis& axis) {
    return axis.parent < most_paired && (axis.is_exact || axis.size() <= 16);
  };
  for (const Axis& a : axes) {
    grids.push_back({&a});
    for (const Axis& b : axes) {
      if (a.parent < b.parent && pairs_up(a) && pairs_up(b) && 3 * a.size() * b.size() <= rows)
        grids.push_back({&a, &b});
    }
  }
  return grids;
}

/// The sums over each cell.
struct Cells {
  Cells(const Grid& grid, const Signal& signal) {
    int64_t size = 1;
    for (const Axis* axis : grid) {
      const Tensor along = index_tensor(axis->cells);
      of_rows = of_rows.defined() ? along.add_(of_rows, axis->size()) : along;
      size *= axis->size();
    }
    const auto total = [&](const Tensor& by_row) { return of_rows.bincount(by_row, size); };
    scores = total(signal.scores);
    squares = total(signal.scores.square());
    information = total(signal.information).clamp_min_(1e-9);
  }

  Tensor of_rows;
  Tensor scores;
  Tensor squares;
  Tensor information;
};

/// The variances of the effects that are tried, in units of the noise's.
Tensor effect_variances() { return at::logspace(-4, 2, 121, 10, at::kDouble); }

/// For each of the `variances` of the effects, against none. A cell's estimate has the `precision` and the
/// squared z given.
Tensor log_likelihoods(const Tensor& variances, const Tensor& precision, const Tensor& squared_z) {
  const Tensor ratio = variances.unsqueeze(1) * precision;
  return ((squared_z * ratio / (1 + ratio)) - ratio.log1p()).sum(1) / 2;
}

/// Only the products of different rows' scores count, so a lone rare event is no evidence.
double evidence_of(const Cells& cells) {
  const Tensor dispersion = (cells.squares.sum() / cells.information.sum()).clamp_min(1e-9);
  const Tensor excess = (cells.scores.square() - cells.squares) / (cells.information * dispersion);
  if (excess.sum().item<double>() < 1.5 * std::sqrt(excess.numel())) return 0;
  return log_likelihoods(effect_variances().slice(0, 0, {}, 6), cells.information, 1 + excess)
      .max()
      .item<double>();
}

Pattern posterior_draws(const Grid& grid, const Signal& signal, int64_t members, Seed seed) {
  const Cells cells(grid, signal);
  const Tensor means = cells.scores / cells.information;
  const Tensor within = signal.scores - (signal.information * means.take(cells.of_rows));
  const Tensor freedom =
      signal.information * (1 - (signal.information / cells.information.take(cells.of_rows)));
  const Tensor precision = cells.information * freedom.sum() / within.square().sum().clamp_min(1e-9);

  // Each member takes its own quantile of the posterior of the effects' variance, under a flat prior on their
  // sd.
  const Tensor tried = effect_variances();
  const Tensor posterior =
      (log_likelihoods(tried, precision, means.square() * precision) + (tried.log() / 2)).softmax(0);
  const Tensor levels = (permutation(members, seed.child("order")).to(at::kDouble) + 0.5) / members;
  const Tensor variances = tried.take(at::searchsorted(posterior.cumsum(0), levels)).unsqueeze(1);
  const Tensor left = 1 / (precision + (1 / variances));
  const Tensor centres = means * precision * left;
  const Tensor draws = centres + (left.sqrt() * balanced_normals({members, means.numel()}, seed));

  LookUp table{{}, {}, (draws / draws.std()).to(at::kFloat)};
  for (const Axis* axis : grid) {
    table.parents.push_back(axis->parent);
    table.edges.push_back(at::tensor(axis->edges, at::kDouble));
  }
  return {0, centres.mean(0).take(cells.of_rows), {.tables = {table}}};
}

}  // namespace

Pattern find_table(const std::vector<Cause>& causes, const Signal& signal, int64_t members, Seed seed) {
  const std::vector<Axis> axes = axes_of(causes);
  const std::vector<Grid> grids = grids_of(axes, signal.scores.numel());
  double most = 0;
  const Grid* best = nullptr;
  for (const Grid& grid : grids) {
    // An effect of each code is far likelier, beforehand, than one of any given bins.
    const bool is_of_codes = grid.size() == 1 && grid[0]->is_exact;
    const double price = is_of_codes ? 1.5 + std::log(causes.size()) : 2 + std::log(grids.size());
    if (const double evidence = evidence_of({grid, signal}) - price; evidence > most) {
      most = evidence;
      best = &grid;
    }
  }
  if (best == nullptr) return {};
  Pattern pattern = posterior_draws(*best, signal, members, seed);
  pattern.evidence = most;
  return pattern;
}

}  // namespace icc
