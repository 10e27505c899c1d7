// The text that Tetrad and causal-learn print: a list of nodes, then lines such as "1. a --> b".

#include <algorithm>

#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

void add_nodes(GraphFile& graph, std::string_view line) {
  for (const auto& name : split(line, line.find(';') == std::string_view::npos ? ',' : ';')) {
    if (name.empty()) continue;
    const bool is_latent = name.starts_with('(') && name.ends_with(')');
    graph.nodes.push_back(is_latent ? name.substr(1, name.size() - 2) : name);
    if (is_latent) graph.latent.push_back(graph.nodes.back());
  }
}

void add_edge(GraphFile& graph, std::string_view line, const std::string& where) {
  const Names words = split(line, ' ');
  for (auto arrow = words.begin() + std::min<int64_t>(2, std::ssize(words)); arrow + 1 < words.end();
       ++arrow) {
    if (arrow->size() != 3) continue;
    // Properties such as "dd nl" may follow the name.
    auto end = words.end();
    while (end > arrow + 2 && !position_of(graph.nodes, join({arrow + 1, end}, " "))) --end;
    if (add_link(graph, {join({words.begin() + 1, arrow}, " "), join({arrow + 1, end}, " "), where}, *arrow))
      return;
  }
  throw InputError(where + ": this is not an edge", "write it as 1. cause --> effect");
}

}  // namespace

GraphFile parse_tetrad(std::string_view text, const std::string& source) {
  GraphFile graph;
  std::string section;
  for_each_line(text, source, [&](std::string_view untrimmed, const std::string& where) {
    const std::string_view line = trim(untrimmed.substr(0, 100'000));
    if (line.empty()) return;
    if (line.ends_with(':') || line.find("triples") != std::string_view::npos) {
      section = line;
    } else if (section == "Graph Nodes:") {
      add_nodes(graph, line);
    } else if (section == "Graph Edges:") {
      add_edge(graph, line.substr(0, 1000), where);
    }
  });
  return graph;
}

}  // namespace icc
