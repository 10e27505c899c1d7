#include "flow/mechanism.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "tensor/distinct.hpp"

namespace icc {

namespace {

std::string shifts_key(const std::string& prefix, int64_t parent) {
  return std::format("{}shifts{}", prefix, parent);
}

}  // namespace

Mechanism::Mechanism(Support own, const Tensor& counts) : own_(std::move(own)) {
  const Tensor totals = at::constant_pad_nd(counts.to(at::kDouble).cumsum(1), {1, 0});
  cumulative_ = totals / totals.slice(1, -1);
}

Mechanism::Mechanism(Support own, std::vector<Support> parents, const Design& design, Seed seed)
    : own_(std::move(own)), parents_(std::move(parents)) {
  take_shape(Form::choose(own_), design.basis, design.rarest);
  int64_t inputs = basis_.size();
  for (const auto& parent : parents_) inputs += parent.feature_count();
  conditioner_ = Conditioner::untrained(design.members, inputs, design.width, form_.sensitivities, seed);
}

Mechanism::Mechanism(Support own, std::vector<Support> parents, const NamedTensors& tensors,
                     const std::string& prefix)
    : own_(std::move(own)),
      parents_(std::move(parents)),
      cumulative_(saved_or_none(tensors, prefix + "cumulative")) {
  if (cumulative_.defined()) return;
  take_shape(Form::load(tensors, prefix), Basis::load(tensors, prefix),
             saved_or_none(tensors, prefix + "rarest"));
  conditioner_ = {Network::load(tensors, prefix), tensors.at(prefix + "shortcut"), form_.sensitivities};
  amendments_ = {{}, Tails::load(tensors, prefix), Doubt::load(tensors, prefix)};
  for (int64_t parent = 0; parent < std::ssize(parents_); ++parent) {
    if (tensors.contains(shifts_key(prefix, parent)))
      amendments_.level_shifts[parent] = tensors.at(shifts_key(prefix, parent));
  }
}

void Mechanism::take_shape(Form form, Basis basis, Tensor rarest) {
  form_ = std::move(form);
  family_ = has_levels() ? level_family(own_, form_) : spline_family(own_, form_);
  basis_ = std::move(basis);
  rarest_ = std::move(rarest);
  for (int64_t i = 0; rarest_.defined() && i < rarest_.numel(); ++i) {
    Support& parent = parents_[i];
    if (parent.variable.lacks_order())
      parent.heights = parent.heights * (parent.frequencies >= rarest_[i].item<double>());
  }
}

void Mechanism::save(NamedTensors& tensors, const std::string& prefix) const {
  own_.save(tensors, prefix);
  if (!has_network()) {
    tensors[prefix + "cumulative"] = cumulative_;
    return;
  }
  form_.save(tensors, prefix);
  basis_.save(tensors, prefix);
  conditioner_.network.save(tensors, prefix);
  tensors[prefix + "shortcut"] = conditioner_.shortcut;
  if (rarest_.defined()) tensors[prefix + "rarest"] = rarest_;
  for (const auto& [parent, shifts] : amendments_.level_shifts) tensors[shifts_key(prefix, parent)] = shifts;
  if (amendments_.tails) amendments_.tails->save(tensors, prefix);
  if (amendments_.doubt) amendments_.doubt->save(tensors, prefix);
}

Mechanism Mechanism::member(int64_t index) const {
  Mechanism member = *this;
  member.basis_ = basis_.member(index);
  if (has_network()) {
    member.conditioner_ = conditioner_.member(index);
  } else {
    member.cumulative_ = cumulative_.narrow(0, index, 1);
  }
  for (auto& [parent, shifts] : member.amendments_.level_shifts) shifts = shifts.narrow(0, index, 1);
  if (amendments_.doubt) member.amendments_.doubt = amendments_.doubt->member(index);
  return member;
}

int64_t Mechanism::members() const { return (has_network() ? conditioner_.shortcut : cumulative_).size(0); }

MechanismSummary Mechanism::summary(Convergence convergence) const {
  using enum MechanismSummary::Law;
  if (!has_network()) return {own_.variable.name, own_.variable.formula.empty() ? frequencies : formula};
  return {.variable = own_.variable.name,
          .law = has_levels() ? probabilities : quantiles,
          .convergence = convergence,
          .waves = basis_.waves.defined() ? basis_.waves.size(0) / 2 : 0,
          .thresholds = basis_.steps.defined() ? basis_.steps.size(0) : 0,
          .tables = std::ssize(basis_.tables)};
}

Features Mechanism::features(const Tensor& parents) const {
  Features features;
  std::vector<Tensor> parts;
  for (int64_t i = 0, start = 0; const Support& parent : parents_) {
    if (parent.feature_count() > Features::most_indicators) {
      const Tensor codes = parent.codes(parents[i++]).unsqueeze(1);
      features.coded.push_back({start, parent.size(), codes, look_up(parent.heights, codes)});
    } else {
      parts.push_back(parent.features(parents[i++]));
    }
    start += parent.feature_count();
  }
  if (basis_.size() > 0)
    std::ranges::copy(basis_.features(parents.slice(0, 0, std::ssize(parents_))), std::back_inserter(parts));
  features.plain = parts.empty() ? features.coded.front().heights.slice(1, 0, 0) : at::cat(parts, 1);
  return features;
}

bool Mechanism::has_few_parent_values() const {
  return std::ranges::all_of(parents_, [](const Support& parent) {
    return parent.variable.lacks_order() || parent.has_few_values();
  });
}

void Mechanism::harden() const {
  // The family adds the levels' log frequencies to the outputs, so those must be scaled up with them.
  const Layer& last = conditioner_.network.layers.back();
  last.bias.add_(own_.frequencies.clamp_min(1e-9).log().unsqueeze(1));
  at::_foreach_mul_({last.weight, last.bias, conditioner_.shortcut}, 1e4);
}

Tensor Mechanism::law(const Tensor& parents) const {
  const auto compute = [&](const Tensor& values) { return features_to_law(features(values)); };
  // Where rows of parents repeat, the network need see each only once.
  const auto repeats = [](const Support& parent) { return parent.size() < 256; };
  if (members() > 1 || !std::ranges::all_of(parents_, repeats)) return compute(parents);
  const auto compute_alone = [&](const Tensor& values) {
    return in_pieces(values.unsqueeze(1), values.size(1), compute).squeeze(0);
  };
  return once_per_distinct_row(parents.squeeze(1), compute_alone).unsqueeze(0);
}

Tensor Mechanism::value_along_trend(const Tails& tails, const Tensor& parents, const Tensor& noise) const {
  const auto value_under = [&](const Tensor& own_law, const Tensor& own_noise) {
    const Tensor latent = family_->relaxed_features(own_law, own_noise).squeeze(1);
    return tails.extend(own_, latent.to(at::kDouble), own_.decode(family_->latent_to_code(latent)));
  };
  std::vector<Tensor> clamped;
  for (const Support& parent : parents_)
    clamped.push_back(parents[std::ssize(clamped)].clamp(parent.values[0], parent.values[-1]));
  const Tensor inside = at::stack(clamped);
  Tensor values = value_under(law(inside), noise);
  const Tensor rows = (parents - inside).abs_().sum({0, 1}).nonzero().squeeze(1);
  if (rows.numel() == 0) return values;

  const Tensor own_noise = noise.index_select(2, rows);
  const auto [given, coded] = features(parents.index_select(2, rows));
  const Tensor edge = features(inside.index_select(2, rows)).plain;
  const int64_t plain = given.size(1) - basis_.size();
  edge.slice(1, plain).copy_(given.slice(1, plain));  // Seasons go on as they were.
  const Tensor distance = (given - edge).square_().sum(1, /*keepdim=*/true).sqrt_();
  const Tensor at_edge = value_under(features_to_law({edge, coded}), own_noise);
  const Tensor further_in =
      value_under(features_to_law({edge - ((given - edge) / distance.clamp_min(1e-9)), coded}), own_noise);
  return values.index_copy_(
      1, rows,
      tails.moved(own_, at_edge, (own_.warp(at_edge) - own_.warp(further_in)) * distance.squeeze(1)));
}

Tensor Mechanism::standardised(const Tensor& parents) const {
  std::vector<Tensor> columns;
  for (const Support& parent : parents_) columns.push_back(parent.warp(parents[std::ssize(columns)]));
  return at::stack(columns);
}

Tensor Mechanism::doubted(const Tensor& parents, const Tensor& noise) const {
  return amendments_.doubt ? amendments_.doubt->mix(standardised(parents), noise) : noise;
}

Tensor Mechanism::noise_to_value(const Tensor& parents, const Tensor& noise) const {
  if (has_network()) return own_.decode(family_->noise_to_code(law(parents), doubted(parents, noise)));
  return own_.decode(at::searchsorted(cumulative_, noise.select(1, 0).contiguous()).sub_(1));
}

Tensor Mechanism::shifted(const Tensor& parents, Tensor noise, const Nodes& held, double sign) const {
  for (const int64_t parent : held) {
    if (!amendments_.level_shifts.contains(parent)) continue;
    const Tensor levels = parents_[parent].codes(parents[parent][0]);
    noise = family_->shifted(noise, amendments_.level_shifts.at(parent).index_select(2, levels).mul_(sign));
  }
  return noise;
}

Tensor Mechanism::intervened_value(const Tensor& parents, const Tensor& noise, const Nodes& held) const {
  if (!has_network()) return noise_to_value(parents, noise);
  const Tensor own = shifted(parents, doubted(parents, noise), held, 1);
  if (amendments_.tails) return value_along_trend(*amendments_.tails, parents, own);
  return own_.decode(family_->noise_to_code(law(parents), own));
}

Abduction Mechanism::value_to_noise(const Tensor& parents, const Tensor& value, const Tensor& uniforms,
                                    const Nodes& held) const {
  const Tensor codes = own_.codes(value);
  Abduction abduction;
  if (has_network()) {
    abduction = family_->code_to_noise(law(parents), codes, uniforms);
    abduction.noise = shifted(parents, abduction.noise, held, -1);
    if (amendments_.doubt) abduction.noise = amendments_.doubt->unmix(standardised(parents), abduction.noise);
  } else {
    const Tensor below = cumulative_.gather(1, codes);
    const Tensor through = cumulative_.gather(1, codes + 1);
    abduction = noise_within(below.unsqueeze(1), through.unsqueeze(1), uniforms);
    abduction.impossible.logical_or_(through == below);
  }
  abduction.impossible.logical_or_(own_.rules_out(value));
  return abduction;
}

}  // namespace icc
