#include "icc/services/saved.hpp"

#include <format>
#include <ranges>

#include "icc/core/error.hpp"
#include "loaded/loaded_model.hpp"
#include "run/results.hpp"
#include "run/run_directory.hpp"
#include "services/result_keys.hpp"
#include "services/session.hpp"

namespace icc {
namespace {

template <typename Result>
Result read_saved(const Path& folder, const std::string& place,
                  const std::string& name = kind_of(Of<Result>{})) try {
  auto result = Json::parse(read_result(folder, place, name + ".json")).template get<Result>();
  result.about.saved_in = place;
  return result;
} catch (const Json::exception& error) {
  throw InputError(std::format("{} is damaged: {}", (folder / place).string(), error.what()),
                   "restore it, or delete that folder and run its command again");
}

template <typename Result>
std::optional<Result> latest(const Path& folder, const Run& run, const Focus& focus,
                             bool (*is_full)(const Result&)) {
  const About wanted = Session(run, focus, {}).about;
  const FolderLock lock(folder, FolderLock::Access::read);
  for (const auto& place : saved_results(folder, kind_of(Of<Result>{}), run.id)) {
    auto result = read_saved<Result>(folder, place);
    if (result.about.output == wanted.output && result.about.seed == wanted.seed && is_full(result))
      return result;
  }
  return std::nullopt;
}

/// The latest answer to each.
void recall_questions(const Path& folder, const Run& run, Findings& found) {
  const FolderLock lock(folder, FolderLock::Access::read);
  for (const auto& place : saved_results(folder, kind_of(Of<Gaps>{}), run.id)) {
    const auto gaps = read_saved<Gaps>(folder, place);
    const auto question = [](const Gaps& it) {
      return std::tie(it.about.output, it.feature, it.options.from, it.options.to);
    };
    if (std::ranges::count(found.gaps, question(gaps), question) == 0) found.gaps.push_back(gaps);
  }
  if (const Names places = saved_results(folder, kind_of(Of<Diff>{}), run.id); !places.empty())
    found.diff = read_saved<Diff>(folder, places.front());
  if (const Names places = saved_results(folder, kind_of(Of<ExplainedRows>{}), run.id); !places.empty())
    found.row_summary = read_saved<RowSummary>(folder, places.front(), std::string(row_summary_name));
}

}  // namespace

bool needs_program(const Path& folder) { return exists(folder / program_file); }

Run open_run(const Path& folder, const Context& context, const Program& program) {
  const SerialKernels serial;
  const FolderLock lock(folder, FolderLock::Access::read);
  Run run = read_run(folder, context.device, program);
  for (const Names checks = saved_results(folder, kind_of(Of<Check>{}), run.id);
       const auto& place : checks | std::views::reverse)
    heed(run, read_saved<Check>(folder, place));
  return run;
}

std::optional<Explanation> recall_explanation(const Path& folder, const Run& run, const Focus& focus) {
  return latest<Explanation>(folder, run, focus,
                             [](const Explanation& saved) { return !saved.options.aggregate; });
}

Findings recall(const Path& folder, const Run& run, const Focus& focus) {
  Findings found{
      recall_explanation(folder, run, focus),
      latest<Effects>(folder, run, focus, [](const Effects& saved) { return saved.options.feature.empty(); }),
      latest<Check>(folder, run, focus,
                    [](const Check& saved) { return saved.options.sample >= CheckOptions().sample; }),
      latest<Comparison>(folder, run, focus,
                         [](const Comparison& saved) { return saved.options.methods.empty(); })};
  recall_questions(folder, run, found);
  return found;
}

}  // namespace icc
