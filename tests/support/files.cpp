#include "support/files.hpp"

#include <unistd.h>

#include <format>
#include <fstream>

#include "icc/core/error.hpp"

namespace icc::test {
namespace {

struct Folder {
  Folder() { create_directories(path); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    remove_all(path, ignored);
  }

  Path path = std::filesystem::temp_directory_path() / std::format("icc-test-{}", getpid());
};

}  // namespace

std::string source_path(const std::string& relative) { return Path(ICC_SOURCE) / relative; }
std::string fixture(const std::string& name) { return source_path("tests/fixtures/" + name); }
std::string program_path() { return ICC_BINARY; }

std::string scratch(const std::string& name) {
  static const Folder folder;
  return folder.path / name;
}

std::string scratch_file(const std::string& name, const std::string& content) {
  write_file(scratch(name), content);
  return scratch(name);
}

std::string contents(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Json json_file(const Path& path) { return Json::parse(contents(path)); }

std::string refusal(const std::function<void()>& action) try {
  action();
  return "no error";
} catch (const InputError& error) {
  return std::format("{}\n{}", error.what(), error.hint());
}

}  // namespace icc::test
