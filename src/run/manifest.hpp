#pragma once

#include "io/file.hpp"
#include "io/json.hpp"

/// A run's manifest.json: what makes a folder a run, and what shows that it is whole.
namespace icc {

constexpr int run_format = 2;
constexpr std::string_view manifest_name = "manifest.json";

bool is_run(const Path& folder);

/// Adds the format, the hashes of the files in `folder` and a seal over it all, and writes it there.
/// Returns the run's id.
std::string write_manifest(const Path& folder, const Json& description);

/// Throws InputError unless `folder` is a run whose manifest is as it was written.
Json read_manifest(const Path& folder);
std::string run_id(const Json& manifest);

/// Throws InputError, with the `hint`, unless each file in `hashes` is there and matches.
void verify_files(const Path& folder, const Json& hashes, const std::string& hint);

}  // namespace icc
