#include <bit>

#include "structure/patterns.hpp"

namespace icc {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// A parent on an even grid, padded with empty cells so that the spectrum is finely sampled.
struct Grid {
  Grid(const std::vector<Cause>& causes, int64_t which, int64_t most_cells, int64_t padding) : parent(which) {
    const Cause& cause = causes[parent];
    const double trimmed = cause.quantile(0.002) < cause.quantile(0.998) ? 0.002 : 0;
    const double low = cause.quantile(trimmed);
    const double range = cause.quantile(1 - trimmed) - low;
    step = range / static_cast<double>(std::min(most_cells, 8 * cause.distinct) - 1);
    if (cause.is_whole) step = std::ceil(step);
    cells = std::lround(range / step) + 1;
    size = padding * static_cast<int64_t>(std::bit_ceil<uint64_t>(cells));
    index =
        ((at::tensor(cause.values, at::kDouble) - low) / step).round_().clamp_(0, cells - 1).to(at::kLong);
  }

  [[nodiscard]] double resolution() const { return turn / (step * static_cast<double>(size)); }

  int64_t parent;
  double step = 0;
  int64_t cells = 0;
  int64_t size = 0;
  Tensor index;
};

using Plane = std::vector<Grid>;

std::vector<Plane> planes_of(const std::vector<Cause>& causes) {
  std::vector<Plane> planes;
  for (int64_t a = 0; a < std::ssize(causes); ++a) {
    if (!causes[a].is_fine()) continue;
    planes.push_back({Grid(causes, a, 4096, 4)});
    for (int64_t b = 0; b < std::min(std::ssize(causes), most_paired) && a < most_paired; ++b) {
      if (causes[b].is_fine() ? b >= a : causes[b].distinct > 8 || causes[b].distinct == 1) continue;
      const Grid other(causes, b, 64, 2);
      planes.push_back({other, Grid(causes, a, 4096 / other.cells, 2)});
    }
  }
  return planes;
}

struct Peak {
  double power = 0;
  const Plane* plane = nullptr;
  Tensor frequencies;  // [parents], in radians a unit.
};

Peak highest_peak(const Plane& plane, const Tensor& scores, int64_t parents) {
  std::vector<int64_t> shape;
  Tensor cell = at::zeros_like(plane[0].index);
  for (const Grid& grid : plane) {
    shape.push_back(grid.size);
    cell = (cell * grid.size) + grid.index;
  }
  const Tensor sums = at::zeros(shape, at::kFloat);
  sums.view(-1).index_add_(0, cell, scores.to(at::kFloat));
  const auto parts = at::view_as_real(at::fft_rfftn(sums)).unbind(-1);
  const Tensor power = parts[0].square() + parts[1].square();
  const std::span all(power.const_data_ptr<float>(), power.numel());
  int64_t at = std::ranges::max_element(all) - all.begin();
  Peak peak{all[at], &plane, at::zeros({parents}, at::kDouble)};
  for (auto axis = std::ssize(plane) - 1; axis >= 0; at /= power.size(axis--)) {
    const Grid& grid = plane[axis];
    const int64_t cycles = at % power.size(axis);
    peak.frequencies[grid.parent] =
        grid.resolution() * static_cast<double>(cycles > grid.size / 2 ? cycles - grid.size : cycles);
  }
  return peak;
}

/// Least squares on the sine and the cosine.
Pattern fit_wave(const Tensor& frequencies, const Tensor& values, const Signal& signal,
                 const Tensor& variances) {
  const Tensor phases = frequencies.matmul(values);
  Tensor pair = at::stack({phases.sin(), phases.cos()});
  pair -= (pair.matmul(signal.information) / signal.information.sum()).unsqueeze(1);
  const Tensor pull = pair.matmul(signal.scores);
  const auto solved = [&](const Tensor& weights) {
    return at::linalg_solve((pair * weights).matmul(pair.t()) + at::eye(2, at::kDouble), pull);
  };
  const Tensor maps =
      at::cat({frequencies.expand({2, -1}), at::tensor({0.0, turn / 4}, at::kDouble).unsqueeze(1)}, 1);
  return {pull.dot(solved(variances)).item<double>() / 2,
          solved(signal.information).matmul(pair),
          {.waves = maps}};
}

Pattern refined(const Peak& peak, const Tensor& values, const Signal& signal, const Tensor& variances) {
  Tensor frequencies = peak.frequencies;
  Pattern best = fit_wave(frequencies, values, signal, variances);
  for (int halvings = 1; halvings <= 6; ++halvings) {
    for (const Grid& grid : *peak.plane) {
      for (const double side : {-1, 1}) {
        const Tensor moved = frequencies.clone();
        moved[grid.parent] += std::ldexp(side * grid.resolution(), -halvings);
        if (Pattern tried = fit_wave(moved, values, signal, variances); tried.evidence > best.evidence) {
          best = std::move(tried);
          frequencies = moved;
          break;
        }
      }
    }
  }
  return best;
}

}  // namespace

Pattern find_waves(const std::vector<Cause>& causes, const Signal& signal) {
  const std::vector<Plane> planes = planes_of(causes);
  if (planes.empty()) return {};
  std::vector<Tensor> columns;
  for (const Cause& cause : causes) columns.push_back(at::tensor(cause.values, at::kDouble));
  const Tensor values = at::stack(columns);
  const Tensor variances = signal.variances();
  // Under no pattern a frequency's gain is exponential, so the highest of N is about log N.
  const auto price = [&](const Plane& plane) {
    return std::log(plane[0].cells * (plane.size() > 1 ? plane[1].cells : 1) * std::ssize(planes)) + 2.5;
  };

  Pattern found{0, at::zeros_like(signal.scores)};
  constexpr int most_waves = 8;
  for (int wave = 0; wave < most_waves; ++wave) {
    const Signal left{signal.scores - (signal.information * found.shifts), signal.information};
    const Tensor centred = left.scores - (left.information * left.scores.sum() / left.information.sum());
    const auto variance = variances.sum().item<double>();
    const auto promise = [&](const Peak& peak) { return (peak.power / variance) - price(*peak.plane); };
    std::vector<Peak> peaks;
    for (const Plane& plane : planes) peaks.push_back(highest_peak(plane, centred, values.size(0)));
    const Peak peak = std::ranges::max(peaks, {}, promise);
    if (promise(peak) < -3) break;
    const Pattern next = refined(peak, values, left, variances);
    if (next.evidence <= price(*peak.plane)) break;
    found.evidence += next.evidence - price(*peak.plane);
    found.shifts += next.shifts;
    found.basis.add(next.basis);
  }
  return found;
}

}  // namespace icc
