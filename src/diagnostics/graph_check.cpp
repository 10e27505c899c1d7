#include "icc/diagnostics/graph_check.hpp"

#include <algorithm>
#include <ranges>

#include "diagnostics/independence.hpp"
#include "tensor/parallel.hpp"

namespace icc {

GraphCheck check_graph(const Dag& graph, const Dataset& data, const GraphCheckOptions& options,
                       const Context& context) {
  const SerialKernels serial;
  const Dataset sample = data.slice(0, options.most_rows).select(graph.names()).to(at::kCPU);
  const int64_t pairs = (graph.size() * (graph.size() - 1) / 2) - std::ssize(graph.edges());
  const IndependenceTest test(sample, context);
  // What a formula gives depends on nothing else, and tells nothing more.
  const auto is_exact = [&](int64_t node) { return !sample.variables[node].formula.empty(); };
  std::vector<std::vector<Violation>> found(graph.size());
  parallel_for(graph.size(), context, [&](int64_t node) {
    const at::NoGradGuard no_grad;
    const Nodes& given = graph.parents(node);
    Nodes others = graph.nodes();
    std::erase_if(others, [&](int64_t other) {
      return other >= node || is_exact(node) || is_exact(other) || std::ranges::binary_search(given, other);
    });
    for (const auto& [other, p, z, strength] :
         test.dependences(node, given, others, options.level / static_cast<double>(pairs)))
      found[node].push_back({{graph.name(other), graph.name(node)},
                             graph.names(given),
                             p * static_cast<double>(pairs),
                             strength});
  });

  GraphCheck check{.pairs = pairs, .rows = sample.rows(), .violations = {}};
  std::ranges::copy(found | std::views::join, std::back_inserter(check.violations));
  std::ranges::stable_sort(check.violations, std::greater{}, &Violation::strength);
  return check;
}

}  // namespace icc
