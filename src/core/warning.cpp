#include "icc/core/warning.hpp"

#include <format>

namespace icc {
namespace {

using namespace warning;

std::string in_full(const Value& value) {
  return std::holds_alternative<double>(value) ? exactly(std::get<double>(value)) : briefly(value);
}

struct Wording {
  bool shows_cells;

  [[nodiscard]] std::string advice(const std::string& text) const { return shows_cells ? "; " + text : ""; }

  std::string operator()(const LikelyCode& it) const {
    return std::format("'{}' is {} on {} rows, which looks like a code for missing", it.variable,
                       exactly(it.value), with_commas(it.count)) +
           advice(
               std::format("if it is, and no model of yours expects that code, say --missing-values '{}={}'",
                           it.variable, exactly(it.value)));
  }
  std::string operator()(const TargetAsNumber& it) const {
    return std::format("the target '{}' has only {} whole values, and is predicted as a number", it.target,
                       it.values) +
           advice(std::format(
               "if they are classes, say --types '{0}=unordered', and if not, --types '{0}=number'",
               it.target));
  }
  std::string operator()(const LookalikeLevels& it) const {
    return std::format(
        "'{}' has levels that differ only in case, accents or a full stop{}; they are kept apart",
        it.variable, shows_cells ? std::format(", such as '{}'", it.example) : "");
  }

  std::string operator()(const Outliers& it) const {
    const std::string finding =
        shows_cells ? std::format("lies between {} and {} but for {} of its values, such as {}",
                                  briefly(it.low), briefly(it.high), with_commas(it.count), it.example)
                    : std::format("has {} of its values far from the rest", with_commas(it.count));
    return std::format("'{}' {}", it.variable, finding) +
           advice("if those stand for missing, name them with --missing-values");
  }

  std::string operator()(const RareClass& it) const {
    return std::format(
        "only {} training rows are outside the commonest class of '{}', so the MLP may lean on "
        "chance patterns, and its shares with it",
        it.rows, it.target);
  }

  std::string operator()(const IdleInputs& it) const {
    return std::format("the model's output never changed with {}", first_few(it.inputs)) +
           advice("if it should, check that the column is coded as in training");
  }
  std::string operator()(const PastBestRound&) const {
    return "the model stopped early, and all its rounds are used, as by Booster.predict" +
           advice(
               "to end at its best round, save booster[: booster.best_iteration + 1], or let --predictions "
               "settle it");
  }
  std::string operator()(const MatrixDirection& it) const {
    return std::format(
        "the matrix's rows were taken for causes and its columns for effects, as in {} -> {}; if that is "
        "backwards, transpose it",
        it.cause, it.effect);
  }
  std::string operator()(const NotIdentified& it) const {
    return std::format("{} are those of one possible graph, and are not identified for {}", it.what,
                       first_few(it.variables));
  }
  std::string operator()(const UselessPredictor& it) const {
    return std::format(
        "the predictor is no better than a constant guess ({} {} against {}){}", it.metric,
        significant(it.score), significant(it.constant),
        it.loaded ? advice("check its inputs, their order, and that of its classes (--classes)") : "");
  }

  std::string operator()(const PoorFlow& it) const {
    Names misfits;
    for (const auto& [variable, distance, floor] : it.misfits) {
      misfits.push_back(std::format("{} is at distance {} against a floor of {}",
                                    variable.empty() ? "the joint distribution" : variable, fixed(distance),
                                    fixed(floor)));
    }
    return std::format("the flow fits poorly: {}", first_few(misfits)) + advice("see icc check");
  }

  std::string operator()(const WrongGraph& it) const {
    Names links;
    for (const auto& [first, second, strength] : it.links)
      links.push_back(std::format("{} and {} ({})", first, second, fixed(strength, 2)));
    return std::format("the data contradict the graph, which misses a dependence between {}",
                       first_few(links)) +
           advice("see icc check");
  }

  std::string operator()(const Unlearnt& it) const {
    Names parts;
    for (const auto& [variable, fraction] : it.variables)
      parts.push_back(std::format("'{}' (at least {}% of its variance)", variable, fixed(100 * fraction, 1)));
    return std::format(
        "the flow could not learn all that the parents explain of {}; the intervals are wider to cover it",
        first_few(parts));
  }

  std::string operator()(const PredictionMisfit& it) const {
    return std::format(
        "{} has mean {} and variance {} on generated rows, but {} and {} on real ones; the intervals are "
        "wider to "
        "cover it, and the usual cause is a missing edge",
        shows_cells ? it.output : "the prediction", significant(it.generated_mean),
        significant(it.generated_variance), significant(it.real_mean), significant(it.real_variance));
  }

  std::string operator()(const BudgetSpent& it) const {
    return std::format(
               "the {} shares used up their budget at a standard error of {:.3g}, above the tolerance "
               "of {:g}",
               it.aggregate, it.precision, it.tolerance) +
           advice("raise --budget for more precision");
  }

  std::string operator()(const ConstantFlows& it) const {
    return std::format(
        "the prediction never varied under {} of the {} flows, so the {} shares leave those out; "
        "its variance rests on very few rows, and the intervals may be too narrow",
        it.left_out, it.flows, it.aggregate);
  }

  std::string operator()(const OutsideRange& it) const {
    return std::format("{} = {} is outside the data's range{}: the models extrapolate there", it.variable,
                       in_full(it.value),
                       shows_cells ? std::format(", {} to {}", in_full(it.low), in_full(it.high)) : "");
  }

  std::string operator()(const LittleOverlap& it) const {
    return std::format(
        "the groups of '{}' barely overlap in the other variables{}, so the split of their gap is an "
        "extrapolation",
        it.variable, shows_cells ? std::format(" ({})", first_few(it.pairs)) : "");
  }
  std::string operator()(const ShiftedCauses& it) const {
    return std::format(
        "the causes of {} have next to no values in common between the tables, so that part of the change is "
        "an extrapolation",
        first_few(it.variables));
  }
  std::string operator()(const ImpossibleRows& it) const {
    return std::format(
        "the flow finds a value impossible on {} of the rows, listed under 'impossible'; their "
        "contributions are extrapolated",
        with_commas(it.rows));
  }

  std::string operator()(const FilledRows& it) const {
    return std::format(
        "{} of the rows have blanks that the model is not given; their predictions are means over the "
        "values that those could have",
        with_commas(it.rows));
  }
  std::string operator()(const UndefinedUnderNoise&) const {
    return "PGI and PGU leave out the noisy rows at which the model is undefined";
  }

  std::string operator()(const MethodLeftOut& it) const {
    return it.method + " is left out: the model is undefined at some of the points that it tries";
  }

  std::string operator()(const Worded& it) const {
    return shows_cells ? it.text : it.text_for_anyone.substr(0, it.text_for_anyone.rfind("; see icc "));
  }
};

}  // namespace

std::string_view code_of(const Warning& warning) {
  return std::visit([](const auto& it) -> std::string_view { return it.code; }, warning);
}

std::string describe(const Warning& warning, Reader reader) {
  return std::visit(Wording{reader == Reader::owner}, warning);
}

Names describe(const Warnings& warnings, Reader reader) {
  Names lines;
  for (const auto& warning : warnings) lines.push_back(describe(warning, reader));
  return lines;
}

void add_new(Warnings& warnings, const Warnings& more) {
  for (const auto& warning : more) {
    if (!position_of(describe(warnings), describe(warning))) warnings.push_back(warning);
  }
}

}  // namespace icc
