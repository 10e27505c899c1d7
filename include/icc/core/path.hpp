#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <ostream>
#include <string>

namespace icc {

using Path = std::filesystem::path;

/// The content of each file, by its path within a folder.
using Files = std::map<std::string, std::string>;
/// The same for files that need never be in memory whole.
using Content = std::function<void(std::ostream&)>;
using Contents = std::map<std::string, Content>;

}  // namespace icc
