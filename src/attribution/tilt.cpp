#include "attribution/tilt.hpp"

#include "icc/core/error.hpp"
#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

constexpr int64_t shift_count = 12;
constexpr double unshifted = 0.3;
/// A normal prediction's is 3, and an exponential one's 9. From here on a tilt gains more than it costs.
constexpr double least_kurtosis = 12;

/// The same number for each model. All rounds together take ten times as many, and keep their noise.
int64_t screened_rows(const Players& players, int64_t models) {
  const int64_t rows = std::clamp<int64_t>((1 << 20) / players.noise_width, 512, models > 4 ? 4096 : 2048);
  return models * std::max<int64_t>(64, rows / models);
}

/// Weighted predictions under each model, all on the CPU.
class Pilot {
 public:
  Pilot(const Players& players, const Ensemble& models, const std::vector<const Predictor*>& predictors)
      : players_(&players), models_(&models), predictors_(&predictors) {}

  /// Deals the rows to the models in turn.
  void add(const Tensor& noise, const Tensor& weights, const Context& context) {
    const int64_t models = std::ssize(*models_);
    const auto hands = noise.unflatten(1, {-1, models}).unbind(2);
    std::vector<Tensor> predictions(models);
    parallel_for(models, context, [&](int64_t model) {
      const c10::InferenceMode inference;
      predictions[model] = predict_at(hands[model].contiguous().to(context.device), *players_,
                                      *(*models_)[model], *(*predictors_)[model])
                               .cpu();
    });
    noises_.push_back(noise);
    weights_.push_back(weights.view({-1, models}));
    if (!predictions_.emplace_back(at::stack(predictions, 2)).isfinite().all().item<bool>())
      throw InputError("the predictor gave an infinite or undefined output on rows drawn from the flow");
  }

  /// [outputs, 1, models]
  [[nodiscard]] Tensor centres() const {
    return (at::cat(predictions_, 1) * weights()).sum(1, /*keepdim=*/true);
  }
  [[nodiscard]] double kurtosis() const {
    return (squares().square() * weights()).sum(0).mean().item<double>();
  }

  [[nodiscard]] Tilt::Extremes extremes() const {
    const Tensor masses = ((squares() - 2) * weights()).flatten();
    const Tensor rows = (masses > 0).nonzero().squeeze(1);
    return {probit(take_rows(at::cat(noises_, 1), rows)), masses.take(rows)};
  }

 private:
  /// [rows, models]: each model's sum to 1.
  [[nodiscard]] Tensor weights() const { return at::cat(weights_) / at::cat(weights_).sum(0); }
  /// Likewise: squared distances from the centre, in standard deviations. 0 where nothing varies.
  [[nodiscard]] Tensor squares() const {
    const Tensor raw = (at::cat(predictions_, 1) - centres()).square().sum(0);
    return (raw / (raw * weights()).sum(0)).nan_to_num_();
  }

  const Players* players_;
  const Ensemble* models_;
  const std::vector<const Predictor*>* predictors_;
  std::vector<Tensor> noises_;
  std::vector<Tensor> weights_;
  std::vector<Tensor> predictions_;
};

}  // namespace

int64_t Tilt::most_predictions(const Players& players, int64_t models) {
  return 10 * screened_rows(players, models);
}

std::optional<Tilt> Tilt::learn(const Players& players, const Ensemble& models,
                                const std::vector<const Predictor*>& predictors, Seed seed,
                                const Context& context) {
  Pilot pilot(players, models, predictors);
  const int64_t screened = screened_rows(players, std::ssize(models));
  // A few rows show that the tails are heavy, or that nothing has happened yet. More show all the ways there.
  for (const int64_t rows : {screened, 5 * screened}) {
    pilot.add(uniforms({players.noise_width, rows}, seed.child("plain").child(rows)),
              at::ones({rows}, at::kDouble), context);
    if (const double kurtosis = pilot.kurtosis();
        kurtosis < least_kurtosis && (kurtosis > 0 || rows > screened))
      return std::nullopt;
  }

  Tilt tilt(pilot.extremes(), seed.child("start"));
  for (int round = 0; round < 2; ++round) {
    const Tensor noise = uniforms({players.noise_width, 2 * screened}, seed.child(round));
    const Tensor weights = tilt.move(noise, seed.child("move").child(round));
    pilot.add(noise, weights, context);
    tilt.fit(pilot.extremes());
  }
  tilt.centres_ = pilot.centres().to(context.device);
  return tilt;
}

Tilt::Tilt(const Extremes& rows, Seed seed)
    : proportions_(at::full({shift_count + 1, 1}, unshifted, at::kDouble)) {
  const Tensor starts = rows.masses.multinomial(shift_count, /*replacement=*/true, generator(seed));
  shifts_ = at::constant_pad_nd(take_rows(rows.probits, starts).t() / 2, {0, 0, 1, 0});
  fit(rows);
}

void Tilt::fit(const Extremes& rows) {
  for (int step = 0; step < 5; ++step) {
    const Tensor parts = (log_parts(rows.probits).slice(0, 1).softmax(0) + 1e-12) * rows.masses;
    const Tensor totals = parts.sum(1, /*keepdim=*/true);
    const Tensor means = parts.mm(rows.probits.t()) / totals;
    // Chance shifts of many players would add up to a law that misses the mark, so only clear ones are kept.
    const Tensor variances = (parts / totals).square().sum(1, /*keepdim=*/true);
    shifts_.slice(0, 1).copy_(means * (1 - (3 * variances / means.square())).clamp_min_(0));
    proportions_.slice(0, 1).copy_(totals / totals.sum() * (1 - unshifted));
  }
}

Tensor Tilt::log_parts(const Tensor& probits) const {
  const Tensor offsets = proportions_.log() - (shifts_.square().sum(1, /*keepdim=*/true) / 2);
  return at::addmm(offsets.to(probits.device()), shifts_.to(probits.device()), probits);
}

Tensor Tilt::move(const Tensor& noise, Seed seed) const {
  const int64_t rows = noise.size(1);
  const Tensor places = (at::arange(rows, at::kDouble) + uniforms({1}, seed)) / rows;
  const Tensor chosen = at::bucketize(places, proportions_.flatten().cumsum(0).slice(0, 0, -1));
  const Tensor probits = probit(noise).add_(shifts_.index_select(0, chosen).t().to(noise.device()));
  noise.copy_(at::special_ndtr(probits).clamp_(1e-10, 1 - 1e-10));
  return log_parts(probits).logsumexp(0).neg_().exp_();
}

}  // namespace icc
