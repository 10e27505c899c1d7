#pragma once

#include "flow/mechanism.hpp"

namespace icc {

/// A mechanism's rows as its network reads them. Unless they are too many to keep, their features are
/// computed once.
class Examples {
 public:
  /// `table` holds a column [1, rows] for each parent, then one of the variable's own codes.
  Examples(const Mechanism& mechanism, std::vector<Tensor> table);

  /// `rows` is [members, batch] in both of these.
  [[nodiscard]] Features features(const Tensor& rows) const;
  [[nodiscard]] Tensor codes(const Tensor& rows) const;

 private:
  const Mechanism* mechanism_;
  std::vector<Tensor> table_;
  Tensor kept_;    // [rows, features], so that a row lies together. Members that draw their own tables follow
                   // in turn...
  Tensor starts_;  // ...from these, [members, 1].
};

}  // namespace icc
