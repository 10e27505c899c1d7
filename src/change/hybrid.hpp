#pragma once

#include <set>

#include "change/common_scale.hpp"
#include "icc/change/attribute_change.hpp"

namespace icc {

/// Two eras on one graph, which has the edges of both and one more node for the predictor.
struct Eras {
  Eras(const Era& before, const Era& after);

  std::array<const Era*, 2> both;
  std::string model_name = "model";
  Dag graph;
  std::map<int64_t, CommonScale> scales;  ///< For each node that bears on either prediction.
};

/// A world in which each mechanism, and the predictor, is old or new. The last number of a node's noise says
/// which, by being 0 or 1. Values are on the common scales.
class Hybrid final : public StructuralModel, public Predictor {
 public:
  /// From each era's model at `member`. The `trending` nodes follow each era's trend where it has seen no
  /// rows.
  Hybrid(const Eras& eras, int64_t member, std::set<int64_t> trending);

  [[nodiscard]] const Dag& graph() const override { return eras_->graph; }
  [[nodiscard]] Groups blocks() const override { return model(0).blocks(); }
  [[nodiscard]] int64_t noise_width(int64_t node) const override;
  [[nodiscard]] Tensor noise_to_value(int64_t node, const Tensor& parents,
                                      const Tensor& noise) const override;

  /// Those of either predictor, then the predictor's node.
  [[nodiscard]] Names inputs() const override;
  [[nodiscard]] Tensor predict(const Tensor& values) const override;

 private:
  using Answer = std::function<Tensor(int era, const Tensor& columns)>;

  [[nodiscard]] const StructuralModel& model(int era) const { return *eras_->both.at(era)->models[member_]; }
  [[nodiscard]] std::optional<int64_t> own_node(int era, int64_t node) const;
  /// The variables `names`, as an era holds them, out of the `values` of the `given` nodes.
  [[nodiscard]] Tensor as_own(int era, const Names& names, const Nodes& given, const Tensor& values) const;
  [[nodiscard]] Tensor value_in(int era, int64_t node, const Tensor& columns) const;
  /// [rows]. `columns` holds the `given` nodes first, and the era last. An era that has not seen a row gives
  /// way.
  [[nodiscard]] Tensor ask(const Nodes& given, bool with_ranges, const Tensor& columns,
                           const Answer& answer) const;

  const Eras* eras_;
  int64_t member_;
  std::set<int64_t> trending_;
};

}  // namespace icc
