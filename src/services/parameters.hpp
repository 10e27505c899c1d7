#pragma once

#include "icc/services/check.hpp"
#include "icc/services/compare.hpp"
#include "icc/services/diff.hpp"
#include "icc/services/effects.hpp"
#include "icc/services/explain_rows.hpp"
#include "icc/services/gap.hpp"
#include "icc/services/sample.hpp"
#include "icc/services/trials.hpp"
#include "services/parameter.hpp"

/// The name, the meaning and the bounds of every option. The defaults are with the fields.
namespace icc {

Parameters parameters(Problem& problem);
Parameters parameters(Program& program);
Parameters parameters(MlpOptions& options);
Parameters parameters(GuidanceOptions& options);
Parameters parameters(FlowOptions& options);
Parameters parameters(FitOptions& options);
Parameters parameters(TrialsOptions& options);

Parameters parameters(TableFormat& format);
Parameters parameters(Focus& focus);
Parameters parameters(ExplainOptions& options);
Parameters parameters(ExplainRowsOptions& options);
Parameters parameters(EffectsOptions& options);
Parameters parameters(GapOptions& options);
Parameters parameters(DiffOptions& options);
Parameters parameters(CheckOptions& options);
Parameters parameters(CompareOptions& options);
Parameters parameters(SampleOptions& options);

Parameter groups_parameter(Groups& groups, std::string help);

template <typename Options>
concept Parameterised = requires(Options& options) { parameters(options); };

template <Parameterised Options>
Json record_of(Options options) {
  return record(parameters(options));
}

/// The options that are not at their defaults.
template <Parameterised Options>
Json changes_in(const Options& options) {
  return differences(record_of(options), record_of(Options{}));
}

template <Parameterised Options>
Options validated(Options options) {
  validate(parameters(options));
  return options;
}

}  // namespace icc

template <icc::Parameterised Options>
struct nlohmann::adl_serializer<Options> {
  static void to_json(icc::Json& json, const Options& options) { json = icc::record_of(options); }
  static void from_json(const icc::Json& json, Options& options) {
    icc::assign(icc::parameters(options), json);
  }
};
