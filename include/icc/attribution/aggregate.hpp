#pragma once

#include <cstdint>

#include "icc/core/spelling.hpp"

namespace icc {

/// Which orderings a variable's contribution is averaged over.
enum class Aggregate : uint8_t {
  shapley,      ///< All of them.
  topological,  ///< Those that put causes before effects.
};
inline Spellings<Aggregate> spellings(Aggregate) {
  return {{Aggregate::shapley, "shapley"}, {Aggregate::topological, "topological"}};
}

}  // namespace icc
