#include <algorithm>
#include <format>
#include <numeric>

#include "icc/services/explain_rows.hpp"

namespace icc {
namespace {

std::optional<Value> value_of(const ExplainedRows& rows, const std::string& name, int64_t row) {
  if (const auto block = rows.blocks.find(name); block != rows.blocks.end()) {
    Names parts;
    for (const auto& member : block->second) {
      if (position_of(names_of(rows.values.variables), member))
        parts.push_back(std::format("{} = {}", member,
                                    briefly(value_of(rows, member, row).value_or(std::string(blank_level)))));
    }
    return join(parts);
  }
  const int64_t index = rows.values.index(name);
  const double value = rows.values.values.accessor<double, 2>()[index][row];
  if (std::isnan(value)) return std::nullopt;
  return rows.values.variables[index].shown(value);
}

}  // namespace

std::vector<Reason> ExplainedRows::reasons(Aggregate aggregate, int64_t output, int64_t row,
                                           int64_t most) const {
  const RowExplanations& found = contributions.at(aggregate);
  const auto cell = [&](const Tensor& all, int64_t player) {
    return all.accessor<double, 3>()[output][player][row];
  };
  Nodes order(found.players.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](int64_t player) { return std::abs(cell(found.contributions, player)); });
  order.resize(std::min(std::ssize(order), most));
  std::vector<Reason> leading;
  for (const int64_t player : order) {
    const std::string& name = found.players[player];
    Reason& reason = leading.emplace_back(NamedEstimate{{.standard_error = cell(found.errors, player)}, name},
                                          value_of(*this, name, row));
    reason.shift(cell(found.contributions, player));
    reason.widen(cell(found.margins, player));
    if (const auto range = ranges.find(aggregate); range != ranges.end())
      reason.range = {cell(range->second.low, player), cell(range->second.high, player)};
  }
  return leading;
}

std::vector<Oddity> ExplainedRows::oddities(int64_t row) const {
  const auto chances = tail_probabilities.accessor<double, 2>();
  std::vector<Oddity> found;
  for (int64_t i = 0; i < chances.size(0); ++i) {
    const std::string& name = values.variables[i].name;
    if (chances[i][row] * static_cast<double>(chances.size(0)) < 0.05)
      found.push_back({name, value_of(*this, name, row).value(), chances[i][row]});
  }
  std::ranges::stable_sort(found, {}, &Oddity::chance);
  return found;
}

RowSummary ExplainedRows::summary() const {
  const auto& [aggregate, found] = *contributions.begin();
  Ranking sizes{name_of(aggregate), {}};
  for (const double size : to_vector(found.contributions.abs().mean({0, 2})))
    sizes.scores.emplace_back(found.players[sizes.scores.size()], size);
  std::ranges::stable_sort(sizes.scores, std::greater{}, &std::pair<std::string, double>::second);
  return {about, values.rows(), sizes};
}

}  // namespace icc
