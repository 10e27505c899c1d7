#include "icc/training/minimise.hpp"

#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <cmath>

#include "icc/core/error.hpp"

namespace icc {
namespace {

using Tensors = std::vector<Tensor>;

Tensors copies(const Tensors& tensors) {
  Tensors result;
  for (const auto& tensor : tensors) result.push_back(tensor.detach().clone());
  return result;
}

Tensors zeros_like(const Tensors& tensors) {
  Tensors result = copies(tensors);
  at::_foreach_zero_(result);
  return result;
}

class Descent {
 public:
  Descent(const Tensors& parameters, const Schedule& schedule)
      : parameters_(parameters),
        schedule_(schedule),
        mean_(zeros_like(parameters)),
        square_(zeros_like(parameters)),
        steps_(parameters.size(), at::zeros({}, parameters.front().options())) {}

  void step(Tensors gradients, double rate) {
    if (schedule_.optimizer == Optimizer::sgd) {
      at::_foreach_add_(parameters_, gradients, -rate);
      return;
    }
    for (auto& gradient : gradients) gradient = gradient.contiguous();
    steps_.front().add_(1);
    // A short memory (0.99) and a tiny epsilon let Adam keep pace as a deterministic variable's loss
    // vanishes.
    at::_fused_adamw_(parameters_, gradients, mean_, square_, {}, steps_, rate, schedule_.momentum, 0.99,
                      schedule_.weight_decay, 1e-12, /*amsgrad=*/false, /*maximize=*/false);
  }

 private:
  Tensors parameters_;
  Schedule schedule_;
  Tensors mean_;
  Tensors square_;
  Tensors steps_;  // One counter, shared.
};

/// Keeps the best parameters, and slows training down as the validation loss levels off.
class EarlyStopping {
 public:
  EarlyStopping(const Tensors& parameters, const Schedule& schedule)
      : schedule_(schedule), best_(copies(parameters)) {}

  void record(const Tensors& parameters, double loss, int64_t step) {
    const double least_gain = std::max(schedule_.least_gain, std::abs(loss) * schedule_.least_fraction);
    stale_checks_ = loss + least_gain < best_loss_ || step <= schedule_.least_steps ? 0 : stale_checks_ + 1;
    best_loss_ = std::min(best_loss_, loss);
    if (loss <= best_loss_ + (std::abs(best_loss_) * schedule_.slack)) at::_foreach_copy_(best_, parameters);
    if (stale_checks_ >= schedule_.patience) {
      stale_checks_ = 0;
      ++plateaus_;
    }
  }

  /// The rate also winds down over the last half of the budget, for a loss that never levels off.
  [[nodiscard]] double rate_factor(double budget_used) const {
    if (schedule_.slowdowns == 0) return 1;
    return std::min(std::pow(0.3, plateaus_), 2 * (1 - budget_used));
  }
  [[nodiscard]] bool is_as_good(double loss) const {
    return loss <= best_loss_ + (std::abs(best_loss_) * schedule_.least_fraction);
  }
  [[nodiscard]] bool finished() const { return plateaus_ > schedule_.slowdowns; }
  [[nodiscard]] const Tensors& best() const { return best_; }

 private:
  Schedule schedule_;
  Tensors best_;
  double best_loss_ = HUGE_VAL;
  int64_t stale_checks_ = 0;
  int64_t plateaus_ = 0;
};

}  // namespace

Convergence minimise(const Tensors& parameters, const Objective& objective, const Schedule& schedule,
                     const Context& context) {
  for (const auto& parameter : parameters) parameter.requires_grad_(!objective.gradients);
  const auto gradients = [&](int64_t step) {
    if (objective.gradients) return objective.gradients(step);
    const at::AutoGradMode with_grad(true);
    return torch::autograd::grad({objective.loss(step)}, parameters);
  };
  Descent descent(parameters, schedule);
  EarlyStopping stopping(parameters, schedule);
  const Tensors mean = copies(parameters);
  const auto budget_used = [&](int64_t step) {
    return static_cast<double>(step) / static_cast<double>(schedule.max_steps);
  };

  int64_t step = 0;
  const auto advance = [&](int64_t steps) {
    for (int64_t taken = 1; taken <= steps && step < schedule.max_steps; ++taken, ++step) {
      const double factor = objective.validation ? stopping.rate_factor(budget_used(step)) : 1;
      context.throw_if_stopped();
      descent.step(gradients(step), schedule.learning_rate * factor);
      if (objective.validation) at::_foreach_lerp_(mean, parameters, 1.0 / static_cast<double>(taken));
    }
  };

  const at::NoGradGuard no_grad;
  if (schedule.judges_start) stopping.record(parameters, objective.validation(), step);
  while (step < schedule.max_steps && !stopping.finished()) {
    advance(schedule.steps_per_check);
    const Tensors latest = copies(parameters);
    if (objective.validation) {
      at::_foreach_copy_(parameters, mean);
      const double loss = objective.validation();
      if (!std::isfinite(loss)) throw InputError("training diverged", "lower the learning rate");
      stopping.record(parameters, loss, step);
    }
    if (objective.observe) objective.observe();
    at::_foreach_copy_(parameters, latest);
    context.report(budget_used(step));
  }
  if (objective.validation) at::_foreach_copy_(parameters, stopping.best());
  if (schedule.polish_steps > 0 && step < schedule.max_steps) {
    advance(schedule.polish_steps);
    at::_foreach_copy_(parameters, mean);
    if (!stopping.is_as_good(objective.validation())) at::_foreach_copy_(parameters, stopping.best());
  }
  for (const auto& parameter : parameters) parameter.requires_grad_(false);
  context.report(1);
  return {step, stopping.finished() ? Ending::plateau : Ending::step_limit};
}

}  // namespace icc
