#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "icc/predictor/mlp.hpp"
#include "icc/predictor/outcome.hpp"
#include "icc/predictor/relevance.hpp"
#include "icc/training/minimise.hpp"

namespace icc {

struct MlpOptions {
  std::vector<int64_t> hidden{64, 64};
  Scaling scaling = Scaling::standard;
  Optimizer optimizer = Optimizer::adam;
  double learning_rate = 0.005;
  int64_t batch_size = 256;
  int64_t max_steps = 20'000;
  int64_t patience = 3;  ///< In checks, which come once an epoch. 0 turns early stopping off.
  int64_t slowdowns = 2;
};

/// How each member of a stack of networks does on some rows.
struct Evaluation {
  Tensor loss;   ///< [members]: cross-entropy, or squared error of the standardised target.
  Tensor score;  ///< [members]: accuracy, or RMSE in the target's units.
};

/// One prediction task: it trains and evaluates stacks of networks for it, on the rows that have a target.
///
/// A network in training is told which inputs are blank. The finished one is told only through the missing(x)
/// among its inputs, and is otherwise the function of true values that it gives where none is blank.
class MlpTask {
 public:
  MlpTask(const Dataset& training, const Names& inputs, Outcome outcome, MlpOptions options,
          std::optional<Guidance> guidance = {});

  [[nodiscard]] const MlpOptions& options() const { return options_; }

  [[nodiscard]] bool is_classifier() const { return outcome_.is_classifier(); }

  [[nodiscard]] Network untrained(int64_t members, Seed seed) const;
  /// Trains in place, with the task's guidance if `guided`. `each_epoch` sees the network as it stands.
  Convergence train(const Network& network, const Dataset& validation, bool guided, Seed seed,
                    const std::function<void()>& each_epoch = {}, const Context& context = {}) const;
  [[nodiscard]] Mlp finish(Network network) const;

  /// [inputs + 1, rows]: the inputs, then the target as the network learns it.
  [[nodiscard]] Tensor prepare(const Dataset& data) const;
  [[nodiscard]] Evaluation evaluate(const Network& network, const Tensor& prepared) const;
  /// [members, inputs]: each input's mean share of the absolute relevance.
  [[nodiscard]] Tensor relevances(const Network& network, const Tensor& prepared) const;
  /// The score of the training rows' mean or commonest class.
  [[nodiscard]] double constant_score(const Tensor& prepared) const;

 private:
  /// [1, rows]: class indices, or standardised values.
  [[nodiscard]] Tensor targets(const Dataset& data) const;
  [[nodiscard]] Tensor losses(const Tensor& outputs, const Tensor& targets) const;
  [[nodiscard]] Tensor shared_features(const Network& network, const Tensor& prepared) const;

  [[nodiscard]] Tensor without_blanks(const Tensor& inputs) const;

  int64_t finished_inputs_;
  Dataset inputs_;  // The training rows, with any indicators that the finished network lacks at the end.
  Outcome outcome_;
  MlpOptions options_;
  std::optional<Guidance> guidance_;
  Encoder encoder_;
  Tensor output_affine_;
  Tensor targets_;
  double constant_loss_ = 1;  // Of the best constant guess: a standardised target's variance, or the entropy.
};

}  // namespace icc
