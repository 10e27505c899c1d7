#pragma once

#include "icc/run/program.hpp"
#include "icc/run/run.hpp"

namespace icc {

/// Saves the run whole or not at all, with the `extras`, and returns its id. An earlier run goes, with its
/// saved results. The user's own files stay.
std::string write_run(const Run& run, const Path& folder, bool force, const Files& extras);

/// Throws InputError unless `folder` holds a whole run of a released format. The caller holds its lock.
Run read_run(const Path& folder, at::Device device, const Program& program);

}  // namespace icc
