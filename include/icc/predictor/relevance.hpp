#pragma once

#include <cstdint>
#include <vector>

#include "icc/predictor/mlp.hpp"

namespace icc {

/// Layer-wise relevance propagation (Bach et al. 2015): R_j = sum_k a_j w_jk / (z_k + epsilon sign z_k) R_k.
///
/// `z` is from `preactivations`, `start` [members, outputs, rows] is the outputs' relevance, and the result
/// is [members, features, rows]. Epsilon 0 is LRP-0. The bias counts in z, so it keeps some relevance.
/// It is differentiable in the weights.
Tensor propagate_relevance(const Network& network, const Tensor& features, const std::vector<Tensor>& z,
                           const Tensor& start, double epsilon = 0);

/// Where CIML-R starts: each class at its probability, or a regression at its output.
Tensor output_relevance(const Tensor& outputs);

enum class Penalty : uint8_t {
  /// CIML-R's: mean |R / ||R|| - target|. Signed and of unit length, so it suits one relevant input.
  published,
  /// The same, without what stalls it. Its gradient spikes where a logit or a row's relevance is near 0, and
  /// a spike kills units, so 1 / z is held fixed and ||R|| has a floor. And it acts only while the network
  /// beats a constant guess, since relevance of the
  /// wrong sign is a local minimum of the penalty, and the task must be free to turn it round.
  guarded,
  /// The share of a batch's sum |R| that falls on the inputs marked 1.
  irrelevant,
};

/// A causal prior for training: CIML-R (Sumner and Khelil 2024).
struct Guidance {
  Penalty penalty = Penalty::irrelevant;
  std::vector<double> by_input{};  ///< The target relevances, or the marks.
  double weight = 1;
};

/// A stack of networks at work on some rows.
struct Pass {
  const Encoder* encoder;
  const Network* network;
  Tensor features;        ///< [members, features, rows]
  std::vector<Tensor> z;  ///< From `preactivations`.
  Tensor weights;         ///< [members, rows]; each member's sum to 1.
};

/// Each member's penalty. `by_input` is the guidance's, as [inputs, 1].
Tensor guidance_penalty(Penalty penalty, const Tensor& by_input, const Pass& pass);

/// [members, inputs]: the mean |R| that the `irrelevant` penalty shares out.
Tensor absolute_relevance(const Pass& pass);

/// [members, inputs]: each input's share of the absolute relevance, as that penalty sees it.
Tensor relevance_shares(Penalty penalty, const Pass& pass);

}  // namespace icc
