#include "flow/conditional_mmd.hpp"

#include <algorithm>

#include "flow/examples.hpp"

namespace icc {
namespace {

/// A table is long if one pass over it takes more steps than this.
constexpr int64_t hasty_steps_per_check = 32;

/// One mechanism, with its table.
class Student {
 public:
  Student(const Mechanism& mechanism, const std::vector<Tensor>& table)
      : mechanism_(&mechanism), examples_(mechanism, table) {}

  template <typename Measure>
  [[nodiscard]] double mean(const Batches& batches, Measure by_row) const {
    return batches.mean([&](const Batch& batch) {
      const Tensor law = mechanism_->features_to_law(examples_.features(batch.rows));
      return batch.total(std::invoke(by_row, mechanism_->family(), law, examples_.codes(batch.rows)));
    });
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): it is called to train.
  Convergence fit(const Batches& training, const Batches& judged, const Schedule& schedule,
                  const Context& context) const {
    const auto gradients = [&](int64_t step) {
      const Batch batch = training[step];
      return mechanism_->conditioner().gradients(examples_.features(batch.rows), [&](const Tensor& outputs) {
        return mechanism_->family().gradient(outputs, examples_.codes(batch.rows),
                                             batch.weights.unsqueeze(1));
      });
    };
    return minimise(mechanism_->parameters(),
                    {.validation = [&] { return mean(judged, &Family::score); }, .gradients = gradients},
                    schedule, context);
  }

  [[nodiscard]] const Mechanism& mechanism() const { return *mechanism_; }

 private:
  const Mechanism* mechanism_;
  Examples examples_;
};

/// Most mechanisms are smooth, and a test follows for those that are not. So the first fit takes long
/// strides, and gives up gains that move a share by a thousandth of itself. On a long table, one long mean
/// takes the place of the last plateau. On a short one, strides would overshoot the moment to stop.
Schedule hastened(Schedule schedule, const Batches& batches) {
  if (batches.rows() < 2000) return schedule;
  schedule.learning_rate *= 3;
  schedule.momentum = 0.8;
  schedule.patience = std::max<int64_t>(1, schedule.patience - 1);
  schedule.least_fraction = 5e-4;
  if (batches.per_pass() <= hasty_steps_per_check) return schedule;
  schedule.steps_per_check = hasty_steps_per_check;
  schedule.polish_steps = std::clamp<int64_t>(batches.per_pass() / 2, 2 * hasty_steps_per_check, 256);
  schedule.slowdowns -= schedule.slowdowns > 1 ? 1 : 0;
  return schedule;
}

/// How far the noise's usual shape is from a normal law's: the sd of the log slopes of a spline's segments.
double oddness(const Mechanism& mechanism, const Tensor& parents) {
  if (mechanism.has_levels()) return 0;
  const Tensor slopes = mechanism.conditioner()(mechanism.features(parents)).slice(1, 2).mean({0, 2});
  return slopes.std().item<double>() * mechanism.form().spline.shape_rate;
}

/// How often the likeliest level is wrong, as a fraction of how often the commonest level is.
double relative_mistakes(const Student& student, const Batches& batches) {
  const Mechanism& mechanism = student.mechanism();
  const auto is_wrong = [](const Family&, const Tensor& law, const Tensor& codes) {
    return law.argmax(1) != codes;
  };
  return student.mean(batches, is_wrong) / static_cast<double>(mechanism.members()) /
         (1 - mechanism.support().frequencies.max().item<double>());
}

/// Early stopping leaves a sharp threshold on a number blurred, and the blur would earn a share as noise.
/// So if the levels are nearly determined, try to separate them outright, and if that works remove the noise.
bool harden_if_determined(const Student& student, const Batches& sample, const Batches& held_out,
                          const FlowOptions& options, const Context& context) {
  if (relative_mistakes(student, held_out) > 0.1) return false;
  const Mechanism& mechanism = student.mechanism();
  std::vector<Tensor> blurred;
  for (const auto& parameter : mechanism.parameters()) blurred.push_back(parameter.clone());
  student.fit(sample, sample, flow_schedule(options, sample), context);
  if (relative_mistakes(student, sample) < 0.002 + (1.0 / static_cast<double>(sample.rows()))) {
    mechanism.harden();
    return true;
  }
  at::_foreach_copy_(mechanism.parameters(), blurred);
  return false;
}

}  // namespace

Schedule flow_schedule(const FlowOptions& options, const Batches& batches) {
  return {.learning_rate = options.learning_rate,
          .weight_decay = 0.01,
          .max_steps = options.max_steps,
          .steps_per_check = std::clamp<int64_t>(batches.per_pass(), 15, 100),
          .patience = options.patience,
          .slowdowns = options.hasty ? std::min<int64_t>(options.slowdowns, 1) : options.slowdowns,
          // Stopping early shrinks every effect, which biases shares, so prefer the later of two near-equals.
          .slack = 3 / static_cast<double>(batches.rows())};
}

MechanismSummary fit_conditional(const Mechanism& mechanism, const std::vector<Tensor>& table,
                                 const Resamples& rows, const FlowOptions& options,
                                 std::optional<int64_t> least_steps, const Context& context) {
  const Batches training(table, rows.training, options.batch_size);
  const bool is_patient = least_steps && !options.hasty;
  const int64_t checked = is_patient ? rows.held_out.size(1) : 1024;
  const Batches held_out(table, rows.held_out.slice(1, 0, checked), options.batch_size);
  Schedule schedule = flow_schedule(options, training);
  schedule.least_steps = least_steps.value_or(0);
  const Student student(mechanism, table);
  MechanismSummary summary = mechanism.summary(
      student.fit(training, held_out, is_patient ? schedule : hastened(schedule, training), context));
  if (mechanism.has_levels() && !mechanism.has_few_parent_values() &&
      harden_if_determined(student, Batches(table, rows.training.slice(1, 0, 4096), options.batch_size),
                           held_out, options, context)) {
    summary.law = MechanismSummary::Law::rule;
  }
  return summary;
}

int64_t settle_shape(const Mechanism& mechanism, const std::vector<Tensor>& table, const Resamples& rows,
                     const FlowOptions& options, int64_t steps_taken, const Context& context) {
  constexpr double least_odd = 0.3;  // Normal noise comes out at about 0.1, and two humps at 1.
  const at::NoGradGuard no_grad;
  const Batches training(table, rows.training, options.batch_size);
  if (options.hasty || training.per_pass() <= hasty_steps_per_check) return 0;
  if (oddness(mechanism, training.values(training[0])) < least_odd) return 0;
  Schedule schedule = flow_schedule(options, training);
  schedule.patience = std::max<int64_t>(1, schedule.patience - 1);
  schedule.slowdowns = std::min<int64_t>(schedule.slowdowns, 1);
  schedule.max_steps -= steps_taken;
  return Student(mechanism, table)
      .fit(training, Batches(table, rows.held_out, options.batch_size), schedule, context)
      .steps;
}

void refine_conditional(const Mechanism& mechanism, const std::vector<Tensor>& table, const Resamples& rows,
                        const FlowOptions& options, const Context& context) {
  const Batches training(table, rows.training, options.batch_size);
  Schedule schedule = flow_schedule(options, training);
  schedule.learning_rate *= 0.3;
  schedule.steps_per_check = 20;
  schedule.max_steps = std::min<int64_t>(schedule.max_steps, 3 * schedule.steps_per_check);
  schedule.patience = 1;
  schedule.slowdowns = 0;

  schedule.judges_start = true;
  Student(mechanism, table)
      .fit(training, Batches(table, rows.held_out, options.batch_size), schedule, context);
}

double held_out_score(const Mechanism& mechanism, const std::vector<Tensor>& table, const Resamples& rows) {
  const at::NoGradGuard no_grad;
  return Student(mechanism, table).mean(Batches(table, rows.held_out, 256), &Family::score);
}

}  // namespace icc
