#include <icc/attribution/estimate_icc.hpp>
#include <icc/flow/learn_flow.hpp>

#include <iostream>

struct ReadsB : icc::Predictor {
  [[nodiscard]] icc::Names inputs() const override { return {"b"}; }
  [[nodiscard]] at::Tensor predict(const at::Tensor& values) const override { return values; }
};

// With b = 2a + noise, a causes 0.8 of the variance.
int main() {  // NOLINT(bugprone-exception-escape)
  const at::Tensor a = at::randn({10'000}, at::kDouble);
  const icc::Dataset data{{{"a"}, {"b"}}, at::stack({a, (2 * a) + at::randn_like(a)})};
  const auto flows = icc::learn_flow(icc::Dag({}, {{"a", "b"}}), data, {}).members();
  std::cout << icc::estimate_icc(ReadsB(), flows, {})["a"].value << '\n';
}
