#include "icc/report/save.hpp"

#include "icc/core/error.hpp"
#include "run/manifest.hpp"
#include "run/results.hpp"
#include "run/run_directory.hpp"
#include "services/result_keys.hpp"

namespace icc {
namespace {

/// Every name that a result may have at the top of a run.
Names result_files() {
  return split(
      "train.json history.csv wasserstein.csv explain.json explain.csv faithfulness.csv explain-rows.json "
      "explain-rows.csv "
      "check.json check.csv effects.json effects.csv compare.json compare.csv compare-curves.csv "
      "compare-rows.csv report.html figures/shares.svg figures/graph.svg figures/effects.svg "
      "figures/columns.svg figures/components.svg figures/attributions.svg figures/faithfulness.svg",
      ' ');
}

}  // namespace

void save_run(Fit& fit, const Path& folder, bool force) {
  fit.run.id =
      write_run(fit.run, folder, force, render_files(fit), is_run(folder) ? result_files() : Names{});
}

Placement save_result(const Result& result, const Path& folder, Precedence precedence) {
  const auto save = [&]<typename Kind>(const Kind& analysis) -> Placement {
    if constexpr (requires { kind_of(Of<Kind>{}); }) {
      return add_result(folder, {analysis.about.run, kind_of(Of<Kind>{}), render_files(result),
                                 precedence == Precedence::latest});
    } else {
      throw std::invalid_argument("only an analysis of a run can be saved as its result");
    }
  };
  return std::visit(save, result);
}

Placement save_report(Review& review, const Path& folder) {
  Names set_aside;
  const auto place = [&](auto& result) {
    About& about = result.about;
    const Placement placement = about.saved_in.empty() ? save_result(result, folder)
                                                       : restore_result(folder, about.run, about.saved_in);
    about.saved_in = placement.result;
    std::ranges::copy(placement.set_aside, std::back_inserter(set_aside));
  };
  place(review.explanation);
  place(review.effects);
  place(review.check);
  place(review.comparison);
  place(review);
  review.page = folder / "report.html";
  return {review.about.saved_in, set_aside};
}

void require_page_name(const Path& path) {
  if (!position_of({".html", ".htm"}, extension_of(path)) || is_directory(path))
    throw InputError(path.string() + " is not the name of an HTML file", "give one such as report.html");
}

void save_page(Review& review, const Path& path) {
  require_page_name(path);
  make_folder(absolute(path).parent_path());
  write_file(path, render_page(review));
  review.page = path;
}

void require_trials_vacancy(const Path& folder, bool force) {
  require_writable(folder);
  const FolderLock lock(folder, FolderLock::Access::read);
  if (!force && exists(folder) && !is_empty(folder) && !exists(folder / "trials.json"))
    throw InputError(folder.string() + " holds other files",
                     "write there anyway with --force, or choose another --out");
}

void save_trials(const TrialResults& results, const Path& folder) {
  const Files files = render_files(results);
  make_folder(folder);
  FolderLock(folder, FolderLock::Access::change)
      .commit([&](const Path& draft) { write_files(draft, files); }, names_of(files));
}

}  // namespace icc
