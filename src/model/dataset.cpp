#include "icc/model/dataset.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "icc/core/error.hpp"

namespace icc {

int64_t Dataset::index(std::string_view name) const {
  const Names names = names_of(variables);
  if (const auto found = position_in_any_case(names, name)) return *found;
  throw InputError(std::format("'{}' is not among the columns in use", name), suggestion(name, names));
}

Dataset Dataset::select(const Names& names) const {
  Variables selected;
  std::vector<int64_t> indices;
  for (const auto& name : names) {
    indices.push_back(index(name));
    selected.push_back(variables[indices.back()]);
  }
  const bool adjacent =
      !indices.empty() &&
      std::ranges::equal(indices, std::views::iota(indices.front(), indices.front() + std::ssize(indices)));
  if (adjacent) return {selected, values.narrow(0, indices.front(), std::ssize(indices))};  // No copy.
  return {selected, values.index({index_tensor(indices, values.device())})};
}

}  // namespace icc
