#include "icc/report/save.hpp"

#include "icc/core/error.hpp"
#include "run/results.hpp"
#include "run/run_directory.hpp"
#include "services/result_keys.hpp"

namespace icc {

void save_run(Fit& fit, const Path& folder, bool force) {
  fit.run.id = write_run(fit.run, folder, force, render_files(fit));
}

Placement save_result(const Result& result, const Path& folder, Precedence precedence) {
  const auto save = [&]<typename Kind>(const Kind& analysis) -> Placement {
    if constexpr (requires { kind_of(Of<Kind>{}); }) {
      const Contents files = contents_of(result);
      ResultWriter writer(folder, analysis.about.run);
      return {writer.add(kind_of(Of<Kind>{}), files, precedence == Precedence::latest), writer.commit()};
    } else {
      throw std::invalid_argument("only an analysis of a run can be saved as its result");
    }
  };
  return std::visit(save, result);
}

Placement save_report(Review& review, const Path& folder) {
  Review saved = review;
  ResultWriter writer(folder, review.about.run);
  const auto keep = [&]<typename Kind>(Kind& result, bool displaces) {
    if (result.about.saved_in.empty())
      result.about.saved_in = writer.add(kind_of(Of<Kind>{}), contents_of(result), displaces);
  };
  keep(saved.explanation, false);
  keep(saved.effects, false);
  keep(saved.check, false);
  if (saved.comparison) keep(*saved.comparison, false);
  keep(saved, true);
  const Names set_aside = writer.commit();
  review = saved;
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
