#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace icc {

using Path = std::filesystem::path;

/// The content of each file, by its path within a folder.
using Files = std::map<std::string, std::string>;

}  // namespace icc
