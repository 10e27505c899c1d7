#pragma once

namespace icc {

/// What a terminal can show.
struct TextStyle {
  bool bars = false;
  bool colour = false;
};

}  // namespace icc
