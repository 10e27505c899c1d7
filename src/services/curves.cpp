#include "services/curves.hpp"

#include <algorithm>
#include <set>

#include "icc/model/blanks.hpp"
#include "services/veil.hpp"

namespace icc {

std::vector<Contrast> curve_contrasts(const Variable& variable, const Tensor& with_blanks) {
  constexpr int64_t steps = 10;
  if (variable.is_category()) return {};
  const Tensor column = seen(with_blanks).slice(0, 0, 20'000).cpu();
  const auto sorted = to_vector(column.msort());
  const auto rows = std::ssize(sorted);
  // The outer hundredths are left out, unless the rest are all one value.
  int64_t outer = std::max(Review::crowd, rows / 100) - 1;
  if (rows > 2 * outer && sorted[outer] == sorted[rows - 1 - outer]) outer = Review::crowd - 1;
  if (rows <= 2 * outer) return {};
  const std::span inner(sorted.begin() + outer, sorted.end() - outer);
  const double width = inner.back() - inner.front();
  if (width == 0) return {};

  std::set<double> values(inner.begin(), inner.end());
  if (std::ssize(values) > steps + 1) {
    values.clear();
    for (int64_t step = 0; step <= steps; ++step) {
      // Halfway between even steps, which miss where the rows are, and quantiles, which miss the tails.
      const double even = inner.front() + (width * static_cast<double>(step) / steps);
      const double middle = std::midpoint(even, inner[(std::ssize(inner) - 1) * step / steps]);
      values.insert(*std::ranges::lower_bound(inner, std::min(middle, inner.back())));
    }
  }
  const Veil veil(column);
  std::set<double> points;
  for (const double value : values) points.insert(veil.rounded(value, width));
  std::erase_if(points, [&](double point) { return point < sorted.front() || point > sorted.back(); });
  if (points.size() < 2) return {};
  const double centre =
      std::ranges::min(points, {}, [&](double point) { return std::abs(point - sorted[rows / 2]); });
  std::vector<Contrast> contrasts;
  for (const double point : points) contrasts.push_back({variable.name, centre, point});
  return contrasts;
}

std::vector<Contrast> widest_contrasts(const std::vector<Contrast>& contrasts,
                                       const std::vector<Move>& moves) {
  const size_t outputs = contrasts.empty() ? 0 : moves.size() / contrasts.size();
  const auto height = [&](size_t point, size_t output) {
    const Move& move = moves[(point * outputs) + output];
    return std::isnan(move.total.value) ? move.direct.value : move.total.value;
  };
  std::vector<Contrast> widest;
  double most = 0;
  for (size_t low = 0; low < contrasts.size(); ++low) {
    const std::string& name = contrasts[low].variable;
    if (widest.empty() || widest.back().variable != name) {
      widest.push_back({name, contrasts[low].to, contrasts[low + 1].to});
      most = 0;
    }
    for (size_t high = low + 1; high < contrasts.size() && contrasts[high].variable == name; ++high) {
      double apart = 0;
      for (size_t output = 0; output < outputs; ++output)
        apart += std::abs(height(high, output) - height(low, output));
      // Of moves that do as much, the shortest shows where the effect lies.
      const bool is_shorter = contrasts[high].to - contrasts[low].to < widest.back().to - widest.back().from;
      if (apart > most || (apart == most && is_shorter))
        widest.back() = {name, contrasts[low].to, contrasts[high].to};
      most = std::max(most, apart);
    }
  }
  return widest;
}

}  // namespace icc
