#include "change/common_scale.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "tensor/distinct.hpp"

namespace icc {

CommonScale::CommonScale(const Dataset& first, const Dataset& second) {
  const Variable& one = first.variables.front();
  const Variable& other = second.variables.front();
  if (one.kind != other.kind && (!one.is_category() || !other.is_category())) {
    throw InputError(
        std::format("'{}' has the type {} in the old run, and {} in the new", one.name, name_of(one.kind),
                    name_of(other.kind)),
        std::format("train both with --types '{}={}'", one.name,
                    name_of(one.is_category() || other.is_category() ? Kind::unordered : Kind::number)));
  }
  if (one.unit != other.unit && !one.unit.empty() && !other.unit.empty())
    throw InputError(
        std::format("'{}' is in {} in the old run, and in {} in the new", one.name, one.unit, other.unit),
        "convert one table, and train on it again");
  if (one.is_category()) {
    match_levels({first, second});
  } else {
    match_ranges({first, second});
  }
}

void CommonScale::match_levels(const std::array<Dataset, 2>& columns) {
  const at::Device device = columns[0].values.device();
  Names all = columns[0].variables.front().levels;
  sides_[0].places = at::arange(std::ssize(all), at::device(device).dtype(at::kLong));
  const Names& others = columns[1].variables.front().levels;
  std::vector<int64_t> places;
  for (const auto& level : others) {
    // A table may spell Yes as yes, unless it tells the two apart.
    auto place = position_in_any_case(columns[0].variables.front().levels, level);
    if (place && position_in_any_case(others, all[*place]) != std::ssize(places)) place.reset();
    places.push_back(place.value_or(std::ssize(all)));
    if (!place) all.push_back(level);
  }
  sides_[1].places = index_tensor(places, device);
  levels_ = std::ssize(all);
  for (size_t table = 0; Side& side : sides_) {
    const Tensor counts = seen(columns.at(table++).values[0]).to(at::kLong).bincount({}, side.places.numel());
    side.lacks = counts.new_zeros({levels_}).index_copy_(0, side.places, counts) == 0;
    side.own_levels = counts.argmax().repeat({levels_}).to(at::kDouble);
    side.own_levels.index_copy_(0, side.places, at::arange(counts.numel(), side.own_levels.options()));
  }
}

void CommonScale::match_ranges(const std::array<Dataset, 2>& columns) {
  constexpr int64_t most_rows = 20'000;
  constexpr double many = 0.03;
  for (size_t table = 0; table < 2; ++table) {
    const Tensor own = seen(columns.at(table).values[0]).slice(0, 0, most_rows);
    const Tensor other = seen(columns.at(1 - table).values[0]).slice(0, 0, most_rows);
    const int64_t few = 1 + (own.numel() / 200);
    const auto low = std::get<0>(own.kthvalue(few)).item<double>();
    const auto high = std::get<0>(own.kthvalue(own.numel() + 1 - few)).item<double>();
    const auto below = (other < low).mean(at::kDouble).item<double>();
    const auto above = (other > high).mean(at::kDouble).item<double>();
    if (below > many) sides_.at(table).low = low;
    if (above > many) sides_.at(table).high = high;
    if (std::max(below, above) > many) shift_ = std::max(shift_, below + above);
  }
}

Tensor CommonScale::to_common(int table, const Tensor& own) const {
  return levels_ == 0 ? own : look_up(places(table), own.to(at::kLong)).to(at::kDouble);
}

Tensor CommonScale::to_own(int table, const Tensor& common) const {
  return levels_ == 0 ? common : look_up(sides_.at(table).own_levels, common.to(at::kLong));
}

Tensor CommonScale::is_strange(int table, const Tensor& common, bool with_ranges) const {
  const Side& side = sides_.at(table);
  if (levels_ > 0) return look_up(side.lacks, common.to(at::kLong));
  return with_ranges ? (common < side.low).logical_or_(common > side.high)
                     : at::zeros_like(common, at::kBool);
}

}  // namespace icc
