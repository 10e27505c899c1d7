#pragma once

#include "icc/report/render.hpp"

/// Each of these changes a folder all at once or not at all, and throws WriteError if it cannot.
namespace icc {

/// Gives the run its id, so save it before any analysis whose result is to be saved.
void save_run(Fit& fit, const Path& folder, bool force = false);

enum class Precedence : uint8_t {
  latest,   ///< It takes over the usual file names.
  backing,  ///< It was made for another result, and takes them only if they are free.
};

/// Adds the result of an analysis to its run's folder. No earlier result is lost.
/// Throws std::runtime_error if the folder holds another run by now.
Placement save_result(const Result& result, const Path& folder, Precedence precedence = Precedence::latest);

/// Adds the page, and as its backing those of its four results that are new. The page names their folders.
Placement save_report(Review& review, const Path& folder);

/// Throws InputError unless `path` names an HTML file, which may be replaced.
void require_page_name(const Path& path);
/// The page alone, anywhere.
void save_page(Review& review, const Path& path);

/// Throws InputError if the folder cannot be written, or holds anything but earlier trials, unless `force` is
/// set.
void require_trials_vacancy(const Path& folder, bool force);
void save_trials(const TrialResults& results, const Path& folder);

}  // namespace icc
