#pragma once

#include <functional>

#include "icc/io/file.hpp"
#include "icc/io/json.hpp"

namespace icc {

/// The version of the run directory and of every JSON document.
constexpr int format_version = 1;

/// Throws InputError unless a run can go at `folder`: it is new or empty, or is a run and `force` is set.
void require_vacancy(const Path& folder, bool force);

/// Makes the run in a hidden folder beside `folder`, then swaps it in, so that it appears whole or not at
/// all. `fill` writes the files and returns the manifest, which gains their hashes. Whatever the user put
/// in an earlier run is kept; that run's own results go with it.
void publish_run(const Path& folder, bool force, const std::function<Json(const Path& draft)>& fill);

/// Throws InputError unless `folder` is a run of this format whose files all match their hashes.
Json read_manifest(const Path& folder);

}  // namespace icc
