#include "cli/commands.hpp"

#include <format>
#include <iostream>

#include "cli/signals.hpp"
#include "icc/icc.hpp"
#include "io/file.hpp"
#include "services/parameters.hpp"

namespace icc {
namespace {

std::string account_of(const Convergence& convergence) {
  if (convergence.ending == Ending::nothing_to_train) return "nothing to train";
  return std::format("{} steps, stopped {}", with_commas(convergence.steps),
                     convergence.ending == Ending::plateau ? "when the held-out loss no longer fell"
                                                           : "at the limit on steps");
}

std::string account_of(const MechanismSummary& summary, const Names& parents) {
  Names parts{name_of(summary.law) + (parents.empty() ? "" : " given " + join(parents))};
  if (summary.refits > 0) {
    parts.push_back(std::format("refits {}, for waves {}, thresholds {}, look-up tables {}", summary.refits,
                                summary.waves, summary.thresholds, summary.tables));
  }
  parts.push_back(account_of(summary.convergence));
  return std::format("{}: {}", summary.variable, join(parts, "; "));
}

void log_training(const Fit& fit, const Console& console) {
  const Dag& graph = fit.run.graph();
  for (const MechanismSummary& summary : fit.run.flow.summaries)
    console.detail(account_of(summary, graph.names(graph.parents(graph.index(summary.variable)))));
  if (fit.network) console.detail("the MLP: " + account_of(*fit.network));
}

/// A run that is read-only costs a warning, and not the result.
void try_saving(const Console& console, const std::function<Placement()>& save) try {
  const Uninterrupted uninterrupted;
  for (const auto& file : save().set_aside)
    console.warn({std::format("{} was not a checked result, so it is not used; it is kept as {}",
                              Path(file).filename().string(), file)});
} catch (const WriteError& error) {
  if (error.code() != std::errc::permission_denied && error.code() != std::errc::read_only_file_system) throw;
  console.warn({std::format("the result is not saved: {}", error.what())});
}

/// One that writes a folder of its own from a problem.
template <typename Options>
class Training : public Command {
 public:
  Parameters bind() override {
    const Parameters own{parameter("out", out, "The folder to write in"),
                         parameter("force", force, "Replace earlier output there")};
    return parameters(problem) + own + parameters(options);
  }

 protected:
  explicit Training(Path usual_folder) : out(std::move(usual_folder)) {}

  Problem problem;
  Options options;
  Path out;
  bool force = false;
};

struct TrainCommand final : Training<FitOptions> {
  TrainCommand() : Training("run") {}

  void run(const Console& console) override {
    require_vacancy(out, force);
    Fit result = fit(problem, options, console.context());
    log_training(result, console);
    {
      const Uninterrupted uninterrupted;
      save_run(result, out, force);
    }
    console.print(result, result.run.warnings);
    console.info(std::format("Saved the run. Next: icc explain --model {}", out.string()));
  }
};

struct TrialsCommand final : Training<TrialsOptions> {
  TrialsCommand() : Training("trials") {}

  void run(const Console& console) override {
    require_trials_vacancy(out, force);
    const TrialResults results = trials(problem, options, console.context());
    console.print(results, results.warnings);
    save_trials(results, out);
    console.info("Saved the results and figures in " + out.string());
  }
};

/// One that reads a run.
template <typename Options>
class Analysis : public Command {
 public:
  Parameters bind() override {
    return Parameters{parameter("model", folder, "The folder that icc train wrote")} + parameters(options) +
           parameters(program);
  }

 protected:
  [[nodiscard]] Run open(const Context& context) const { return open_run(folder, context, program); }

  /// The result is saved even if nobody reads it to the end, and printed even if it cannot be saved.
  void finish(const Console& console, auto analysis) const {
    const Warnings warnings = analysis.about.warnings;
    const Result result = std::move(analysis);
    std::exception_ptr failure;
    try {
      try_saving(console, [&] { return save_result(result, folder); });
    } catch (...) {
      failure = std::current_exception();
    }
    console.print(result, warnings);
    if (failure) std::rethrow_exception(failure);
  }

  Path folder = "run";
  Program program;
  Options options;
};

class ExplainCommand final : public Analysis<ExplainOptions> {
 public:
  Parameters bind() override { return Analysis::bind() + parameters(rows_); }

  void run(const Console& console) override {
    const Context context = console.context();
    if (is_given(rows_.rows)) {
      refuse_others(changes_in(options), record_of(rows_), "with");
      finish(console, explain_rows(open(context), rows_, context));
    } else {
      refuse_others(changes_in(rows_), record_of(options), "without");
      finish(console, explain(open(context), options, context));
    }
  }

 private:
  static void refuse_others(const Json& given, const Json& heeded, std::string_view when) {
    for (const auto& [name, value] : given.items()) {
      if (!heeded.contains(name)) throw InvalidOption(name, std::format("has no meaning {} --rows", when));
    }
  }

  ExplainRowsOptions rows_;
};

struct EffectsCommand final : Analysis<EffectsOptions> {
  void run(const Console& console) override {
    const Context context = console.context();
    finish(console, effects(open(context), options, context));
  }
};

struct GapCommand final : Analysis<GapOptions> {
  void run(const Console& console) override {
    const Context context = console.context();
    finish(console, gap(open(context), options, context));
  }
};

/// Its result is saved in the new run.
class DiffCommand final : public Analysis<DiffOptions> {
 public:
  DiffCommand() { folder.clear(); }

  Parameters bind() override {
    Parameters runs{parameter("old", old_folder_, "The earlier run"),
                    parameter("new", folder, "The later run")};
    for (Parameter& each : runs) each.is_positional = true;
    return runs + parameters(options) + parameters(program) +
           Parameters{parameter("old-predictor-command", old_command_,
                                "The earlier run's program, if it is another")};
  }

  void run(const Console& console) override {
    if (old_folder_.empty() || folder.empty())
      throw InputError("icc diff needs two runs", "name them, as in icc diff OLD NEW");
    const Context context = console.context();
    Program old_program{old_command_, program.timeout};
    if (old_command_.empty() && needs_program(old_folder_)) {
      old_program = program;
      if (!needs_program(folder)) program = {};
    }
    finish(console, diff(open_run(old_folder_, context, old_program), open(context), options, context));
  }

 private:
  Path old_folder_;
  std::string old_command_;
};

class CheckCommand final : public Analysis<CheckOptions> {
 public:
  Parameters bind() override {
    return Analysis::bind() +
           Parameters{
               parameter("write-graph", graph_, "Save the graph with the edges that the data need, as DOT")};
  }

  void run(const Console& console) override {
    if (!graph_.empty() && !position_of({".dot", ".gv"}, extension_of(graph_)))
      throw InvalidOption("write-graph", "must name a file that ends in .dot");
    const Context context = console.context();
    const Run run = open(context);
    const Check result = check(run, options, context);
    finish(console, result);
    if (!graph_.empty()) write_file(graph_, render_dot(mended_graph(run, result)));
  }

 private:
  Path graph_;
};

struct SampleCommand final : Analysis<SampleOptions> {
  void run(const Console& console) override {
    const Context context = console.context();
    Sample rows = sample(open(context), options);
    for (Variable& variable : rows.variables) {
      variable.name = Console::for_output(variable.name);
      std::ranges::transform(variable.levels, variable.levels.begin(), Console::for_output);
    }
    write_sample(std::cout, rows, console.wants_json() ? SampleFormat::json : SampleFormat::csv, context);
    console.warn(describe(rows.warnings));
  }
};

struct CompareCommand final : Analysis<CompareOptions> {
  void run(const Console& console) override {
    const Context context = console.context();
    const Run run = open(context);
    std::optional<Explanation> shares = recall_explanation(folder, run, options.focus);
    if (!shares && options.wants(Method::icc)) {
      shares = explain(run, {.focus = options.focus}, context);
      try_saving(console, [&] { return save_result(*shares, folder, Precedence::backing); });
    }
    finish(console, compare(run, options, context, shares));
  }
};

class ReportCommand final : public Analysis<Focus> {
 public:
  Parameters bind() override {
    return Analysis::bind() +
           Parameters{parameter("out", page_, "Write the page here, and leave the run as it is"),
                      parameter("title", title_, "The page's title [what it explains]")};
  }

  void run(const Console& console) override {
    if (!page_.empty()) require_page_name(page_);
    const Context context = console.context();
    const Run run = open(context);
    Review result = review(run, options, context, recall(folder, run, options));
    result.title = title_;
    if (page_.empty()) {
      try_saving(console, [&] { return save_report(result, folder); });
      if (result.page.empty())
        throw InputError(folder.string() + " is read-only",
                         "write the page elsewhere, as with --out report.html");
    } else {
      save_page(result, page_);
    }
    console.print(result, result.about.warnings);
  }

 private:
  Path page_;
  std::string title_;
};

}  // namespace

std::vector<CommandEntry> all_commands() {
  using std::make_shared;
  return {
      {"train", "Learn the causal flow, and a predictor unless you bring one", make_shared<TrainCommand>()},
      {"explain", "Share out the prediction's variance, or explain single rows",
       make_shared<ExplainCommand>()},
      {"check", "Test the predictor, the flow and the graph against the data", make_shared<CheckCommand>()},
      {"effects", "Total, direct and indirect effects on the prediction", make_shared<EffectsCommand>()},
      {"gap", "Split the gap between groups into direct, indirect and confounded parts",
       make_shared<GapCommand>()},
      {"diff", "Share the change between two runs among the mechanisms and the model",
       make_shared<DiffCommand>()},
      {"sample", "Write rows from the flow as CSV", make_shared<SampleCommand>()},
      {"compare", "Set ICC beside SHAP, LIME and others, with PGI and PGU", make_shared<CompareCommand>()},
      {"report", "Write report.html, running whatever the run lacks", make_shared<ReportCommand>()},
      {"trials", "Train plain and guided networks in pairs, and score both under a shift",
       make_shared<TrialsCommand>()}};
}

}  // namespace icc
