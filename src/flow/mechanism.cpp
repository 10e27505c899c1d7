#include "flow/mechanism.hpp"

#include <algorithm>
#include <utility>

#include "tensor/distinct.hpp"

namespace icc {

Mechanism::Mechanism(Support own, std::vector<Support> parents, const std::function<Form()>& form)
    : own_(std::move(own)), parents_(std::move(parents)) {
  if (parents_.empty() || own_.size() == 1) return;
  form_ = form();
  family_ = has_levels() ? level_family(own_, form_) : spline_family(own_, form_);
}

Mechanism::Mechanism(const Support& own, std::vector<Support> parents, const Tensor& counts, int64_t width,
                     Seed seed)
    : Mechanism(own, std::move(parents), [&] { return Form::choose(own); }) {
  if (!has_network()) {
    const Tensor totals = at::constant_pad_nd(counts.to(at::kDouble).cumsum(1), {1, 0});
    cumulative_ = totals / totals.slice(1, -1);
    return;
  }
  int64_t inputs = 0;
  for (const auto& parent : parents_) inputs += parent.feature_count();
  const int64_t outputs = form_.sensitivities.size(0);
  network_ = Network::random(counts.size(0), {inputs, width, width, outputs}, seed, counts.device());
  network_.layers.back().weight.zero_();
  network_.layers.back().bias.zero_();
  shortcut_ = network_.layers.back().weight.new_zeros({counts.size(0), outputs, inputs});
}

Mechanism::Mechanism(Support own, std::vector<Support> parents, const NamedTensors& tensors,
                     const std::string& prefix)
    : Mechanism(std::move(own), std::move(parents), [&] { return Form::load(tensors, prefix); }) {
  if (has_network()) {
    network_ = Network::load(tensors, prefix);
    shortcut_ = tensors.at(prefix + "shortcut");
  } else {
    cumulative_ = tensors.at(prefix + "cumulative");
  }
}

void Mechanism::save(NamedTensors& tensors, const std::string& prefix) const {
  own_.save(tensors, prefix);
  if (has_network()) {
    form_.save(tensors, prefix);
    network_.save(tensors, prefix);
    tensors[prefix + "shortcut"] = shortcut_;
  } else {
    tensors[prefix + "cumulative"] = cumulative_;
  }
}

Mechanism Mechanism::member(int64_t index) const {
  Mechanism member = *this;
  member.network_ = network_.member(index);
  Tensor& stacked = has_network() ? member.shortcut_ : member.cumulative_;
  stacked = stacked.narrow(0, index, 1);
  return member;
}

int64_t Mechanism::members() const { return (has_network() ? shortcut_ : cumulative_).size(0); }

MechanismSummary Mechanism::summary(Convergence convergence) const {
  using enum MechanismSummary::Law;
  if (!has_network()) return {own_.variable.name, frequencies};
  return {own_.variable.name, has_levels() ? probabilities : quantiles, convergence};
}

std::vector<Tensor> Mechanism::parameters() const {
  auto parameters = network_.parameters();
  parameters.push_back(shortcut_);
  return parameters;
}

Tensor Mechanism::features(const Tensor& parents) const {
  std::vector<Tensor> parts;
  parts.reserve(parents_.size());
  for (int64_t i = 0; i < std::ssize(parents_); ++i) parts.push_back(parents_[i].features(parents[i]));
  return at::cat(parts, 1);
}

Tensor Mechanism::features_to_law(const Tensor& features) const {
  Tensor hidden = features;
  for (size_t i = 0; i + 1 < network_.layers.size(); ++i) {
    hidden = network_.layers[i](hidden);
    at::silu_(hidden);
  }
  const Layer last{network_.layers.back().weight * form_.sensitivities, network_.layers.back().bias};
  return family_->law(last(hidden).baddbmm_(shortcut_ * form_.sensitivities, features));
}

bool Mechanism::has_levels() const { return form_.kind != Form::Kind::spline; }

bool Mechanism::has_few_parent_values() const {
  return std::ranges::all_of(parents_, [](const Support& parent) {
    return parent.variable.lacks_order() || parent.has_few_values();
  });
}

void Mechanism::harden() const {
  // The family adds the levels' log frequencies to the outputs, so those must be scaled up with them.
  const Layer& last = network_.layers.back();
  last.bias.add_(own_.frequencies.clamp_min(1e-9).log().unsqueeze(1));
  at::_foreach_mul_({last.weight, last.bias, shortcut_}, 1e4);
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

Tensor Mechanism::noise_to_value(const Tensor& parents, const Tensor& noise) const {
  if (has_network()) return own_.decode(family_->noise_to_code(law(parents), noise));
  return own_.decode(at::searchsorted(cumulative_, noise.select(1, 0).contiguous()).sub_(1));
}

Abduction Mechanism::value_to_noise(const Tensor& parents, const Tensor& value,
                                    const Tensor& uniforms) const {
  const Tensor codes = own_.codes(value);
  Abduction abduction = has_network() ? family_->code_to_noise(law(parents), codes, uniforms)
                                      : noise_within(cumulative_.gather(1, codes).unsqueeze(1),
                                                     cumulative_.gather(1, codes + 1).unsqueeze(1), uniforms);
  // The nearest code stands in for the value, unless it is a whole standard deviation away, or the column
  // has a few exact values and this is not one.
  const Tensor distance = (own_.warp(value) - own_.warp(own_.decode(codes))).abs();
  abduction.impossible.logical_or_(distance > (own_.has_few_values() ? 1e-9 : 1));
  return abduction;
}

}  // namespace icc
