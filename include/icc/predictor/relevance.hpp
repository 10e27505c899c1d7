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
  target,
  /// The share of sum |R| that falls on the inputs marked 1.
  irrelevant,
};

/// A causal prior for training: CIML-R (Sumner and Khelil 2024).
struct Guidance {
  Penalty penalty = Penalty::irrelevant;
  std::vector<double> by_input{};  ///< The target relevances, or the marks.
  double weight = 1;
  int64_t warmup_steps = 0;  ///< The weight rises from 0 over these.
};

/// Each row's penalty, [members, rows], before weighting. `by_input` is the guidance's, as [inputs, 1].
Tensor guidance_penalty(Penalty penalty, const Tensor& by_input, const Encoder& encoder,
                        const Network& network, const Tensor& features, const std::vector<Tensor>& z);

/// |R_i| / sum |R| for each input, [members, inputs, rows], with R as that penalty sees it.
Tensor relevance_shares(Penalty penalty, const Encoder& encoder, const Network& network,
                        const Tensor& features, const std::vector<Tensor>& z);

}  // namespace icc
