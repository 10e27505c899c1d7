#pragma once

#include <cstdint>

/// Input beyond these is refused before any slow work.
namespace icc::limits {

constexpr int64_t variables = 1'000;
constexpr int64_t levels = 1'000;
constexpr int64_t fewest_rows = 30;
constexpr int64_t rows = 50'000'000;
constexpr int64_t nesting = 64;
constexpr int64_t edges = 1'000'000;
constexpr int64_t text_file_bytes = 64'000'000;

}  // namespace icc::limits
