#include "model/filler.hpp"

#include <algorithm>

#include "icc/model/blanks.hpp"
#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

constexpr int64_t rivals = 3;  // Of the value that a blank has, in each move.

constexpr double longest_stride = 0.5;

Tensor positions(const Tensor& mask) { return mask.nonzero().squeeze(1); }

/// Some rows in several versions, of which the first is the present one.
class Versions {
 public:
  Versions(const StructuralModel& model, Tensor values, Tensor rows)
      : model_(&model), values_(std::move(values)), rows_(std::move(rows)) {}

  /// [noise width, some]: noise that gives the node's present values.
  [[nodiscard]] Tensor noise(int64_t node, const Tensor& some, Seed seed) const {
    const Tensor fresh = uniforms({model_->noise_width(node), some.numel()}, seed).to(values_.device());
    return model_->value_to_noise(node, parents(node, some).select(1, 0), column(node, some)[0], fresh).noise;
  }

  /// Gives the node the values of `noise` [noise width, rivals, some] in the other versions.
  void generate(int64_t node, const Tensor& some, const Tensor& noise) {
    const Tensor values =
        model_->noise_to_value(node, parents(node, some).slice(1, 1).flatten(1), noise.flatten(1));
    changed_[node] = look_up(values_[node], rows_).repeat({1 + rivals, 1});
    changed_[node].slice(0, 1).index_copy_(1, some, values.view({rivals, -1}));
  }

  /// [versions, some]
  [[nodiscard]] Tensor log_likelihood(int64_t node, const Tensor& some) const {
    return model_->log_likelihood(node, parents(node, some), column(node, some)[0]);
  }

  /// Writes each row's `chosen` [1, rows] version to the table.
  void keep(const Tensor& chosen) const {
    for (const auto& [node, versions] : changed_)
      values_[node].index_copy_(0, rows_, versions.gather(0, chosen)[0]);
  }

 private:
  [[nodiscard]] Tensor column(int64_t node, const Tensor& some) const {
    if (changed_.contains(node)) return take_rows(changed_.at(node), some);
    return look_up(values_[node], look_up(rows_, some)).expand({1 + rivals, -1});
  }

  /// [parents, versions, some]
  [[nodiscard]] Tensor parents(int64_t node, const Tensor& some) const {
    std::vector<Tensor> columns;
    for (const int64_t parent : model_->graph().parents(node)) columns.push_back(column(parent, some));
    return columns.empty() ? values_.new_empty({0, 1 + rivals, some.numel()}) : at::stack(columns);
  }

  const StructuralModel* model_;
  Tensor values_;
  Tensor rows_;
  std::map<int64_t, Tensor> changed_;  // [versions, rows]
};

/// [noise width, rivals, rows]. Each is two Crank-Nicolson steps from `noise`, through a shared midpoint.
/// That leaves uniform noise uniform and all versions exchangeable, so their likelihoods alone decide among
/// them.
Tensor rival_noise(const Tensor& noise, double stride, Seed seed) {
  const Tensor sizes =
      at::pow(stride, uniforms({noise.size(1)}, seed.child("sizes")) * 1.5).to(noise.device());
  const Tensor kept = (1 - sizes.square()).sqrt_();
  const Tensor steps =
      probit(uniforms({noise.size(0), 1 + rivals, noise.size(1)}, seed)).to(noise.device()) * sizes;
  const Tensor midpoint =
      at::addcmul(steps.slice(1, 0, 1), probit(noise.clamp(1e-12, 1 - 1e-12)).unsqueeze(1), kept);
  return at::special_ndtr(at::addcmul(steps.slice(1, 1), midpoint, kept)).clamp_(1e-12, 1 - 1e-12);
}

/// No row shows how a child that also depends on missing(x) depends on a blank x, so it is no evidence.
Nodes telling_children(const Dag& graph, int64_t node) {
  Nodes children = graph.children(node);
  if (const auto indicator = position_of(graph.names(), missing_name(graph.name(node))))
    std::erase_if(children, [&](int64_t child) {
      return std::ranges::binary_search(graph.parents(child), *indicator);
    });
  return children;
}

}  // namespace

Filler::Filler(const StructuralModel& model, const Tensor& values, Seed seed)
    : values_(values.clone(at::MemoryFormat::Contiguous)),
      is_blank_(values.isnan()),
      bears_(~is_blank_),
      strides_(values.size(0), longest_stride),
      seed_(seed) {
  const Dag& graph = model.graph();
  for (int64_t node = graph.size() - 1; node >= 0; --node) {
    for (const int64_t child : telling_children(graph, node)) bears_[node].logical_or_(bears_[child]);
  }
  std::vector<Tensor> all;
  for (int64_t node = 0; node < graph.size(); ++node) {
    all.push_back(positions(is_blank_[node]));
    open_.push_back(positions(is_blank_[node].logical_and(bears_[node])));
    barren_.push_back(positions(~bears_[node]));
  }
  draw_from_causes(model, all);
}

void Filler::settle(const StructuralModel& model) {
  constexpr int most_moves = 24;
  Nodes unsettled = model.graph().nodes();
  for (int moves = 0; moves < most_moves; ++moves)
    std::erase_if(unsettled, [&](int64_t node) { return !move_all(model, node, /*carries=*/true); });
}

void Filler::sweep(const StructuralModel& model, const Nodes& nodes) {
  const bool carries = sweeps_++ % 3 == 1;
  for (const int64_t node : nodes) move_all(model, node, carries);
  draw_from_causes(model, barren_);
}

bool Filler::move_all(const StructuralModel& model, int64_t node, bool carries) {
  if (open_[node].numel() == 0) return false;
  bool gains = false;
  for (const Tensor& rows : open_[node].split(values_.is_cpu() ? 4096 : 1 << 18))
    gains = move(model, node, rows, carries) || gains;
  return gains;
}

void Filler::draw_from_causes(const StructuralModel& model, const std::vector<Tensor>& rows) {
  for (int64_t node = 0; node < std::ssize(rows); ++node) {
    if (rows[node].numel() == 0) continue;
    const Tensor parents = take_rows(values_of(model.graph().parents(node), values_), rows[node]);
    const Tensor noise =
        uniforms({model.noise_width(node), rows[node].numel()}, next_seed()).to(values_.device());
    values_[node].index_copy_(0, rows[node], model.noise_to_value(node, parents, noise));
  }
}

/// A blank child that follows its parent closely would pin it. So if the move `carries`, such a child keeps
/// its noise, not its value, and its own children are the evidence.
bool Filler::move(const StructuralModel& model, int64_t node, const Tensor& rows, bool carries) {
  const Dag& graph = model.graph();
  Versions versions(model, values_, rows);
  const Tensor all = at::arange(rows.numel(), rows.options());
  versions.generate(node, all,
                    rival_noise(versions.noise(node, all, next_seed()), strides_[node], next_seed()));

  std::map<int64_t, Tensor> reached;  // The rows on which a parent has changed.
  const auto spread = [&](int64_t from, const Tensor& changed) {
    for (const int64_t child : telling_children(graph, from))
      reached[child] = reached.contains(child) ? reached[child].logical_or(changed) : changed;
  };
  spread(node, at::ones_like(all, at::kBool));
  const Tensor scores = at::zeros({1 + rivals, rows.numel()}, values_.options().dtype(at::kFloat));
  for (const auto& [other, is_reached] : reached) {  // In causal order, even as it grows.
    Tensor is_evidence = is_reached.logical_and(bears_[other].take(rows));
    if (carries) {
      const Tensor follows = is_evidence.logical_and(is_blank_[other].take(rows));
      is_evidence.logical_xor_(follows);
      if (const Tensor some = positions(follows); some.numel() > 0) {
        versions.generate(other, some,
                          versions.noise(other, some, next_seed()).unsqueeze(1).expand({-1, rivals, -1}));
        spread(other, follows);
      }
    }
    if (const Tensor some = positions(is_evidence); some.numel() > 0)
      scores.index_add_(1, some, versions.log_likelihood(other, some));
  }

  const Tensor chances = scores.softmax(0);
  const Tensor draws = uniforms({rows.numel()}, next_seed()).to(chances);
  const Tensor chosen = (chances.cumsum(0).slice(0, 0, -1) < draws).sum(0, /*keepdim=*/true);
  versions.keep(chosen);
  // Shorter strides where one version takes all the chance.
  strides_[node] = std::clamp(strides_[node] * std::exp(5 * (0.7 - chances.amax(0).mean().item<double>())),
                              1e-3, longest_stride);
  const auto gain = (scores.gather(0, chosen) - scores[0]).mean().item<double>();
  return gain > 0.05 + (1 / std::sqrt(rows.numel()));
}

Tensor fill_blanks(const StructuralModel& model, const Tensor& values, Seed seed) {
  if (!has_blanks(values)) return values;
  Filler filler(model, values, seed);
  filler.settle(model);
  for (int64_t sweep = 0; sweep < 5; ++sweep) filler.sweep(model, model.graph().nodes());
  return filler.values();
}

Tensor fill_repeatedly(const StructuralModel& model, const Dataset& rows, int64_t fills, Seed seed) {
  const Tensor nodes = index_tensor(model.graph().indices(names_of(rows.variables)), rows.values.device());
  const Tensor all =
      rows.values.new_full({model.graph().size(), rows.rows()}, NAN).index_copy_(0, nodes, rows.values);
  if (!has_blanks(rows.values)) return all.unsqueeze(2);
  return fill_blanks(model, all.repeat_interleave(fills, 1), seed).unflatten(1, {-1, fills});
}

Tensor fill_blanks(const Ensemble& models, const Tensor& values, Seed seed, const Context& context) {
  Tensor filled = at::empty_like(values);
  const int64_t count = std::ssize(models);
  parallel_for(count, context, [&](int64_t model) {
    const at::NoGradGuard no_grad;
    const auto turns = [&](const Tensor& all) { return all.slice(1, model, std::nullopt, count); };
    turns(filled).copy_(fill_blanks(*models[model], turns(values), seed.child(model)));
  });
  return filled;
}

}  // namespace icc
