#include "flow/family.hpp"
#include "icc/tensor/dense.hpp"
#include "tensor/distinct.hpp"

namespace icc {
namespace {

/// The law is a latent variable's quantiles at fixed probabilities, joined by straight lines in probit and
/// continued past the last. The code is the cell in which the latent falls.
class Spline final : public Family {
 public:
  Spline(const Support& support, const Form& form)
      : shape_(form.spline),
        middle_knot_(shape_.segments / 2),
        knots_per_unit_(static_cast<double>(middle_knot_) * (shape_.bend + shape_.reach) / shape_.reach) {
    const Tensor& edges = form.edges;
    const auto floats = edges.options().dtype(at::kFloat);
    lookup_start_ = edges[0].item<double>();
    lookup_step_ = (edges[-1].item<double>() - lookup_start_) / static_cast<double>(shape_.lookup_size);
    const Tensor grid =
        ((at::arange(shape_.lookup_size, edges.options()) + 0.5) * lookup_step_) + lookup_start_;
    lookup_ = at::bucketize(grid, edges.slice(0, 1, -1));
    centres_ = midpoints(edges).to(floats);
    edges_ = edges.to(floats);
    edges_[0].fill_(-1e6);
    edges_[-1].fill_(1e6);

    const auto commonest = support.frequencies.argmax().item<int64_t>();
    for (const int64_t code : {commonest, commonest + 1}) {
      if (support.has_atom() && code > 0 && code < support.size()) atom_edges_.push_back(code);
    }

    const Tensor even = (at::arange(shape_.segments + 1, floats) - middle_knot_) / knots_per_unit_;
    probits_ = shape_.bend * even / (1 - even.abs());
    spacings_ = probits_.diff();
    probabilities_ = at::special_ndtr(probits_).unsqueeze(1);
    weights_ = at::special_ndtr(midpoints(probits_))
                   .diff(1, 0, at::zeros({1}, floats), at::ones({1}, floats))
                   .unsqueeze(0);
    const Tensor lower_gaps = at::ones({shape_.segments + 1, shape_.segments}, floats).tril(-1);
    gaps_to_offsets_ = (lower_gaps - lower_gaps[middle_knot_]) * spacings_;
  }

  /// The outputs are the median, a log scale, and each segment's log slope.
  [[nodiscard]] Tensor law(const Tensor& outputs) const override {
    const auto parts = outputs.split_with_sizes({1, 1, shape_.segments}, 1);
    const Tensor gaps =
        at::hardtanh(at::add(parts[1], parts[2], shape_.shape_rate), shape_.flattest, shape_.steepest).exp2();
    return dense(gaps_to_offsets_.expand({outputs.size(0), -1, -1}), gaps, parts[0]);
  }

  [[nodiscard]] Tensor noise_to_code(const Tensor& law, const Tensor& noise) const override {
    return latent_to_code(noise_to_latent(law, noise).squeeze(1));
  }

  [[nodiscard]] Abduction code_to_noise(const Tensor& law, const Tensor& codes,
                                        const Tensor& uniforms) const override {
    const auto below = [&](const Tensor& code) {
      return at::special_ndtr(probit_below(law, code).to(at::kDouble));
    };
    return noise_within(below(codes), below(codes + 1), uniforms);
  }

  /// Beyond 6 sd a power law takes over from the normal tail, which no row has borne out.
  [[nodiscard]] Tensor log_probability(const Tensor& law, const Tensor& codes) const override {
    const Tensor low = probit_below(law, codes).squeeze(1).to(at::kDouble);
    const Tensor high = probit_below(law, codes + 1).squeeze(1).to(at::kDouble);
    const Tensor distance = at::maximum(low, -high).div_(6).clamp_min_(1);
    const Tensor mass = (at::special_ndtr(high) - at::special_ndtr(low)).clamp_min_(1e-12);
    return mass.log_().sub_(distance.log_(), 20).to(at::kFloat);
  }

  /// The CRPS sees only the knots, so it would leave an atom's probability free between two of them.
  /// A Brier score at each edge of the atom pins it.
  [[nodiscard]] Tensor loss(const Tensor& law, const Tensor& codes) const override {
    Tensor total = crps(law, codes);
    for (const int64_t edge : atom_edges_) {
      const Tensor below =
          at::special_ndtr(probit_below(law, at::full_like(codes, edge), /*narrowest=*/0.01));
      total = total + (2 * (below.squeeze(1) - (codes < edge).to(at::kFloat)).square());
    }
    return total;
  }

  /// The CRPS of the generated values, which unlike `loss` cannot be lowered by moving within a cell.
  [[nodiscard]] Tensor score(const Tensor& law, const Tensor& codes) const override {
    const Tensor excess = look_up(centres_, latent_to_code(law)) - look_up(centres_, codes).unsqueeze(1);
    return weights_.matmul(excess.relu() - (excess * probabilities_)).squeeze(1);
  }

  [[nodiscard]] Tensor relaxed_features(const Tensor& law, const Tensor& noise) const override {
    return noise_to_latent(law, noise);
  }

 private:
  /// The integral of the pinball loss over the quantiles. An observation gives only its cell, so
  /// it is dequantised by the law itself: each quantile exceeds it with the probability that the law gives
  /// within the cell. The gradient then vanishes just when every cell has the right probability.
  [[nodiscard]] Tensor crps(const Tensor& law, const Tensor& codes) const {
    const Tensor below = at::special_ndtr(probit_below(law.detach(), codes));
    const Tensor within = (at::special_ndtr(probit_below(law.detach(), codes + 1)) - below).clamp_min_(1e-9);
    const Tensor exceeds = (probabilities_ - below).div_(within).clamp_(0, 1);
    return (law * exceeds.sub_(probabilities_).mul_(weights_.t())).sum(1);
  }

  [[nodiscard]] Tensor segment_holding(const Tensor& probits) const {
    const Tensor even = probits / probits.abs().add_(shape_.bend);
    return even.mul_(knots_per_unit_).add_(middle_knot_).clamp_(0, shape_.segments - 1).to(at::kLong);
  }

  [[nodiscard]] Tensor noise_to_latent(const Tensor& law, const Tensor& noise) const {
    const Tensor probits = probit(noise).to(at::kFloat);
    const Tensor segment = segment_holding(probits);
    const Tensor fraction = probits.sub_(look_up(probits_, segment)).div_(look_up(spacings_, segment));
    return at::lerp(law.gather(1, segment), law.slice(1, 1).gather(1, segment), fraction);
  }

  [[nodiscard]] Tensor latent_to_code(const Tensor& latent) const {
    return look_up(
        lookup_, (latent - lookup_start_).div_(lookup_step_).clamp_(0, shape_.lookup_size - 1).to(at::kLong));
  }

  /// The probit of P(code < `codes`), as [members, 1, rows]. No segment counts as under `narrowest` wide,
  /// which bounds the gradient.
  [[nodiscard]] Tensor probit_below(const Tensor& law, const Tensor& codes, double narrowest = 1e-7) const {
    const Tensor edge = look_up(edges_, codes).unsqueeze(1);
    const Tensor segment =
        (edge - law.detach().slice(1, 1, -1)).sign_().relu_().sum(1, /*keepdim=*/true).to(at::kLong);
    const Tensor start = law.gather(1, segment);
    const Tensor fraction =
        (edge - start) / (law.slice(1, 1).gather(1, segment) - start).clamp_min(narrowest);
    return look_up(probits_, segment).addcmul_(fraction, look_up(spacings_, segment));
  }

  Form::Spline shape_;
  int64_t middle_knot_;
  double knots_per_unit_;
  Tensor edges_;    // [codes + 1]; the outer cells are endless.
  Tensor centres_;  // [codes]
  std::vector<int64_t> atom_edges_;
  Tensor lookup_;  // The code at each step along the latent line; a search would cost as much as the network.
  double lookup_start_;
  double lookup_step_;
  Tensor probits_;          // [knots]
  Tensor spacings_;         // [segments], in probits.
  Tensor probabilities_;    // [knots, 1]
  Tensor weights_;          // [1, knots]: the probability that each knot stands for.
  Tensor gaps_to_offsets_;  // [knots, segments]: sums the gaps outwards from the median.
};

}  // namespace

std::shared_ptr<const Family> spline_family(const Support& support, const Form& form) {
  return std::make_shared<Spline>(support, form);
}

}  // namespace icc
