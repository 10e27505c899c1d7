#include "services/engineered.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "graph/block_of.hpp"
#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "model/expression.hpp"

namespace icc {
namespace {

constexpr std::string_view separators = "_.=: -[";

/// Half a unit of the last decimal that the column was saved with.
double rounding_of(const Tensor& column) {
  for (int decimals = 0; decimals <= 6; ++decimals) {
    const Tensor scaled = column * std::pow(10, decimals);
    if (((scaled - scaled.round()).abs() < 1e-3).all().item<bool>()) return 0.501 * std::pow(10, -decimals);
  }
  return 0;
}

void verify(const std::string& name, const Expression& formula, const Dataset& data) {
  Names used = formula.inputs();
  used.push_back(name);
  const Dataset rows = data.select(used);
  for (const Variable& variable : rows.variables) {
    if (variable.is_category())
      throw InputError(
          std::format("the formula for '{}' needs numbers, and '{}' holds levels", name, variable.name));
  }
  const Tensor given = rows.values[-1];
  const Tensor computed = formula(rows.values);
  const Tensor is_checked = ~rows.values.sum(0).isnan();
  const Tensor agrees = (computed - given).abs() <=
                        (0.005 * given.abs()) + (1e-3 * seen(given).std()) + rounding_of(seen(given));
  const Tensor wrong = is_checked.logical_and(~agrees).nonzero().squeeze(1);
  if (wrong.numel() * 100 <= is_checked.sum().item<int64_t>()) return;
  throw InputError(std::format("the formula for '{}' fails on {} rows; on one it gives {}, not {}", name,
                               with_commas(wrong.numel()), briefly(computed[wrong[0]].item<double>()),
                               briefly(given[wrong[0]].item<double>())),
                   "correct it; or if it is not exact, give the column edges from its inputs instead");
}

bool is_flag(const Variable& variable, const Tensor& column) {
  const bool has_form =
      variable.kind == Kind::number ||
      (variable.levels.size() == 2 && (as_boolean(variable.levels[1]) == true || variable.levels[1] == "1"));
  return has_form && variable.formula.empty() && !variable.is_indicator() &&
         (column == 0).logical_or_(column == 1).all().item<bool>() &&
         column.min().item<double>() < column.max().item<double>();
}

std::string stem_of(const std::string& name) { return name.substr(0, name.find_first_of(separators)); }

class OneHotSearch {
 public:
  OneHotSearch(const Sketch& sketch, const Dataset& data)
      : graph_(&sketch.graph), rows_(static_cast<double>(data.rows())) {
    for (const auto& name : sketch.columns) {
      const auto is_end = [&](const Edge& edge) { return edge.cause == name || edge.effect == name; };
      if (name != sketch.target && block_of(sketch.blocks, name) == nullptr &&
          std::ranges::none_of(sketch.undirected, is_end) && is_flag(data.variable(name), data.column(name)))
        flags_.push_back(name);
    }
    for (const auto& name : flags_)
      tiers_.push_back(
          std::ranges::find_if(sketch.tiers,
                               [&](const Names& tier) { return position_of(tier, name).has_value(); }) -
          sketch.tiers.begin());
    const Tensor values = flags_.empty() ? data.values.slice(0, 0, 0) : data.select(flags_).values;
    together_ = values.mm(values.t()).cpu();
  }

  /// Those that share the start of a name come first, since a rare flag of another set may never meet them by
  /// chance.
  [[nodiscard]] std::vector<Names> sets() {
    std::vector<Names> found;
    for (const bool by_name : {true, false}) {
      for (int64_t first = 0; first < std::ssize(flags_); ++first) {
        const Nodes set = grow(first, by_name);
        if (set.size() < 2 || !is_beyond_chance(set, by_name)) continue;
        taken_.insert(set.begin(), set.end());
        Names& names = found.emplace_back();
        for (const int64_t flag : set) names.push_back(flags_[flag]);
      }
    }
    return found;
  }

 private:
  [[nodiscard]] double count(int64_t first, int64_t second) const {
    return together_.accessor<double, 2>()[first][second];
  }

  [[nodiscard]] bool are_exclusive_siblings(int64_t first, int64_t second) const {
    if (count(first, second) > 0 || tiers_[first] != tiers_[second]) return false;
    const Nodes nodes = graph_->indices({flags_[first], flags_[second]});
    return !std::ranges::binary_search(graph_->with_ancestors({std::ranges::max(nodes)}),
                                       std::ranges::min(nodes));
  }

  [[nodiscard]] Nodes grow(int64_t first, bool by_name) const {
    Nodes set;
    for (int64_t flag = first; flag < std::ssize(flags_) && !taken_.contains(first); ++flag) {
      if (taken_.contains(flag) || (by_name && stem_of(flags_[flag]) != stem_of(flags_[first]))) continue;
      if (std::ranges::all_of(set, [&](int64_t member) { return are_exclusive_siblings(member, flag); }))
        set.push_back(flag);
    }
    return set;
  }

  /// They cover every row; or one level has no column, and independent flags would often have met.
  [[nodiscard]] bool is_beyond_chance(const Nodes& set, bool by_name) const {
    double covered = 0;
    double meetings = 0;
    for (const int64_t flag : set) {
      meetings += covered * count(flag, flag) / rows_;
      covered += count(flag, flag);
    }
    return covered == rows_ || meetings >= (by_name ? 5 : 30);
  }

  const Dag* graph_;
  double rows_;
  Names flags_;
  std::vector<int64_t> tiers_;
  Tensor together_;  // [flags, flags]: the rows on which both are 1.
  std::set<int64_t> taken_;
};

/// Named by the start that the columns share, up to a separator, with what follows as its levels.
Variable category_of(const Names& columns, const Dataset& data) {
  std::string start = columns.front();
  for (const auto& column : columns) start.erase(std::ranges::mismatch(start, column).in1, start.end());
  start.resize(start.find_last_of(separators) + 1);
  Variable category{
      .name = start.substr(0, start.size() - 1), .kind = Kind::unordered, .level_columns = columns};
  if (category.name.empty() || position_in_any_case(names_of(data.variables), category.name))
    category.name = join(columns, " | ");
  for (const auto& column : columns) category.levels.push_back(column.substr(start.size()));
  if (data.select(columns).values.sum().item<double>() < static_cast<double>(data.rows())) {
    category.levels.emplace_back("(none)");
    category.level_columns.emplace_back();
  }
  category.written_levels = category.levels;
  return category;
}

}  // namespace

void adopt_formulas(const Sketch& sketch, Dataset& data) {
  for (const auto& [name, formula] : sketch.formulas) {
    verify(name, Expression(formula), data);
    data.variables[data.index(name)].formula = formula;
  }
}

void merge_one_hots(Sketch& sketch, Dataset& data) {
  for (const Names& columns : OneHotSearch(sketch, data).sets()) {
    const Variable category = category_of(columns, data);
    std::vector<Edge> edges = sketch.graph.edges();
    for (Edge& edge : edges) edge.effect = position_of(columns, edge.effect) ? category.name : edge.effect;
    for (const auto& column : columns) edges.push_back({category.name, column});
    sketch.graph = {sketch.graph.names(), edges};
    for (Names& tier : sketch.tiers) {
      if (std::erase_if(tier, [&](const auto& name) { return position_of(columns, name).has_value(); }) > 0)
        tier.push_back(category.name);
    }
    data.values = at::cat({data.values, level_from_columns(category, data).unsqueeze(0)});
    data.variables.push_back(category);
    const char quote = category.name.find('`') == std::string::npos ? '`' : '"';
    for (size_t level = 0; level < columns.size(); ++level)
      data.variables[data.index(columns[level])].formula =
          std::format("{0}{1}{0} == {2}", quote, category.name, level);
  }
}

Tensor level_from_columns(const Variable& category, const Dataset& rows) {
  Names columns = category.level_columns;
  const bool may_have_none = std::erase(columns, "") > 0;
  const Tensor flags = rows.select(columns).values;
  const Tensor ones = flags.sum(0);
  const Tensor is_legal =
      (flags == 0).logical_or_(flags == 1).all(0).logical_and_(may_have_none ? ones <= 1 : ones == 1);
  if (!is_legal.all().item<bool>()) {
    throw InputError(std::format("on row {}, the columns {} do not give one level",
                                 1 + is_legal.to(at::kLong).argmin().item<int64_t>(), join(columns)),
                     "make one of them 1, and the rest 0");
  }
  return at::arange(std::ssize(columns), flags.options())
      .matmul(flags)
      .masked_fill_(ones == 0, std::ssize(columns));
}

}  // namespace icc
