#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "icc/core/text.hpp"

/// Doubts that do not stop the work. Each is a code with data, and is saved with the results.
namespace icc::warning {

/// A value that probably stands for a blank.
struct LikelyCode {
  static constexpr std::string_view code = "likely-missing-code";
  std::string variable;
  double value = 0;
  int64_t count = 0;
};

/// A target whose few whole numbers may be codes for classes.
struct TargetAsNumber {
  static constexpr std::string_view code = "target-as-number";
  std::string target;
  int64_t values = 0;
};

struct LookalikeLevels {
  static constexpr std::string_view code = "lookalike-levels";
  std::string variable;
  std::string example;
};

struct Outliers {
  static constexpr std::string_view code = "outliers";
  std::string variable;
  int64_t count = 0;
  std::string example;
  Value low;  ///< The range of the rest.
  Value high;
};

struct RareClass {
  static constexpr std::string_view code = "rare-class";
  std::string target;
  int64_t rows = 0;  ///< The training rows outside the commonest class.
};

/// Inputs of the user's model that never change its output.
struct IdleInputs {
  static constexpr std::string_view code = "idle-inputs";
  Names inputs;
};

/// An XGBoost model that stopped early, and is used to its last round.
struct PastBestRound {
  static constexpr std::string_view code = "past-best-round";
};

struct MatrixDirection {
  static constexpr std::string_view code = "matrix-direction";
  std::string cause;  ///< Of one edge, as it was read.
  std::string effect;
};

/// A result that holds under just one of the graphs that are possible.
struct NotIdentified {
  static constexpr std::string_view code = "not-identified";
  std::string what;
  Names variables;
};

struct UselessPredictor {
  static constexpr std::string_view code = "useless-predictor";
  std::string metric;
  double score = 0;
  double constant = 0;
  bool loaded = false;
};

struct PoorFlow {
  static constexpr std::string_view code = "poor-flow";
  struct Misfit {
    std::string variable;  ///< Empty for the joint distribution.
    double distance = 0;
    double floor = 0;
  };
  std::vector<Misfit> misfits;
};

struct WrongGraph {
  static constexpr std::string_view code = "wrong-graph";
  struct Link {
    std::string first;
    std::string second;
    double strength = 0;
  };
  std::vector<Link> links;
};

/// Structure that is left in some variables' recovered noise.
struct Unlearnt {
  static constexpr std::string_view code = "unlearnt";
  struct Part {
    std::string variable;
    double fraction = 0;  ///< Of its variance.
  };
  std::vector<Part> variables;
};

struct PredictionMisfit {
  static constexpr std::string_view code = "prediction-misfit";
  std::string output;
  double real_mean = 0;
  double real_variance = 0;
  double generated_mean = 0;
  double generated_variance = 0;
};

struct BudgetSpent {
  static constexpr std::string_view code = "budget-spent";
  std::string aggregate;
  double precision = 0;
  double tolerance = 0;
};

struct ConstantFlows {
  static constexpr std::string_view code = "constant-flows";
  std::string aggregate;
  int64_t left_out = 0;
  int64_t flows = 0;
};

struct OutsideRange {
  static constexpr std::string_view code = "outside-range";
  std::string variable;
  Value value;
  Value low;
  Value high;
};

/// Groups that are so unlike that no rows show what one would be like at the other's value.
struct LittleOverlap {
  static constexpr std::string_view code = "little-overlap";
  std::string variable;
  Names pairs;
};

/// Variables whose causes have next to no values in common between two tables.
struct ShiftedCauses {
  static constexpr std::string_view code = "shifted-causes";
  Names variables;
};

struct ImpossibleRows {
  static constexpr std::string_view code = "impossible-rows";
  int64_t rows = 0;
};

/// Rows to explain, with blanks that the model is not given.
struct FilledRows {
  static constexpr std::string_view code = "filled-rows";
  int64_t rows = 0;
};

struct UndefinedUnderNoise {
  static constexpr std::string_view code = "undefined-under-noise";
};

struct MethodLeftOut {
  static constexpr std::string_view code = "method-left-out";
  std::string method;
};

/// One whose data are unknown, since format 1 saved only the words.
struct Worded {
  std::string code;
  std::string text;
  std::string text_for_anyone;
};

}  // namespace icc::warning

namespace icc {

using Warning =
    std::variant<warning::LikelyCode, warning::TargetAsNumber, warning::LookalikeLevels, warning::Outliers,
                 warning::RareClass, warning::IdleInputs, warning::PastBestRound, warning::MatrixDirection,
                 warning::NotIdentified, warning::UselessPredictor, warning::PoorFlow, warning::WrongGraph,
                 warning::Unlearnt, warning::PredictionMisfit, warning::BudgetSpent, warning::ConstantFlows,
                 warning::OutsideRange, warning::LittleOverlap, warning::ShiftedCauses,
                 warning::ImpossibleRows, warning::FilledRows, warning::UndefinedUnderNoise,
                 warning::MethodLeftOut, warning::Worded>;
using Warnings = std::vector<Warning>;

/// The table's owner may be shown a cell of it, and told what to run. Nobody else may.
enum class Reader : uint8_t { owner, anyone };

std::string_view code_of(const Warning& warning);
std::string describe(const Warning& warning, Reader reader = Reader::owner);
Names describe(const Warnings& warnings, Reader reader = Reader::owner);

/// Appends those of `more` that are not there yet.
void add_new(Warnings& warnings, const Warnings& more);

}  // namespace icc
