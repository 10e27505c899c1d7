#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "icc/core/seed.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"

/// Models written as formulas, for the tests and the benchmarks.
namespace icc::exact {

using Columns = std::vector<Tensor>;

struct Equation {
  std::string name;
  Names parents;
  /// Takes the parents in the order above, and one uniform number a row.
  std::function<Tensor(const Columns& parents, const Tensor& uniform)> value;
  /// If it is an unordered category. Then it takes that many uniform numbers a row.
  int64_t levels = 0;
};

class Model final : public StructuralModel {
 public:
  explicit Model(const std::vector<Equation>& equations);

  [[nodiscard]] const Dag& graph() const override { return graph_; }
  [[nodiscard]] int64_t noise_width(int64_t node) const override {
    return std::max<int64_t>(1, levels(node));
  }
  [[nodiscard]] int64_t levels(int64_t node) const { return equations_.at(graph_.name(node)).levels; }
  [[nodiscard]] Tensor noise_to_value(int64_t node, const Tensor& parents,
                                      const Tensor& noise) const override;
  /// By bisection, so the equation must increase with its noise.
  [[nodiscard]] Abduction value_to_noise(int64_t node, const Tensor& parents, const Tensor& value,
                                         const Tensor& uniforms) const override;

 private:
  Dag graph_;
  std::map<std::string, Equation> equations_;
};

class Formula final : public Predictor {
 public:
  Formula(Names inputs, std::function<Tensor(const Columns&)> formula)
      : inputs_(std::move(inputs)), formula_(std::move(formula)) {}

  [[nodiscard]] Names inputs() const override { return inputs_; }
  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    return at::atleast_2d(formula_(values.unbind())).to(at::kDouble);
  }

 private:
  Names inputs_;
  std::function<Tensor(const Columns&)> formula_;
};

Formula reads(const std::string& name);
Ensemble ensemble(const std::vector<Equation>& equations);
/// `name` = sum of weight * parent, plus normal noise.
Equation linear(const std::string& name, const std::map<std::string, double>& weights = {},
                double noise_sd = 1);
/// 1 with the given probability, increasing in `uniform`.
Tensor coin(const Tensor& probability, const Tensor& uniform);
Dataset draw_rows(const Ensemble& model, int64_t rows, Seed seed);

}  // namespace icc::exact
