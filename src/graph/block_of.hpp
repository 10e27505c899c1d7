#pragma once

#include "icc/graph/partial.hpp"

namespace icc {

/// The block that has this member, or null.
inline const Groups::value_type* block_of(const Groups& blocks, const std::string& member) {
  for (const auto& block : blocks) {
    if (position_of(block.second, member)) return &block;
  }
  return nullptr;
}

inline bool is_within_block(const Groups& blocks, const Edge& edge) {
  const auto* const block = block_of(blocks, edge.cause);
  return block != nullptr && position_of(block->second, edge.effect).has_value();
}

/// Its block's name, or its own if it is in none.
inline std::string player_of(const Groups& blocks, const std::string& name) {
  const auto* const block = block_of(blocks, name);
  return block == nullptr ? name : block->first;
}

}  // namespace icc
