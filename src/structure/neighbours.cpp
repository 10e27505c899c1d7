#include <algorithm>
#include <array>

#include "structure/patterns.hpp"
#include "tensor/distinct.hpp"

namespace icc {
namespace {

constexpr int64_t most_rows = 8192;
constexpr int64_t neighbours = 3;

/// Ranks from 0 to 1; levels with no order lie further apart than that.
std::vector<float> coordinates(const Cause& cause) {
  std::vector<float> places(cause.values.begin(), cause.values.end());
  if (!cause.is_ordered) return places;
  size_t first = 0;
  for (size_t rank = 0; rank < places.size(); ++rank) {
    if (cause.values[cause.order[rank]] != cause.values[cause.order[first]]) first = rank;
    places[cause.order[rank]] = static_cast<float>(first) / static_cast<float>(places.size());
  }
  return places;
}

/// Rows as points, sorted along the parent with the most values, so that a search can stop early.
class Points {
 public:
  explicit Points(const std::vector<Cause>& causes)
      : width_(std::ssize(causes)),
        lead_(std::ranges::max_element(causes, {}, &Cause::distinct) - causes.begin()) {
    std::ranges::copy_if(causes[lead_].order, std::back_inserter(rows_),
                         [](int32_t row) { return row < most_rows; });
    places_.resize(rows_.size() * width_);
    for (int64_t parent = 0; parent < width_; ++parent) {
      const auto column = coordinates(causes[parent]);
      for (int64_t i = 0; i < size(); ++i) places_[(i * width_) + parent] = column[rows_[i]];
    }
  }

  [[nodiscard]] int64_t size() const { return std::ssize(rows_); }
  [[nodiscard]] int32_t row(int64_t point) const { return rows_[point]; }

  /// The squared distance and the row of each of the nearest.
  [[nodiscard]] std::array<std::pair<float, int32_t>, neighbours> nearest(int64_t point) const {
    constexpr int64_t reach = 400;
    std::array<std::pair<float, int32_t>, neighbours> found;
    found.fill({HUGE_VALF, 0});
    bool in_reach = true;
    for (int64_t step = 1; step < reach && std::exchange(in_reach, false); ++step) {
      for (const int64_t other : {point - step, point + step}) {
        if (other < 0 || other >= size() || gap(point, other, lead_) >= found.back().first) continue;
        in_reach = true;
        float distance = 0;
        for (int64_t parent = 0; parent < width_; ++parent) distance += gap(point, other, parent);
        if (distance >= found.back().first) continue;
        found.back() = {distance, rows_[other]};
        std::ranges::sort(found);
      }
    }
    return found;
  }

 private:
  [[nodiscard]] float gap(int64_t first, int64_t second, int64_t parent) const {
    const float difference = places_[(first * width_) + parent] - places_[(second * width_) + parent];
    return difference * difference;
  }

  int64_t width_;
  int64_t lead_;
  std::vector<int32_t> rows_;
  std::vector<float> places_;
};

}  // namespace

Correlation neighbour_correlation(const std::vector<Cause>& causes, const Tensor& scores) {
  const Points points(causes);
  std::vector<int64_t> rows;
  std::vector<int64_t> others;
  for (int64_t point = 0; point < points.size(); ++point) {
    for (const auto& [distance, row] : points.nearest(point)) {
      rows.push_back(points.row(point));
      others.push_back(row);
    }
  }
  const Tensor own = take_rows(scores, index_tensor(rows));
  const Tensor products = (own * take_rows(scores, index_tensor(others))).sum(0);
  // Rare events may chance not to meet, so what independence implies is a floor. And most pairs count twice.
  const Tensor independent = own.matmul(own.t()).square().sum() / products.numel();
  const Tensor error = (1.7 * products.square().sum().maximum(independent)).sqrt() + 1e-12;
  return {(products.sum() / (own.square().sum() + 1e-12)).item<double>(),
          (products.sum() / error).item<double>()};
}

}  // namespace icc
