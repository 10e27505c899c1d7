#include "services/train.hpp"

#include <atomic>
#include <format>
#include <numeric>

#include "flow/resamples.hpp"
#include "icc/model/blanks.hpp"
#include "model/filler.hpp"
#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

class Networks {
 public:
  Networks(const Prepared& problem, const FitOptions& options, Split split)
      : problem_(&problem),
        options_(&options),
        guidance_(resolve_guidance(options.guidance, problem)),
        split_(std::move(split)) {}

  void train_predictor(Fit& result, const Context& context) const {
    const Seed seed = options_->seed;
    const MlpTask task = task_on(split_.training);
    const Dataset validation = problem_->validation.value_or(split_.validation);
    const Network network = task.untrained(1, seed.child("weights"));
    if (guidance_ || problem_->shifted) {
      result.history =
          train_with_history(task, network, validation, problem_->shifted ? &*problem_->shifted : nullptr,
                             guidance_.has_value(), seed.child("batches"), context);
      result.network = result.history->convergence;
    } else {
      result.network = task.train(network, validation, false, seed.child("batches"), {}, context);
    }
    result.run.model = std::make_shared<Mlp>(task.finish(network));
  }

  /// From weights of its own, on the rows that its flow learns from.
  [[nodiscard]] std::shared_ptr<const Mlp> sibling(const Resamples& rows, int64_t member,
                                                   const Context& context) const {
    const Seed seed = Seed(options_->seed).child("siblings").child(member);
    const auto some = [&](const Tensor& which) {
      return Dataset{split_.learning.variables,
                     take_rows(split_.learning.values, which[member].slice(0, 0, most_rows))};
    };
    const MlpTask task = task_on(some(rows.training));
    const Network network = task.untrained(1, seed.child("weights"));
    const Dataset held_out = where_seen(some(rows.held_out), problem_->outcome.name);
    task.train(network, problem_->validation.value_or(held_out.rows() > 0 ? held_out : split_.validation),
               guidance_.has_value(), seed.child("batches"), {}, context);
    return std::make_shared<Mlp>(task.finish(network));
  }

 private:
  /// A sibling has a copy of its rows. Beyond this many, its luck is all in its weights and batches.
  static constexpr int64_t most_rows = 250'000;

  [[nodiscard]] MlpTask task_on(const Dataset& rows) const {
    return {rows, problem_->inputs, problem_->outcome, options_->network, guidance_};
  }

  const Prepared* problem_;
  const FitOptions* options_;
  std::optional<Guidance> guidance_;
  Split split_;
};

/// As many rows as any check or baseline uses.
void fill_rows(Run& run, Seed seed, const Context& context) {
  constexpr int64_t most = 20'000;
  const int64_t nodes = run.graph().size();
  if (!has_blanks(run.data.values.slice(0, 0, nodes))) return;
  const Split split = run.split();
  run.filled_cuts = {std::min(most, run.cuts.training), std::min(most, run.cuts.validation)};
  run.filled = at::cat({split.learning.slice(0, most).values, split.test.slice(0, most).values}, 1);
  const Tensor own = run.filled.slice(0, 0, nodes);
  own.copy_(fill_blanks(run.flow.members(), own, seed, context));
}

}  // namespace

void add_alternatives(Run& run, const std::vector<Candidate>& candidates, const FitOptions& options,
                      const Context& context) {
  if (candidates.empty()) return;
  context.begin(std::format("Training the flow under {} other graph{}", candidates.size(),
                            candidates.size() == 1 ? "" : "s"));
  // The run's own flow shows the doubt of few rows. Many graphs, or mended ones, need only show where they
  // differ.
  FlowOptions own = options.flow;
  Dataset rows = run.whole_split().learning;
  if (candidates.size() >= 6 || candidates.front().weight == 0) {
    own.members = std::min<int64_t>(own.members, 2);
    own.refits = std::min<int64_t>(own.refits, 2);
    own.hasty = true;
    own.loss = FlowLoss::conditional_mmd;  // It alone can keep the mechanisms that stay.
    rows = rows.slice(0, 20'000);
  }
  std::vector<CausalFlow> known{run.flow};
  for (const auto& [graph, weight] : candidates) {
    known.push_back(learn_flow(graph, rows, own, Seed(options.seed).child("flow"), context.part(), known));
    known.back().blocks = run.flow.blocks;
    run.alternatives.push_back({known.back(), weight});
    context.report(static_cast<double>(known.size() - 1) / static_cast<double>(candidates.size()));
  }
}

void train(Fit& result, const Prepared& problem, const FitOptions& options, const Context& context) {
  Run& run = result.run;
  const Dataset learning = run.split().learning;
  const Networks networks(problem, options, run.split());
  context.begin(std::format("Training {} on {} rows",
                            problem.model ? "the flow" : "the predictor and the flow",
                            with_commas(learning.rows())));

  const Seed flow_seed = Seed(options.seed).child("flow");
  const int64_t count = problem.model ? 0 : options.flow.members;
  const Resamples rows =
      count > 1 ? resample(learning.rows(), count, flow_seed, context.device) : Resamples{};
  run.siblings.resize(std::max<int64_t>(0, count - 1));
  std::vector<std::atomic<double>> done(1 + count);
  parallel_for(1 + count, context, [&](int64_t part) {
    const Context own = context.part([&](double fraction) {
      done[part] = fraction;
      context.report(std::accumulate(done.begin(), done.end(), 0.0) / static_cast<double>(done.size()));
    });
    if (part == 0)
      run.flow = problem.lender ? problem.lender->flow
                                : learn_flow(problem.graph, learning, options.flow, flow_seed, own);
    if (part == 1) networks.train_predictor(result, own);
    if (part > 1) run.siblings[part - 2] = networks.sibling(rows, part - 1, own);
  });
  run.flow.blocks = problem.blocks;
  run.tiers = problem.tiers;
  fill_rows(run, Seed(options.seed).child("fills"), context);
  if (problem.lender) run.alternatives = problem.lender->alternatives;
  if (!problem.lender) add_alternatives(run, problem.others, options, context);
  context.freed_memory();
}

}  // namespace icc
