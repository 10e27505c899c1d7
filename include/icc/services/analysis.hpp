#pragma once

#include <optional>

#include "icc/run/run.hpp"

/// What the analyses of a run have in common.
///
/// Each is one function from typed options to a typed result. It throws InvalidOption or another InputError
/// before any slow work, and Stopped on request. It prints nothing, saves nothing, and changes no setting of
/// the process.
namespace icc {

struct Focus {
  OutputChoice output{};
  std::optional<uint64_t> seed{};  ///< By default the run's.
};

struct About {
  Warnings warnings;  ///< The run's, then the result's own.
  std::string run;
  std::string output;  ///< Such as "P(risk = bad)".
  int64_t flows = 0;
  uint64_t seed = 0;
  std::string saved_in{};  ///< Its folder within the run, once it has one.
};

}  // namespace icc
