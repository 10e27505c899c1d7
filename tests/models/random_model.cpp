#include "models/random_model.hpp"

#include <format>
#include <random>

#include "tensor/random.hpp"

namespace icc::exact {
namespace {

using X = const Columns&;
using U = const Tensor&;
using Shape = std::function<Tensor(const Tensor&)>;
using Signal = std::function<Tensor(const Columns&)>;

/// A variable so far, with a pilot sample to scale its effects by.
struct Made {
  std::string name;
  Tensor pilot;
  bool is_code = false;  // Its values are labels.
};

Columns pilots_of(const std::vector<Made>& variables) {
  Columns columns;
  for (const Made& variable : variables) columns.push_back(variable.pilot);
  return columns;
}

Signal with_unit_variance(const Signal& signal, const std::vector<Made>& parents) {
  const Tensor pilot = signal(pilots_of(parents));
  return [=, mean = pilot.mean().item<double>(), sd = pilot.std().item<double>() + 1e-9](X x) {
    return (signal(x) - mean) / sd;
  };
}

class Builder {
 public:
  explicit Builder(Seed seed) : random_(seed.value()) {}

  Case build() {
    std::vector<Equation> equations;
    for (const int64_t size = whole(4, 8); std::ssize(made_) < size;) {
      std::vector<Made> parents;
      std::ranges::sample(made_, std::back_inserter(parents),
                          made_.size() < 2 || chance(0.15) ? 0 : whole(1, 3), random_);
      Equation& equation = equations.emplace_back(parents.empty() ? root() : effect_of(parents));
      equation.name = std::format("x{}", made_.size());
      for (const Made& parent : parents) equation.parents.push_back(parent.name);
      const Tensor noise = uniforms({std::max<int64_t>(1, equation.levels), 20'000}, random_());
      const Tensor pilot = equation.value(pilots_of(parents), noise.squeeze(0)).to(at::kDouble);
      made_.push_back({equation.name, pilot, equation.levels > 0 || std::exchange(root_is_code_, false)});
    }
    return {ensemble(equations), predictor()};
  }

 private:
  double between(double low, double high) { return low + ((high - low) * std::ldexp(random_(), -64)); }
  int64_t whole(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_() % (high - low + 1));
  }
  bool chance(double probability) { return between(0, 1) < probability; }
  double weight() { return between(0.5, 1) * (chance(0.5) ? 1 : -1); }
  double somewhere_in(const Made& variable) {
    return variable.pilot.quantile(between(0.1, 0.9), {}, false, "lower").item<double>();
  }

  Equation root() {
    const auto equation = [](const Shape& quantile) {
      return Equation{{}, {}, [=](X, U u) { return quantile(u); }};
    };
    switch (whole(0, 6)) {
      case 0:
        return equation(probit);
      case 1:
        return equation([top = between(1, 100)](U u) { return u * top; });
      case 2:
        return equation([](U u) { return (0.6 * probit(u)).exp(); });
      case 3:
        return equation([days = whole(60, 400)](U u) { return (u * days).floor(); });
      case 4:
        root_is_code_ = true;
        return equation([codes = whole(15, 150)](U u) { return (u * codes).floor(); });
      case 5:
        return equation([rate = between(0.15, 0.5)](U u) { return u < rate; });
      default: {
        const Tensor logits = 0.7 * normals({whole(3, 30), 1}, random_());
        return {{}, {}, [=](X, U u) { return (logits - (-u.log()).log()).argmax(0); }, logits.size(0)};
      }
    }
  }

  Shape look_up(const Made& parent) {
    const Tensor effects = normals({parent.pilot.max().item<int64_t>() + 1}, random_());
    return [=](U x) { return effects.take(x.to(at::kLong).clamp_max(effects.numel() - 1)); };
  }

  Shape smooth(const Made& parent) {
    if (parent.is_code) return look_up(parent);
    const auto scaled = [mean = parent.pilot.mean().item<double>(),
                         sd = parent.pilot.std().item<double>() + 1e-9](U x) {
      return 2 * ((x - mean) / (2 * sd)).asinh();
    };
    switch (whole(0, 3)) {
      case 0:
        return [=](U x) { return (1.5 * scaled(x)).tanh(); };
      case 1:
        return [=, turn = between(-1, 1)](U x) { return (scaled(x) - turn).abs(); };
      default:
        return scaled;
    }
  }

  Shape any_shape(const Made& parent) {
    if (parent.is_code || chance(0.45)) return smooth(parent);
    if (chance(0.5)) {
      std::vector<double> cuts(whole(2, 9));
      std::ranges::generate(cuts, [&] { return somewhere_in(parent); });
      const Tensor heights = normals({std::ssize(cuts) + 1}, random_());
      return [=, edges = at::tensor(cuts, at::kDouble).msort()](U x) {
        return heights.take(at::bucketize(x.contiguous(), edges));
      };
    }
    if (parent.pilot.frac().eq(0).all().item<bool>() && parent.pilot.max().item<double>() > 50) {
      const Tensor by_day = normals({whole(5, 12)}, random_());
      return [=](U x) { return by_day.take(x.to(at::kLong).remainder(by_day.numel())); };
    }
    return [rate = between(3, 12) / (parent.pilot.std().item<double>() + 1e-9), phase = between(0, 6)](U x) {
      return ((rate * x) + phase).sin();
    };
  }

  Signal tree(const std::vector<Made>& parents, int depth) {  // NOLINT(misc-no-recursion)
    if (depth == 0) return [leaf = between(-1, 1)](X x) { return at::full_like(x[0], leaf); };
    const int64_t which = whole(0, std::ssize(parents) - 1);
    const double cut = somewhere_in(parents[which]);
    const Signal low = tree(parents, depth - 1);
    const Signal high = tree(parents, depth - 1);
    return [=](X x) { return at::where(x[which] <= cut, low(x), high(x)); };
  }

  /// A weighted sum of each variable's own shape, and perhaps a product of two of them.
  Signal sum_of(const std::vector<Made>& parents, Shape (Builder::*make)(const Made&)) {
    std::vector<Signal> terms;
    for (size_t i = 0; i < parents.size(); ++i) {
      const Signal term =
          with_unit_variance([i, shape = (this->*make)(parents[i])](X x) { return shape(x[i]); }, parents);
      terms.emplace_back([=, size = weight()](X x) { return size * term(x); });
    }
    const double product = parents.size() > 1 && chance(0.35) ? weight() : 0;
    return [=](X x) {
      Columns parts;
      for (const Signal& term : terms) parts.push_back(term(x));
      return at::stack(parts).sum(0) + (product * parts.front().clamp(-2, 2) * parts.back().clamp(-2, 2));
    };
  }

  Signal signal_of(const std::vector<Made>& parents) {
    return with_unit_variance(chance(0.2) ? tree(parents, 3) : sum_of(parents, &Builder::any_shape), parents);
  }

  Equation effect_of(const std::vector<Made>& parents) {
    const Signal mean = signal_of(parents);
    const double sd = between(0.3, 1.2);
    const auto equation = [](const std::function<Tensor(X, U)>& value) { return Equation{{}, {}, value}; };
    switch (whole(0, 8)) {
      case 0:  // Tukey's lambda, with tails like Student's on five degrees of freedom.
        return equation([=](X x, U u) { return mean(x) + (sd * ((1 - u).pow(-0.15) - u.pow(-0.15)) * 3); });
      case 1:
        return equation([=, spread = signal_of(parents)](X x, U u) {
          return mean(x) + (sd * (0.4 * spread(x).clamp(-3, 3)).exp() * probit(u));
        });
      case 2:
        return equation([=](X x, U u) { return (mean(x) + (sd * probit(u))).relu(); });
      case 3:
        return equation([=](X x, U u) { return (1 + (0.5 * (mean(x) + (sd * probit(u))))).exp().floor(); });
      case 4:
        return equation([=](X x, U u) { return mean(x) + (0.6 * sd * u.logit()) > 0.3; });
      case 5:
        return equation([=](X x, U u) { return (mean(x) + (sd * probit(u))).round().clamp(-2, 2) + 2; });
      case 6: {
        const Signal other = signal_of(parents);
        const auto level = [=](X x, U u) {
          return ((1.3 * at::stack({mean(x), other(x), at::zeros_like(x[0])})) - (-u.log()).log()).argmax(0);
        };
        return {{}, {}, level, 3};
      }
      default:
        return equation([=](X x, U u) { return mean(x) + (sd * probit(u)); });
    }
  }

  /// It reads the last two variables, and half of the others.
  Formula predictor() {
    std::vector<Made> inputs;
    Names names;
    for (size_t i = 0; i < made_.size(); ++i) {
      if (i + 2 >= made_.size() || chance(0.5)) names.push_back(inputs.emplace_back(made_[i]).name);
    }
    return {names, sum_of(inputs, &Builder::smooth)};
  }

  std::mt19937_64 random_;
  std::vector<Made> made_;
  bool root_is_code_ = false;
};

}  // namespace

Case random_case(Seed seed) { return Builder(seed.child("model")).build(); }

}  // namespace icc::exact
