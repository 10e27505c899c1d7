#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "graph/order_sampler.hpp"
#include "icc/attribution/aggregate.hpp"
#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// The variables whose noise can move a prediction: the predictor's inputs and all their ancestors.
struct Players {
  Players(const StructuralModel& model, const Predictor& predictor);

  [[nodiscard]] int64_t size() const { return graph.size(); }
  /// The uniform numbers that one walk takes: two noise vectors and an ordering.
  [[nodiscard]] int64_t walk_dimensions() const { return (2 * noise_width) + size(); }

  /// [units, players], on the CPU: 1 where the player is in the unit.
  [[nodiscard]] Tensor owners() const {
    return at::one_hot(index_tensor(unit_of), units.size()).t().to(at::kDouble);
  }

  Nodes nodes;  ///< Their numbers in the model's graph. All else uses those in `graph`.
  Dag graph;
  Nodes inputs;                 ///< In the predictor's order.
  std::vector<Nodes> lineages;  ///< Each player with its ancestors.
  std::vector<int64_t> noise_widths;
  int64_t noise_width = 0;
  Dag units;      ///< The players, with each block as one.
  Nodes unit_of;  ///< For each player.
};

/// A walk starts at one noise vector and switches one player at a time to another.
struct Walks {
  Tensor from;   ///< [noise width, walks]
  Tensor to;     ///< [noise width, walks]
  Tensor steps;  ///< [players, walks]: the step, 1 to d, at which each player switches.
  /// [players, walks], if the values at the end are known more exactly than the noise gives them.
  Tensor destination{};
};

/// Turns uniform points [walk dimensions, walks] into walks.
class WalkMaker {
 public:
  WalkMaker(const Players& players, Aggregate aggregate, Seed seed);
  Walks operator()(const Tensor& points);
  /// With one more noise vector in `points`: those walks, then as many that differ only in where they start.
  Walks pairs(const Tensor& points);

 private:
  const Players* players_;
  std::optional<OrderSampler> sampler_;
};

/// The predictions y_0 ... y_d along each walk, as [outputs, d + 1, walks].
///
/// A variable changes only when it or an ancestor switches. So whatever the ordering it takes just
/// |lineage| + 1 values, and one batched call computes them all. Down a long lineage a change dies out, and
/// then the CPU skips it.
Tensor predict_along(const Walks& walks, const Players& players, const StructuralModel& model,
                     const Predictor& predictor);

/// The prediction [outputs, rows] at each of some noise vectors.
Tensor predict_at(const Tensor& noise, const Players& players, const StructuralModel& model,
                  const Predictor& predictor);

/// From [..., d, walks], one number a step, to one a player.
Tensor steps_to_players(const Tensor& by_step, const Walks& walks);

/// How many walks to take at once: what fits a core's cache, or what keeps a GPU busy. A power of two.
int64_t walks_per_batch(const Players& players, at::Device device);

}  // namespace icc
