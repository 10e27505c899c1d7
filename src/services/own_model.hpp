#pragma once

#include "loaded/loaded_model.hpp"
#include "services/prepare.hpp"

namespace icc {

/// The model that a problem brings, if any: a file, a program or an object.
class OwnModel {
 public:
  /// The columns that were read, shuffled.
  struct Rows {
    Dataset data;
    Tensor numbers;  ///< Each row's, in its table.
    bool are_from_text = false;
  };

  OwnModel(const Problem& problem, at::Device device);

  [[nodiscard]] Names declared_inputs() const;
  /// Those of its `inputs` that must be read as levels, even if they look like numbers.
  [[nodiscard]] Names columns_of_levels(const Names& inputs) const;
  /// Binds it to the problem's inputs and tries it, and sets the problem's model, outcome and given blanks.
  /// Throws InputError wherever it might be run wrongly.
  void connect(Prepared& prepared, const std::string& target, const Rows& rows) const;

 private:
  [[nodiscard]] std::map<std::string, Names> codes_for(const Names& inputs) const;
  [[nodiscard]] Outcome confirmed(const Prepared& prepared, const Rows& rows) const;

  const Problem* problem_;
  std::shared_ptr<LoadedModel> loaded_;
  std::shared_ptr<const Predictor> model_;
};

}  // namespace icc
