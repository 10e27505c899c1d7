#pragma once

#include <functional>

#include "icc/core/text.hpp"
#include "io/file.hpp"

/// Changing several files of a folder all at once or not at all, even if the process is killed.
///
/// The new files are written in a hidden draft inside the folder, so it may be a mount point, and the files
/// that are not icc's never move. Renaming the draft commits the change. Whoever next locks the folder drops
/// a draft that was left behind, and finishes a change that was committed.
namespace icc {

/// Any number of processes may read a folder, or one may change it.
class FolderLock {
 public:
  enum class Access : uint8_t { read, change };

  FolderLock(Path folder, Access access);

  /// Deletes `retired`, and adds whatever `fill` writes in the draft. Any other file that is in the way gains
  /// ".earlier". Throws WriteError, and then nothing has changed.
  void commit(const std::function<void(const Path& draft)>& fill, const Names& retired) const;

 private:
  Path folder_;
  std::shared_ptr<const int> descriptor_;
};

void write_files(const Path& folder, const Files& files);
Names names_of(const Files& files);

}  // namespace icc
