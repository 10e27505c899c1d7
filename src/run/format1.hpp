#pragma once

#include "icc/core/warning.hpp"
#include "icc/model/variable.hpp"
#include "icc/tensor/tensor.hpp"
#include "io/file.hpp"
#include "io/json.hpp"

/// Brings a format 1 run up to date in memory. Its files never change.
///
/// That format left much of its meaning to constants in the program. They are frozen here, and must not
/// follow the ones that train new runs.
namespace icc::format1 {

Json sealed_part(const Json& manifest);

/// Its results have no records, so they are known by their names alone.
Names result_files();

/// The manifest of the run in `folder`, which has `rows` rows, with the verdicts of any check saved beside
/// it.
Json upgrade_manifest(Json manifest, const Path& folder, int64_t rows);

/// Adds each variable's form and indicator heights.
void upgrade_flow(NamedTensors& tensors, const Variables& variables);

}  // namespace icc::format1
