#include "icc/attribution/estimate_icc.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "icc/core/error.hpp"
#include "icc/tensor/parallel.hpp"
#include "icc/tensor/random.hpp"

namespace icc {
namespace {

/// Each step's part of the variance, summed over outputs: [d, walks] from `y` [outputs, d + 1, walks].
Tensor jansen_increments(const Tensor& y, Aggregate aggregate) {
  const Tensor before = y.slice(1, 0, -1);
  const Tensor after = y.slice(1, 1);
  const Tensor end = y.slice(1, -1);
  // ((before - end)^2 - (after - end)^2) / 2. Backwards the walk is just as likely a Shapley ordering, and
  // the mean of the two readings is the shorter product.
  const Tensor lever =
      aggregate == Aggregate::shapley ? end - y.slice(1, 0, 1) : (end - before) + (end - after);
  return ((after - before) * lever).sum(0) / 2;
}

/// Sums of increments over ever more walks, for each scramble of each model.
///
/// A scramble deals its batches in turn to a few lanes. A lane is one task with its own running sum, so
/// memory does not grow with the walks and no number depends on which thread ran it.
class Tally {
 public:
  Tally(const Predictor& predictor, const Ensemble& models, const IccOptions& options)
      : predictor_(&predictor),
        models_(&models),
        options_(&options),
        players_(*models.front(), predictor),
        budget_(options.budget.value_or(9'000'000 + (100'000 * players_.size()))),
        scrambles_(std::ssize(models) * scrambles_per_model(std::ssize(models))),
        batch_size_(walks_per_batch(players_, options.device)),
        lanes_(scrambles_ * lanes_per_scramble) {
    while (batch_size_ > 1 && predictions(1) > budget_) batch_size_ /= 2;
    for (int64_t scramble = 0; scramble < scrambles_; ++scramble) {
      points_.emplace_back(players_.walk_dimensions(), batch_size_,
                           options.seed.child("points").child(scramble), options.device);
    }
    sums_ = at::zeros({scrambles_, lanes_per_scramble, players_.size()},
                      at::device(options.device).dtype(at::kDouble));
  }

  [[nodiscard]] const Players& players() const { return players_; }
  [[nodiscard]] int64_t batches() const { return batches_; }
  [[nodiscard]] int64_t affordable_batches() const { return std::max<int64_t>(1, budget_ / predictions(1)); }
  [[nodiscard]] int64_t predictions(int64_t batches) const {
    return batches * scrambles_ * batch_size_ * (players_.size() + 1);
  }
  /// [models, scrambles, players]
  [[nodiscard]] Tensor sums() const {
    return sums_.sum(1).cpu().view({std::ssize(*models_), -1, players_.size()});
  }

  /// Brings every scramble up to `batches`.
  void extend(int64_t batches, const Progress& progress) {
    std::atomic<int64_t> done = batches_ * scrambles_;
    // A GPU runs one queue, and threads feeding it would each hold a batch's memory.
    const int threads = options_->device.is_cpu() ? options_->threads : 4;
    parallel_for(std::ssize(lanes_), threads, [&](int64_t lane) {
      const c10::InferenceMode inference;
      for (int64_t batch = batches_; batch < batches; ++batch) {
        if (batch % lanes_per_scramble != lane / scrambles_) continue;
        add_batch(lane, batch);
        report(progress, static_cast<double>(++done) / static_cast<double>(scrambles_));
      }
    });
    batches_ = batches;
  }

 private:
  static constexpr int64_t lanes_per_scramble = 4;

  void add_batch(int64_t lane, int64_t batch) {
    const int64_t scramble = lane % scrambles_;
    auto& make_walks = lanes_[lane];
    if (!make_walks)
      make_walks.emplace(players_, options_->aggregate, options_->seed.child("orders").child(lane));
    const Walks walks = (*make_walks)(points_[scramble].block(batch));
    const auto& model = *(*models_)[scramble * std::ssize(*models_) / scrambles_];
    const Tensor increments =
        jansen_increments(predict_along(walks, players_, model, *predictor_), options_->aggregate);
    sums_[scramble][lane / scrambles_].add_(steps_to_players(increments, walks).sum(1));
  }

  const Predictor* predictor_;
  const Ensemble* models_;
  const IccOptions* options_;
  Players players_;
  int64_t budget_;
  int64_t scrambles_;
  int64_t batch_size_;
  int64_t batches_ = 0;
  std::vector<SobolSequence> points_;
  std::vector<std::optional<WalkMaker>> lanes_;
  Tensor sums_;
};

/// A model's share is a ratio of sums over its scrambles. Each scramble is given that ratio plus its own
/// first-order pull on it, so that their mean is the ratio and their spread is its error.
Tensor share_replicates(const Tensor& sums) {
  const Tensor variances = sums.sum(2, /*keepdim=*/true);
  const Tensor variance = variances.mean(1, /*keepdim=*/true);
  const Tensor share = sums.mean(1, /*keepdim=*/true) / variance;
  return share + ((sums - (share * variances)) / variance);
}

/// [players, nodes + groups]: which players each reported share adds up.
Tensor membership(const Dag& graph, const Players& players, const Groups& groups) {
  const Tensor nodes = at::eye(graph.size(), at::kDouble).index_select(0, index_tensor(players.nodes));
  std::vector<Tensor> columns{nodes};
  for (const auto& [name, members] : groups) {
    columns.push_back(nodes.index_select(1, index_tensor(graph.indices(members))).amax(1, /*keepdim=*/true));
  }
  return at::cat(columns, 1);
}

IccResult result_of(const Tensor& replicates, const Dag& graph, const IccOptions& options) {
  IccResult result;
  auto group = options.groups.begin();
  for (const Estimate& estimate : summarise(replicates)) {
    if (const auto node = std::ssize(result.variables); node < graph.size()) {
      result.variables.push_back({estimate, graph.name(node)});
    } else {
      result.groups.push_back({estimate, (group++)->first});
    }
    result.worst_error = std::max(result.worst_error, estimate.standard_error);
  }
  result.converged = result.worst_error < options.tolerance;
  return result;
}

}  // namespace

const Share& IccResult::operator[](std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Share::name);
  if (found == variables.end()) throw std::out_of_range("no variable is named " + std::string(name));
  return *found;
}

IccResult estimate_icc(const Predictor& predictor, const Ensemble& models, const IccOptions& options,
                       const Progress& progress) {
  use_serial_kernels();
  const Dag& graph = models.front()->graph();
  Tally tally(predictor, models, options);
  const Tensor reported = membership(graph, tally.players(), options.groups);
  const auto affordable = static_cast<double>(tally.affordable_batches());

  double needed = affordable;
  for (double batches = 1;;) {
    tally.extend(static_cast<int64_t>(batches), [&](double done) { report(progress, done / needed); });
    const Tensor sums = tally.sums();
    if (!sums.isfinite().all().item<bool>()) {
      throw InputError("the predictor gave an infinite or undefined output on rows drawn from the flow");
    }
    // A rare event can be missing from the first draws, or from one resample altogether.
    const Tensor varies = sums.sum({1, 2}) > 0;
    double growth = 2;
    if (varies.any().item<bool>()) {
      IccResult result = result_of(share_replicates(sums.index({varies})).matmul(reported), graph, options);
      result.evaluations = tally.predictions(tally.batches());
      const bool all_seen = varies.all().item<bool>() || result.evaluations > 1'000'000;
      if ((result.converged && all_seen) || batches >= affordable) return result;
      const double shortfall = std::pow(result.worst_error / options.tolerance, 2);
      needed = std::min(affordable, std::ceil(batches * std::max(shortfall, 1.25)));
      growth = std::clamp(shortfall, 1.25, 2.0);
    } else if (batches >= affordable || tally.predictions(tally.batches()) > 1'000'000) {
      throw InputError("the prediction is constant, so there is no variance to share out",
                       "check that the predictor reads the right columns, and that they vary");
    }
    batches = std::min(affordable, std::ceil(batches * growth));
  }
}

}  // namespace icc
