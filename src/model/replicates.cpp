#include "model/replicates.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <atomic>
#include <bit>
#include <cmath>

#include "icc/core/error.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

class Lanes {
 public:
  Lanes(const Experiment& experiment, const Context& context)
      : experiment_(&experiment),
        points_(scramble_count(experiment.models)),
        sums_(lane_count(experiment.models)) {
    parallel_for(std::ssize(points_), context, [&](int64_t scramble) {
      points_[scramble] = std::make_unique<SobolSequence>(experiment.dimensions, experiment.batch_size,
                                                          experiment.seed(scramble), context.device);
    });
  }

  /// Brings every scramble up to `batches`, of the `expected` in all.
  void extend(int64_t batches, double expected, Context context) {
    const int64_t scrambles = std::ssize(points_);
    std::atomic<int64_t> done = batches_ * scrambles;
    // A GPU runs one queue, and threads feeding it would each hold a batch's memory.
    if (!context.device.is_cpu()) context.threads = 4;
    parallel_for(std::ssize(sums_), context, [&](int64_t lane) {
      const c10::InferenceMode inference;
      const int64_t scramble = lane % scrambles;
      for (int64_t batch = batches_; batch < batches; ++batch) {
        if (batch % (std::ssize(sums_) / scrambles) != lane / scrambles) continue;
        const Tensor measures = experiment_->measure({scramble * experiment_->models / scrambles, scramble,
                                                      lane, batch, points_[scramble]->block(batch)});
        sums_[lane] = sums_[lane].defined() ? sums_[lane] + measures : measures;
        context.report(static_cast<double>(++done) / static_cast<double>(scrambles) / expected);
      }
    });
    batches_ = batches;
  }

  /// [models, scrambles, measures]
  [[nodiscard]] Tensor means() const {
    std::vector<Tensor> used = sums_;
    std::erase_if(used, [](const Tensor& sum) { return !sum.defined(); });
    const Tensor sums = at::stack(used).cpu().unflatten(0, {-1, std::ssize(points_)}).sum(0);
    return sums.div_(batches_).unflatten(0, {experiment_->models, -1});
  }

 private:
  const Experiment* experiment_;
  std::vector<std::unique_ptr<const SobolSequence>> points_;
  std::vector<Tensor> sums_;
  int64_t batches_ = 0;
};

Tally tally_of(const Experiment& experiment, const Tensor& means, int64_t batches) {
  if (!means.isfinite().all().item<bool>())
    throw InputError("the predictor gave an infinite or undefined output " + experiment.where);
  const Tensor replicates = experiment.statistic ? experiment.statistic(means) : means;
  if (replicates.size(0) == 0) return {.estimates = {}, .batches = batches};
  const Estimates estimates = summarise(replicates, experiment.widening);
  return {estimates, replicates.size(0), batches, estimates.errors.max().item<double>()};
}

}  // namespace

Batching::Batching(int64_t draws, int64_t models, int64_t largest) {
  const int64_t each = std::max<int64_t>(1, draws / scramble_count(models));
  size = static_cast<int64_t>(std::bit_floor<uint64_t>(std::min(each, largest)));
  count = (each + size - 1) / size;
}

Estimate Estimates::operator[](int64_t quantity) const {
  const auto at = [&](const Tensor& all) { return all.accessor<double, 1>()[quantity]; };
  return {at(values), at(errors), at(values) - at(margins), at(values) + at(margins)};
}

double t_975(double degrees_of_freedom) {
  return boost::math::quantile(boost::math::students_t(degrees_of_freedom), 0.975);
}

double margin_per_sd(int64_t models) {
  const auto count = static_cast<double>(models);
  return t_975(count - 1) * std::sqrt(1 + (1 / count));
}

Estimates summarise(const Tensor& replicates, double widening) {
  const auto models = static_cast<double>(replicates.size(0));
  const auto scrambles = static_cast<double>(replicates.size(1));
  const Tensor by_model = replicates.mean(1);
  const Tensor errors = (replicates.var(at::IntArrayRef{1}).mean(0) / (models * scrambles)).sqrt();
  Tensor margins = errors * t_975(models * (scrambles - 1));
  if (models > 1)
    margins =
        margins.maximum(by_model.std(at::IntArrayRef{0}) * margin_per_sd(replicates.size(0)) * widening);
  return {by_model.mean(0), errors, margins, by_model};
}

Tally replicate(const Experiment& experiment, const Stopping& stopping, const Context& context) {
  Lanes lanes(experiment, context);
  const auto most = static_cast<double>(stopping.most_batches);
  double expected = most;
  for (double batches = stopping.allowance ? 1 : most;;) {
    lanes.extend(static_cast<int64_t>(batches), expected, context);
    Tally tally = tally_of(experiment, lanes.means(), static_cast<int64_t>(batches));
    if (!stopping.allowance) return tally;
    const double shortfall =
        tally.models == 0
            ? 2
            : (tally.estimates.errors / stopping.allowance(tally.estimates)).square().max().item<double>();
    tally.converged = shortfall < 1;
    if (batches >= most) return tally;
    const bool waits = tally.models < experiment.models && tally.batches <= stopping.patience;
    if (!waits && (tally.models == 0 || shortfall < 1)) return tally;
    expected = std::min(most, std::ceil(batches * std::max(shortfall, 1.25)));
    batches = std::min(most, std::ceil(batches * std::clamp(shortfall, 1.25, 2.0)));
  }
}

}  // namespace icc
