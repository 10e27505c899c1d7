#pragma once

#include <string>

#include "icc/core/text.hpp"
#include "icc/model/dataset.hpp"
#include "support/files.hpp"

namespace icc::test {

struct Output {
  int status;
  std::string out;
  std::string err;
};

/// Runs the command line in this process.
Output icc(const Names& arguments);
/// The same with --json. Throws unless it succeeds.
Json icc_json(Names arguments);
/// Trains into a new folder, and returns it.
std::string train(const Names& arguments);
/// Trains on a config in configs/.
std::string train_shipped(const std::string& name, Names arguments = {});

/// Writes the rows as CSV, and returns the path.
std::string csv_file(const std::string& name, const Dataset& data);
/// The item of `list` whose `key` is `name`.
Json named(const Json& list, const std::string& name, const std::string& key = "name");

}  // namespace icc::test
