#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/file.hpp"

namespace arrow {
class Buffer;
}

namespace icc {

struct TableFile {
  Path path;
  std::string encoding{};                  ///< Empty for UTF-8.
  char decimal = 0;                        ///< '.' or ',', or 0 to tell from the numbers.
  std::shared_ptr<arrow::Buffer> bytes{};  ///< If they are held in memory.
};

/// Standard input, which is "-", and a pipe can be read only once. This holds their bytes.
TableFile rereadable(TableFile file);
/// The files of a table that is a folder, in order. Those that start with _ or . are not parts.
std::vector<Path> parts_of(const Path& folder);
std::string sha256_of(const TableFile& file);

}  // namespace icc
