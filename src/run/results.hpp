#pragma once

#include <string>

#include "icc/core/text.hpp"
#include "run/transaction.hpp"

/// The results saved in a run. Each stays for good in a folder of its own, such as results/0003-effects, with
/// a record of its hashes. The latest also has copies at the top of the run.
namespace icc {

/// The kind under which files are kept that were in a result's way, and are no copy of any saved one.
constexpr std::string_view set_aside_kind = "earlier";

/// Saves any number of results as one change. It holds the run's lock.
class ResultWriter {
 public:
  /// Throws std::runtime_error unless the folder still holds the run with that id.
  ResultWriter(Path folder, std::string run);

  /// Returns its folder. If it `displaces` the latest result of its kind, or there is none, it goes on top
  /// too.
  std::string add(std::string_view kind, const Contents& files, bool displaces = true);
  /// Returns where the files have gone that were in the way.
  Names commit();

 private:
  std::string keep(std::string_view kind, const Contents& files);

  FolderLock lock_;
  Path folder_;
  std::string run_;
  int64_t last_number_ = 0;
  std::map<std::string, Contents> kept_;       // By their folders.
  std::map<std::string, std::string> on_top_;  // The folder of each file that has a copy at the top.
};

/// The folders of a run's results of one kind, latest first.
Names saved_results(const Path& folder, std::string_view kind, const std::string& run);

/// One of a result's files, or nothing if it has none of that name. Throws InputError unless all are as they
/// were saved.
std::string read_result(const Path& folder, const std::string& result, const std::string& name);

/// Every file that the records list, the records, and the true copies at the top of the run.
Names files_of_results(const Path& folder);

}  // namespace icc
