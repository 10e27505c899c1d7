#pragma once

#include <string_view>

#include "icc/core/text.hpp"

namespace icc {

struct Header {
  Names names;  ///< One for each cell of a row, so with an empty one first if the rows have names.
  char separator = ',';
  size_t end = 0;
  size_t matches = 0;
};

/// The first line of `text`, and the separator, that yield the most of `names`.
Header find_header(std::string_view text, const Names& names);

/// Rewrites text whose cells are parted by spaces as CSV would have it: one space between cells, and "" for
/// \". It takes a stream block by block.
class SpaceNormaliser {
 public:
  std::string operator()(std::string_view block);

 private:
  bool is_quoted_ = false;
  bool in_line_ = false;
  char waiting_ = 0;  // A space or a backslash, whose meaning the next letter decides.
};

}  // namespace icc
