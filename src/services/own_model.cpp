#include "services/own_model.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "icc/predictor/given_blanks.hpp"
#include "loaded/infer_outcome.hpp"
#include "loaded/verify_predictions.hpp"
#include "loaded/vet.hpp"

namespace icc {

OwnModel::OwnModel(const Problem& problem, at::Device device) : problem_(&problem) {
  if (problem.predictor.index() != 0) {
    model_ = std::get<1>(problem.predictor);
  } else if (problem.brings_predictor()) {
    model_ = loaded_ = is_given(problem.predictor) ? load_model(std::get<Path>(problem.predictor), device)
                                                   : load_program(problem.program);
  }
}

Names OwnModel::declared_inputs() const {
  if (loaded_) return loaded_->declared_inputs();
  return model_ ? model_->inputs() : Names{};
}

std::map<std::string, Names> OwnModel::codes_for(const Names& inputs) const {
  std::map<std::string, Names> codes;
  for (const auto& [name, levels] : problem_->codes) {
    if (!is_given(problem_->predictor) || !loaded_)
      throw InvalidOption("codes", "is for a model in a file", "code the levels inside your program");
    const auto input = position_in_any_case(inputs, name);
    if (!input)
      throw InputError(std::format("'{}' has codes, but is not an input of the model", name),
                       suggestion(name, inputs));
    codes[inputs[*input]] = levels;
  }
  return codes;
}

Names OwnModel::columns_of_levels(const Names& inputs) const {
  const auto codes = codes_for(inputs);
  Names names;
  for (int64_t position = 0; loaded_ && position < std::ssize(inputs); ++position) {
    if (loaded_->takes_levels(position) || codes.contains(inputs[position]))
      names.push_back(inputs[position]);
  }
  return names;
}

void OwnModel::connect(Prepared& prepared, const std::string& target, const Rows& rows) const {
  const bool has_predictions = !problem_->predictions.empty();
  const Dataset sample = binding_sample(prepared.data, prepared.inputs);
  if (loaded_) {
    loaded_->bind(sample, {codes_for(prepared.inputs), rows.are_from_text});
    if (const Warnings doubts = loaded_->doubts(); !has_predictions) add_new(prepared.warnings, doubts);
  }
  require_row_by_row(*model_, sample);

  Names columns = names_of(prepared.data.variables);
  if (has_predictions) columns.push_back(problem_->predictions);
  prepared.outcome = infer_outcome(*model_, patched(select_with_indicators(rows.data, columns)),
                                   {target, problem_->link, problem_->classes, problem_->predictions});
  prepared.given_blanks =
      columns_taking_blanks(*model_, sample, untold_blanks(prepared.data, prepared.inputs));
  prepared.model = GivenBlanks::around(model_, prepared.given_blanks);
  if (has_predictions) prepared.outcome = confirmed(prepared, rows);

  const Dataset inputs =
      select_with_indicators(prepared.data.slice(0, sample.rows()), prepared.model->inputs());
  if (const Names idle = idle_inputs(*prepared.model, patched(inputs), has_predictions); !idle.empty())
    prepared.warnings.emplace_back(warning::IdleInputs{idle});
}

Outcome OwnModel::confirmed(const Prepared& prepared, const Rows& rows) const {
  const PredictionCheck check(*prepared.model, rows.data, problem_->predictions, rows.numbers);
  auto outcome = check.confirm(prepared.outcome);
  if (!outcome && loaded_ && loaded_->read_otherwise()) outcome = check.confirm(prepared.outcome);
  if (!outcome) check.refuse(prepared.outcome, !declared_inputs().empty() || !is_given(problem_->predictor));
  return *outcome;
}

}  // namespace icc
