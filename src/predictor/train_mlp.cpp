#include "icc/predictor/train_mlp.hpp"

#include <algorithm>
#include <utility>

#include "icc/model/blanks.hpp"
#include "model/outliers.hpp"
#include "tensor/random.hpp"
#include "training/batches.hpp"

namespace icc {
namespace {

/// More held-out rows than this cost more to check than they tell.
constexpr int64_t most_checked_rows = 8192;

/// A few wild values would set an input's scale, and squeeze all the others into one point. So they count
/// as just beyond the rest, unless the target has wild values too, which they may explain.
Tensor outlier_bounds(const Dataset& inputs, const Dataset& target) {
  if (bulk_apart_from_outliers(target.variables[0], target.values[0])) return {};
  std::vector<double> bounds;
  bool any = false;
  for (int64_t i = 0; const auto& variable : inputs.variables) {
    const auto bulk = bulk_apart_from_outliers(variable, inputs.values[i++]);
    const auto [low, high] = bulk.value_or(Bulk{-HUGE_VAL, HUGE_VAL});
    bounds.insert(bounds.end(), {low - (high - low), high + (high - low)});
    any = any || bulk;
  }
  return any ? at::tensor(bounds, inputs.values.options()).view({-1, 2, 1}).transpose(0, 1) : Tensor();
}

/// In a long table, a few neighbouring rows stay together, since they share a line of the cache.
Tensor shuffled_runs(int64_t rows, Seed seed) {
  const int64_t run = rows < 5000 ? 1 : 8;
  const Tensor order =
      ((permutation((rows + run - 1) / run, seed) * run).unsqueeze(1) + at::arange(run)).flatten();
  return order.masked_select(order < rows);
}

Dataset with_all_indicators(const Dataset& data, Names inputs) {
  for (const auto& name : blank_variables(select_with_indicators(data, inputs))) {
    if (!position_of(inputs, missing_name(name))) inputs.push_back(missing_name(name));
  }
  return select_with_indicators(data, inputs);
}

}  // namespace

MlpTask::MlpTask(const Dataset& training, const Names& inputs, Outcome outcome, MlpOptions options,
                 std::optional<Guidance> guidance)
    : finished_inputs_(std::ssize(inputs)),
      inputs_(with_all_indicators(where_seen(training, outcome.name), inputs)),
      outcome_(std::move(outcome)),
      options_(std::move(options)),
      guidance_(std::move(guidance)),
      encoder_(Encoder::fit(inputs_, options_.scaling,
                            outlier_bounds(inputs_, training.select({outcome_.name})))) {
  inputs_.values = without_blanks(inputs_.values);
  if (guidance_) guidance_->by_input.resize(inputs_.variables.size());
  // The target is always standardised, so that the learning rate means the same in any unit.
  output_affine_ = outcome_.is_classifier()
                       ? at::tensor({0.0, 1.0}, training.values.options())
                       : Encoder::fit(training.select({outcome_.name}), Scaling::standard).affine().flatten();
  targets_ = targets(where_seen(training.select({outcome_.name}), outcome_.name));
  if (outcome_.is_classifier()) {
    constant_loss_ = at::special_entr(targets_[0].to(at::kLong).bincount().to(at::kDouble) / inputs_.rows())
                         .sum()
                         .item<double>();
  }
}

Network MlpTask::untrained(int64_t members, Seed seed) const {
  std::vector<int64_t> widths = options_.hidden;
  widths.insert(widths.begin(), encoder_.features());
  widths.push_back(outcome_.is_classifier() ? std::ssize(outcome_.classes) : 1);
  return Network::random(members, widths, seed, targets_.device());
}

Tensor MlpTask::targets(const Dataset& data) const {
  const Tensor values = data.column(outcome_.name).unsqueeze(0);
  if (!outcome_.is_classifier()) return (values - output_affine_[0]) / output_affine_[1];
  return outcome_.class_indices(data.variable(outcome_.name), values).to(at::kDouble);
}

Tensor MlpTask::prepare(const Dataset& data) const {
  const Dataset labelled = where_seen(data, outcome_.name);
  return at::cat({without_blanks(select_with_indicators(labelled, names_of(inputs_.variables)).values),
                  targets(labelled)});
}

Tensor MlpTask::without_blanks(const Tensor& inputs) const {
  return has_blanks(inputs) ? at::where(inputs.isnan(), encoder_.affine()[0], inputs) : inputs;
}

Mlp MlpTask::finish(Network network) const {
  const Encoder encoder = encoder_.first(finished_inputs_);
  Tensor& weight = network.layers.front().weight;
  weight = weight.slice(2, 0, encoder.features()).contiguous();
  return {encoder, network, output_affine_};
}

Tensor MlpTask::losses(const Tensor& outputs, const Tensor& targets) const {
  if (!outcome_.is_classifier()) return (outputs.squeeze(1) - targets.to(at::kFloat)).square();
  return -outputs.log_softmax(1).gather(1, targets.to(at::kLong).unsqueeze(1)).squeeze(1);
}

Convergence MlpTask::train(const Network& network, const Dataset& validation, bool guided, Seed seed,
                           const std::function<void()>& each_epoch, const Context& context) const {
  const int64_t members = network.layers.front().weight.size(0);
  const int64_t rows = inputs_.rows();
  std::vector<Tensor> orders(members);
  for (int64_t member = 0; member < members; ++member)
    orders[member] = shuffled_runs(rows, seed.child(member));
  const Batches batches({inputs_.values, targets_}, at::stack(orders).to(targets_.device()),
                        options_.batch_size);
  const Tensor checked = prepare(where_seen(validation, outcome_.name).slice(0, most_checked_rows));
  const Batches held_out(
      {checked}, at::arange(checked.size(1), checked.options().dtype(at::kLong)).expand({members, -1}), 1024);

  const Guidance guidance = guided ? guidance_.value() : Guidance{.weight = 0};
  const Tensor by_input =
      at::tensor(guidance.by_input, at::kDouble).to(targets_.device(), at::kFloat).unsqueeze(1);
  const auto loss = [&](const Batches& source, const Batch& batch) {
    const Tensor values = source.values(batch);
    const Tensor flat = encoder_.encode(values.slice(0, 0, -1).flatten(1));
    const Tensor features = flat.unflatten(1, {members, -1}).transpose(0, 1).contiguous();
    const auto z = preactivations(network, features);
    const Tensor errors = (losses(z.back(), values[-1]) * batch.weights).sum(1);
    if (guidance.weight == 0) return errors.sum();
    Tensor penalties =
        guidance_penalty(guidance.penalty, by_input, {&encoder_, &network, features, z, batch.weights});
    if (guidance.penalty != Penalty::published) {
      // A penalty that acts before the network beats a constant guess can hold it there.
      // The gate scales the gradient and leaves the value, or validation would favour a closed gate.
      constexpr double full_gain = 0.1;
      const Tensor gate = ((1 - (errors.detach() / constant_loss_)) / full_gain).clamp(0, 1);
      penalties = at::lerp(penalties.detach(), penalties, gate);
    }
    return errors.add(penalties, guidance.weight).sum();
  };

  Objective objective{.loss = [&](int64_t step) { return loss(batches, batches[step]); },
                      .observe = each_epoch};
  if (options_.patience > 0) {
    objective.validation = [&] {
      return held_out.mean([&](const Batch& batch) { return loss(held_out, batch); });
    };
  }
  const int64_t epoch = (rows + options_.batch_size - 1) / options_.batch_size;
  return minimise(network.parameters(), objective,
                  {.optimizer = options_.optimizer,
                   .learning_rate = options_.learning_rate,
                   .max_steps = options_.max_steps,
                   .steps_per_check = options_.patience > 0 ? std::clamp<int64_t>(epoch, 10, 250) : epoch,
                   .patience = options_.patience,
                   .slowdowns = options_.slowdowns,
                   // A nearly noiseless target would otherwise be polished for ever.
                   .least_gain = 3e-5 * constant_loss_ * static_cast<double>(members)},
                  context);
}

Tensor MlpTask::shared_features(const Network& network, const Tensor& prepared) const {
  return encoder_.encode(prepared.slice(0, 0, -1)).expand({network.layers.front().weight.size(0), -1, -1});
}

Evaluation MlpTask::evaluate(const Network& network, const Tensor& prepared) const {
  const at::NoGradGuard no_grad;
  std::vector<Tensor> pieces;
  for (const Tensor& piece : prepared.split(1000, 1))
    pieces.push_back(preactivations(network, shared_features(network, piece)).back());
  const Tensor outputs = at::cat(pieces, 2);
  const Tensor targets = prepared[-1].expand({outputs.size(0), -1});
  const Tensor loss = losses(outputs, targets).mean(1).to(at::kDouble);
  if (!outcome_.is_classifier()) return {loss, loss.sqrt() * output_affine_[1]};
  const Tensor own = outputs.gather(1, targets.to(at::kLong).unsqueeze(1)).squeeze(1);
  return {loss, (own >= outputs.amax(1)).to(at::kFloat).mean(1).to(at::kDouble)};
}

Tensor MlpTask::relevances(const Network& network, const Tensor& prepared) const {
  const at::NoGradGuard no_grad;
  const Tensor features = shared_features(network, prepared.slice(1, 0, 1000));
  const Penalty penalty = guidance_.value_or(Guidance{}).penalty;
  const Tensor weights = at::ones_like(features.select(1, 0)) / features.size(2);
  return relevance_shares(penalty,
                          {&encoder_, &network, features, preactivations(network, features), weights})
      .slice(1, 0, finished_inputs_)
      .to(at::kDouble);
}

double MlpTask::constant_score(const Tensor& prepared) const {
  if (!outcome_.is_classifier())
    return (prepared[-1].square().mean().sqrt() * output_affine_[1]).item<double>();
  return (prepared[-1] == targets_[0].to(at::kLong).bincount().argmax())
      .to(at::kDouble)
      .mean()
      .item<double>();
}

}  // namespace icc
