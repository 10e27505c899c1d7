#include "icc/services/sample.hpp"

#include "services/parameters.hpp"
#include "services/session.hpp"

namespace icc {

namespace {

/// Each indicator becomes the blanks of its column, and a one-hot set is left to its columns.
Tensor as_table(const Dataset& nodes) {
  Names columns;
  for (const Variable& variable : nodes.variables) {
    if (variable.is_indicator()) {
      nodes.column(variable.blanks_of).masked_fill_(nodes.column(variable.name) == 1, NAN);
    } else if (variable.level_columns.empty()) {
      columns.push_back(variable.name);
    }
  }
  return columns.size() == nodes.variables.size() ? nodes.values : nodes.select(columns).values;
}

}  // namespace

Dataset Sample::all(const Context& context) const {
  std::vector<Tensor> parts(blocks);
  parallel_for(blocks, context, [&](int64_t index) { parts[index] = block(index); });
  return {variables, at::cat(parts, 1)};
}

Sample sample(const Run& run, const SampleOptions& options) {
  const int64_t rows = validated(options).rows;
  const Session session(run, {.seed = options.seed}, {});
  const Dag& graph = run.graph();
  const int64_t size = std::max<int64_t>(256, (1 << 17) / graph.size());
  const Variables nodes = run.data.slice(0, 0).select(graph.names()).variables;
  Sample result{run.warnings, nodes, (rows + size - 1) / size, {}};
  std::erase_if(result.variables,
                [](const Variable& it) { return it.is_indicator() || !it.level_columns.empty(); });
  const Interventions held = interventions(run, options.held, result.warnings);
  result.block = [=, flows = session.flows, seed = session.seed("sample"),
                  device = run.device()](int64_t index) {
    const SerialKernels serial;
    const int64_t start = index * size;
    return as_table(
        {nodes, sample_rows(flows, std::min(size, rows - start), seed.child(start), device, held)});
  };
  return result;
}

}  // namespace icc
