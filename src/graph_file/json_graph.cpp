// Our own JSON, and networkx's node-link and adjacency forms.

#include <format>

#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

std::string as_text(const Json& value) {
  return value.is_string() ? std::string(trim(value.get<std::string>())) : std::string(trim(to_text(value)));
}

std::string as_name(const Json& value, const std::string& where) {
  if (value.is_string() || value.is_number()) return as_text(value);
  throw InputError(std::format("{}: expected a variable's name, but found {}", where, value.type_name()));
}

Json list_at(const Json& document, const std::string& key, const std::string& source) {
  Json list = document.value(key, Json::array());
  if (!list.is_array()) throw InputError(std::format("{}: \"{}\" must be a list", source, key));
  return list;
}

Attributes attributes_of(const Json& item) {
  Attributes attributes;
  if (!item.is_object()) return attributes;
  for (const auto& [key, value] : item.items()) attributes[lowercase(key)] = as_text(value);
  return attributes;
}

void add_node(GraphFile& graph, const Json& node, const std::string& where) {
  if (!node.is_object()) {
    graph.nodes.push_back(as_name(node, where));
    return;
  }
  const Json label = node.value("name", node.value("label", Json()));
  const std::string name = graph.nodes.emplace_back(as_name(node.value("id", label), where));
  if (label.is_string()) graph.labels[name] = as_text(label);
  note_if_latent(graph, name, attributes_of(node));
}

Edge read_ends(const Json& edge, const std::string& where) {
  if (edge.is_array() && edge.size() == 2) return {as_name(edge[0], where), as_name(edge[1], where), where};
  for (const auto& [cause, effect] : {std::pair{"source", "target"}, {"from", "to"}, {"cause", "effect"}}) {
    if (edge.contains(cause) && edge.contains(effect))
      return {as_name(edge[cause], where), as_name(edge[effect], where), where};
  }
  throw InputError(where + " is not a pair of names", R"(write each edge as ["cause", "effect"])");
}

Json as_pairs(const std::vector<Edge>& edges) {
  Json pairs = Json::array();
  for (const auto& edge : edges) pairs.push_back(Json::array({edge.cause, edge.effect}));
  return pairs;
}

}  // namespace

GraphFile parse_json_graph(const Json& document, const std::string& source) {
  if (!document.is_object()) {
    throw InputError(source + " is not a graph", R"(write {"edges": [["cause", "effect"], ...]})");
  }
  const Names keys{"edges",       "nodes",   "links",     "directed",   "multigraph", "graph", "name",
                   "description", "comment", "adjacency", "undirected", "bidirected", "latent"};
  for (const auto& [key, value] : document.items()) {
    if (!position_of(keys, key))
      throw InputError(std::format("{}: a graph has no key '{}'", source, key), suggestion(key, keys));
  }
  const bool is_directed = document.value("directed", Json()) != false;

  GraphFile graph;
  for (const auto& node : list_at(document, "nodes", source)) {
    add_node(graph, node, std::format("{}: node {}", source, graph.nodes.size() + 1));
  }
  for (const std::string key : {"edges", "links", "undirected", "bidirected"}) {
    for (int64_t number = 0; const auto& edge : list_at(document, key, source)) {
      Attributes attributes = attributes_of(edge);
      if (key.ends_with("directed")) attributes["dir"] = key;
      add_link(graph, read_ends(edge, std::format("{}: edge {}", source, ++number)), is_directed, attributes);
    }
  }
  for (size_t node = 0; const auto& targets : list_at(document, "adjacency", source)) {
    const std::string where = std::format("{}: adjacency {}", source, ++node);
    if (node > graph.nodes.size() || !targets.is_array())
      throw InputError(where + " is not a node's list of effects");
    for (const auto& target : targets)
      add_link(graph,
               {graph.nodes[node - 1],
                as_name(target.is_object() ? target.value("id", Json()) : target, where), where},
               is_directed, attributes_of(target));
  }
  for (const auto& node : list_at(document, "latent", source)) graph.latent.push_back(as_name(node, source));
  return graph;
}

Json to_json_graph(const Dag& graph) { return to_json_graph(GraphFile{graph.names(), graph.edges()}); }

Json to_json_graph(const GraphFile& graph) {
  Json json{{"nodes", graph.nodes}, {"edges", as_pairs(graph.edges)}};
  if (!graph.undirected.empty()) json["undirected"] = as_pairs(graph.undirected);
  if (!graph.confounded.empty()) json["bidirected"] = as_pairs(graph.confounded);
  if (!graph.latent.empty()) json["latent"] = graph.latent;
  return json;
}

}  // namespace icc
