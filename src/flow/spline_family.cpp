#include "flow/family.hpp"
#include "icc/tensor/dense.hpp"
#include "tensor/distinct.hpp"
#include "tensor/fused.hpp"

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
    centre_lookup_ = look_up(centres_, lookup_);
    if (support.frequencies.max().item<double>() < 0.004) narrow_edges_ = edges.to(floats);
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
                   .unsqueeze(1);
    const Tensor lower_gaps = at::ones({shape_.segments + 1, shape_.segments}, floats).tril(-1);
    gaps_to_offsets_ = (lower_gaps - lower_gaps[middle_knot_]) * spacings_;
    offsets_to_gaps_ = gaps_to_offsets_.t().contiguous();
  }

  /// The outputs are the median, a log scale, and each segment's log slope.
  [[nodiscard]] Tensor law(const Tensor& outputs) const override { return knots(outputs, gaps(outputs)); }

  [[nodiscard]] Tensor noise_to_code(const Tensor& law, const Tensor& noise) const override {
    return latent_to_code(noise_to_latent(law, noise).squeeze(1));
  }

  [[nodiscard]] Tensor latent_to_code(const Tensor& latent) const override {
    return look_up(lookup_, lookup_step_of(latent));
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

  [[nodiscard]] Tensor gradient(const Tensor& outputs, const Tensor& codes,
                                const Tensor& weights) const override {
    const Tensor own_gaps = gaps(outputs);
    const Tensor law = knots(outputs, own_gaps);
    const Tensor at_knots = crps_gradient(law, codes, weights);
    for (const int64_t edge : atom_edges_) add_brier_gradient(law, edge, codes, weights, at_knots);

    const auto through_exp2 = [least = static_cast<float>(std::exp2(shape_.flattest) * 1.0001),
                               most = static_cast<float>(std::exp2(shape_.steepest) * 0.9999),
                               rate = static_cast<float>(shape_.shape_rate * std::numbers::ln2)](
                                  const auto& slope, const auto& gap) {
      return each::where(each::clamp(gap, least, most) == gap, slope * gap * rate, 0.F);
    };
    const Tensor at_slopes =
        fused(through_exp2, dense(offsets_to_gaps_.expand({law.size(0), -1, -1}), at_knots), own_gaps);
    return at::cat({at_knots.sum(1, /*keepdim=*/true),
                    at_slopes.sum(1, /*keepdim=*/true).div_(shape_.shape_rate), at_slopes},
                   1);
  }

  /// The CRPS of the generated values, which cannot be lowered by moving within a cell.
  [[nodiscard]] Tensor score(const Tensor& law, const Tensor& codes) const override {
    const auto pinball = [](const auto& quantile, const auto& seen, const auto& level, const auto& weight) {
      return weight * (each::clamp_min(quantile - seen, 0) - ((quantile - seen) * level));
    };
    return fused(pinball, look_up(centre_lookup_, lookup_step_of(law)), look_up(centres_, codes).unsqueeze(1),
                 probabilities_, weights_)
        .sum(1);
  }

  [[nodiscard]] Tensor relaxed_features(const Tensor& law, const Tensor& noise) const override {
    return noise_to_latent(law, noise);
  }

 private:
  /// Where a point of the latent line lies in each row's law, as [members, 1, rows].
  struct Place {
    Tensor segment;
    Tensor beyond;  // How far it lies past the segment's start.
    Tensor width;
  };

  [[nodiscard]] Tensor gaps(const Tensor& outputs) const {
    const auto gap = [rate = static_cast<float>(shape_.shape_rate), low = static_cast<float>(shape_.flattest),
                      high = static_cast<float>(shape_.steepest)](const auto& scale, const auto& slope) {
      return each::exp2(each::clamp(scale + (rate * slope), low, high));
    };
    return fused(gap, outputs.narrow(1, 1, 1), outputs.slice(1, 2));
  }

  [[nodiscard]] Tensor knots(const Tensor& outputs, const Tensor& gaps) const {
    return dense(gaps_to_offsets_.expand({outputs.size(0), -1, -1}), gaps, outputs.narrow(1, 0, 1));
  }

  /// The CRPS is the integral of the pinball loss over the quantiles. An observation gives only its cell, so
  /// it is dequantised by the law itself: each quantile exceeds it with the probability that the law gives
  /// within the cell. The gradient then vanishes just when every cell has the right probability.
  [[nodiscard]] Tensor crps_gradient(const Tensor& law, const Tensor& codes, const Tensor& weights) const {
    const auto slope = [](const auto& knot, const auto& low, const auto& high, const auto& row_weight,
                          const auto& level, const auto& weight) {
      const auto exceeds = each::clamp((knot - low) / each::clamp_min(high - low, 1e-9F), 0, 1);
      return (exceeds - level) * weight * row_weight;
    };
    // The law is flat across a narrow cell, so there the latent line serves as well as probability.
    const bool is_narrow = narrow_edges_.defined();
    const auto edge = [&](const Tensor& code) {
      return is_narrow ? look_up(narrow_edges_, code).unsqueeze(1)
                       : at::special_ndtr(probit_below(law, code));
    };
    return fused(slope, is_narrow ? law : probabilities_, edge(codes), edge(codes + 1), weights,
                 probabilities_, weights_);
  }

  /// The CRPS sees only the knots, so it would leave an atom's probability free between two of them.
  /// Twice the Brier score at each edge of the atom pins it. No segment counts as narrow, which bounds the
  /// gradient.
  void add_brier_gradient(const Tensor& law, int64_t edge, const Tensor& codes, const Tensor& weights,
                          const Tensor& at_knots) const {
    constexpr float narrowest = 0.01;
    const Place place = place_of(law, edges_[edge]);
    const Tensor z = probit_at(place, narrowest);
    const Tensor error = at::special_ndtr(z) - (codes < edge).unsqueeze(1).to(at::kFloat);
    const auto per_fraction = [](const auto& miss, const auto& score, const auto& spacing, const auto& width,
                                 const auto& weight) {
      const auto density = each::exp2(score * score * -0.7213475F) * 0.3989423F;
      return 4 * miss * density * spacing * weight / each::clamp_min(width, narrowest);
    };
    const Tensor pull =
        fused(per_fraction, error, z, look_up(spacings_, place.segment), place.width, weights);
    const Tensor at_end =
        fused([](const auto& all, const auto& beyond,
                 const auto& width) { return each::where(width > narrowest, -all * beyond / width, 0.F); },
              pull, place.beyond, place.width);
    at_knots.scatter_add_(1, place.segment + 1, at_end).scatter_add_(1, place.segment, -pull - at_end);
  }

  [[nodiscard]] Tensor noise_to_latent(const Tensor& law, const Tensor& noise) const {
    const Tensor probits = quick_probit(noise);
    const auto knot = [bend = static_cast<float>(shape_.bend), rate = static_cast<float>(knots_per_unit_),
                       middle = static_cast<float>(middle_knot_),
                       last = static_cast<float>(shape_.segments - 1)](const auto& z) {
      return each::clamp((z / (each::abs(z) + bend) * rate) + middle, 0, last);
    };
    const Tensor segment = fused(knot, probits).to(at::kLong);
    const auto between = [](const auto& start, const auto& end, const auto& z, const auto& first,
                            const auto& spacing) { return start + ((end - start) * (z - first) / spacing); };
    return fused(between, law.gather(1, segment), law.slice(1, 1).gather(1, segment), probits,
                 look_up(probits_, segment), look_up(spacings_, segment));
  }

  [[nodiscard]] Tensor lookup_step_of(const Tensor& latent) const {
    const auto step = [start = static_cast<float>(lookup_start_), size = static_cast<float>(lookup_step_),
                       last = static_cast<float>(shape_.lookup_size - 1)](const auto& x) {
      return each::clamp((x - start) / size, 0, last);
    };
    return fused(step, latent).to(at::kInt);
  }

  [[nodiscard]] static Place place_of(const Tensor& law, const Tensor& point) {
    const auto is_past = [](const auto& x, const auto& knot) { return each::where(x > knot, 1.F, 0 * x); };
    const Tensor segment = fused(is_past, point, law.slice(1, 1, -1)).sum(1, /*keepdim=*/true).to(at::kLong);
    const Tensor start = law.gather(1, segment);
    return {segment, point - start, law.slice(1, 1).gather(1, segment) - start};
  }

  /// No segment counts as under `narrowest` wide.
  [[nodiscard]] Tensor probit_at(const Place& place, float narrowest) const {
    const auto along = [narrowest](const auto& first, const auto& spacing, const auto& beyond,
                                   const auto& width) {
      return first + (spacing * beyond / each::clamp_min(width, narrowest));
    };
    return fused(along, look_up(probits_, place.segment), look_up(spacings_, place.segment), place.beyond,
                 place.width);
  }

  /// The probit of P(code < `codes`), as [members, 1, rows].
  [[nodiscard]] Tensor probit_below(const Tensor& law, const Tensor& codes) const {
    return probit_at(place_of(law, look_up(edges_, codes).unsqueeze(1)), 1e-7);
  }

  Form::Spline shape_;
  int64_t middle_knot_;
  double knots_per_unit_;
  Tensor edges_;         // [codes + 1]; the outer cells are endless.
  Tensor narrow_edges_;  // If no cell holds many rows: those with an end to the outer ones.
  Tensor centres_;       // [codes]
  std::vector<int64_t> atom_edges_;
  Tensor lookup_;  // The code at each step along the latent line; a search would cost as much as the network.
  Tensor centre_lookup_;  // That code's centre.
  double lookup_start_;
  double lookup_step_;
  Tensor probits_;          // [knots]
  Tensor spacings_;         // [segments], in probits.
  Tensor probabilities_;    // [knots, 1]
  Tensor weights_;          // [knots, 1]: the probability that each knot stands for.
  Tensor gaps_to_offsets_;  // [knots, segments]: sums the gaps outwards from the median.
  Tensor offsets_to_gaps_;  // Its transpose.
};

}  // namespace

std::shared_ptr<const Family> spline_family(const Support& support, const Form& form) {
  return std::make_shared<Spline>(support, form);
}

}  // namespace icc
