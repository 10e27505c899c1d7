#include "run/transaction.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "icc/core/error.hpp"

namespace icc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_name = ".icc-draft";
constexpr std::string_view commit_name = ".icc-commit";
constexpr std::string_view retired_name = ".retired";

bool is_real_folder(const Path& path) { return is_directory(symlink_status(path)); }

/// Deletes a file, and the folders that it leaves empty. A run may come from anyone, so nothing that it
/// names can lead out of it.
void retire(const Path& folder, const Path& name) {
  const Path parent = canonical(folder) / name.parent_path();
  if (name.is_absolute() || weakly_canonical(parent) / "" != parent / "") return;
  std::error_code ignored;
  for (Path path = name; !path.empty(); path = path.parent_path()) remove(folder / path, ignored);
}

void move_into(const Path& folder, const Path& from) {
  for (const auto& entry : std::vector(fs::directory_iterator(from), {})) {
    const Path place = folder / entry.path().filename();
    if (is_real_folder(entry) && is_real_folder(place)) {
      move_into(place, entry);
      continue;
    }
    Path aside = place;
    while (exists(symlink_status(aside))) aside += ".earlier";
    if (aside != place) fs::rename(place, aside);
    fs::rename(entry, place);
  }
  remove(from);
}

/// This can be cut short at any point and run again.
void finish(const Path& folder) {
  const Path committed = folder / commit_name;
  if (const Path list = committed / retired_name; exists(list)) {
    for (const auto& name : split(read_file(list), '\n')) retire(folder, name);
    remove(list);
  }
  move_into(folder, committed);
}

}  // namespace

FolderLock::FolderLock(Path folder, Access access)
    : folder_(std::move(folder)),
      descriptor_(new int(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
                  [](const int* descriptor) {
                    close(*descriptor);
                    delete descriptor;
                  }) {
  const int usual = access == Access::read ? LOCK_SH : LOCK_EX;
  flock(*descriptor_, usual);
  const bool is_untidy = exists(folder_ / draft_name) || exists(folder_ / commit_name);
  if (!is_untidy || ::access(folder_.c_str(), W_OK) != 0) return;
  flock(*descriptor_, LOCK_EX);
  remove_all(folder_ / draft_name);
  if (is_real_folder(folder_ / commit_name)) finish(folder_);
  flock(*descriptor_, usual);
}

void FolderLock::commit(const std::function<void(const Path&)>& fill, const Names& retired) const {
  const Path draft = folder_ / draft_name;
  try {
    make_folder(draft);
    fill(draft);
    write_file(draft / retired_name, join(retired, "\n"));
  } catch (const WriteError& error) {
    remove_all(draft);
    throw WriteError((folder_ / Path(error.path()).lexically_relative(draft)).lexically_normal(),
                     error.code());
  } catch (...) {
    remove_all(draft);
    throw;
  }
  fs::rename(draft, folder_ / commit_name);
  finish(folder_);
}

void write_files(const Path& folder, const Files& files) {
  for (const auto& [name, content] : files) {
    make_folder((folder / name).parent_path());
    write_file(folder / name, content);
  }
}

Names names_of(const Files& files) {
  Names names;
  for (const auto& [name, content] : files) names.push_back(name);
  return names;
}

}  // namespace icc
