// libFuzzer's entry point: any text is a graph or an InputError. scripts/fuzz runs it.

#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) try {  // NOLINT(*-identifier-naming)
  const icc::Names files{"g.json", "g.dot", "g.csv"};
  static_cast<void>(icc::parse_graph({data, size}, files[size % files.size()]).to_dag());
  return 0;
} catch (const icc::InputError&) {
  return 0;
}
