#pragma once

#include <string>

#include "icc/run/run.hpp"
#include "run/transaction.hpp"

/// The results saved in a run. Each stays for good in a folder of its own, such as results/0003-effects, with
/// a record of its hashes. The latest also has copies at the top of the run.
namespace icc {

/// The kind under which files are kept that were in a result's way, and are no copy of any saved one.
constexpr std::string_view set_aside_kind = "earlier";

struct NewResult {
  std::string run;  ///< The id of the run that it is about.
  std::string kind;
  Files files;
  bool displaces = true;  ///< Whether it takes the place of the latest result of its kind.
};

/// Throws std::runtime_error if the folder holds another run by now.
Placement add_result(const Path& folder, const NewResult& result);

/// Makes a saved result the latest again.
Placement restore_result(const Path& folder, const std::string& run, const std::string& result);

/// The folders of a run's results of one kind, latest first.
Names saved_results(const Path& folder, std::string_view kind, const std::string& run);

/// Throws InputError unless all the result's files are as they were saved.
Files read_result(const Path& folder, const std::string& result);

/// Every file that the records list, and the records.
Names files_of_results(const Path& folder);

}  // namespace icc
