#pragma once

#include "models/cases.hpp"

namespace icc::exact {

/// A case, and the way in which its table loses cells.
struct BlankCase {
  Case complete;
  /// From whole rows, and a uniform number for each of their cells, to the mask of those that are blank.
  std::function<Tensor(const Dataset& rows, const Tensor& uniforms)> blanks;

  [[nodiscard]] Dataset draw(int64_t rows, Seed seed) const;
};

const std::map<std::string, BlankCase>& blank_cases();

/// 30% of the cells are blank. Under an odd `index` the last variable is whole, and the others are blank on
/// 10% of the rows where it is low and 50% where it is high. Categories keep their cells, since their blank
/// is a level.
BlankCase with_blanks(const Case& complete, uint64_t index);

}  // namespace icc::exact
