// libFuzzer's entry point: any bytes are a table or an InputError. scripts/fuzz runs it.

#include <arrow/buffer.h>

#include "table/read_table.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) try {  // NOLINT(*-identifier-naming)
  const icc::TableFile file{.path = "t", .bytes = arrow::Buffer::FromString({data, size})};
  const icc::Table table =
      icc::read_table(file, {.columns = {"x", "y"}, .target = "y", .missing_values = {{"x", {"99"}}}});
  for (const auto& [variable, values] : table.columns) {
    for (const double value : values) static_cast<void>(variable.spell(value));
  }
  return 0;
} catch (const icc::InputError&) {
  return 0;
}
