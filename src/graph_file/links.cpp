#include "graph_file/links.hpp"

#include <format>

#include "core/limits.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

Mark mark_of_shape(const std::string& shape) {
  if (shape == "none" || shape == "0") return Mark::tail;
  return shape.ends_with("dot") || shape.ends_with("circle") ? Mark::circle : Mark::head;
}

/// As Graphviz spells it.
std::string direction_of(const Edge& edge, bool is_directed, const Attributes& attributes) {
  static const std::map<std::string, std::string> spellings{
      {"forward", "forward"}, {"last", "forward"}, {"to", "forward"}, {"directed", "forward"},
      {"back", "back"},       {"first", "back"},   {"from", "back"},  {"both", "both"},
      {"bidirected", "both"}, {"mutual", "both"},  {"none", "none"},  {"undirected", "none"}};
  for (const std::string key : {"dir", "direction", "arrow", "arrows"}) {
    const std::string value = attribute(attributes, key);
    if (value.empty()) continue;
    if (spellings.contains(value)) return spellings.at(value);
    throw InputError(
        std::format("{}: icc does not know what {}={} says of an edge's direction", edge.source, key, value),
        "write forward, back, both or none");
  }
  if (const auto type = spellings.find(attribute(attributes, "type")); type != spellings.end())
    return type->second;
  if (position_of({"true", "1"}, attribute(attributes, "bidirected"))) return "both";
  const std::string directed = attribute(attributes, "directed");
  if (!directed.empty()) is_directed = position_of({"true", "1"}, directed).has_value();
  return is_directed ? "forward" : "none";
}

}  // namespace

std::string attribute(const Attributes& attributes, const std::string& key) {
  const auto found = attributes.find(key);
  return found == attributes.end() ? "" : lowercase(found->second);
}

void add_link(GraphFile& graph, Edge edge, Mark at_first, Mark at_second) {
  if (std::ssize(graph.edges) + std::ssize(graph.undirected) + std::ssize(graph.confounded) >= limits::edges)
    throw InputError(std::format("{}: the limit is {} edges", edge.source, with_commas(limits::edges)));
  if (at_first != Mark::tail && at_second == Mark::tail) std::swap(edge.cause, edge.effect);
  const int marks = static_cast<int>(at_first != Mark::tail) + static_cast<int>(at_second != Mark::tail);
  if (marks == 2) graph.confounded.push_back(edge);
  if (marks == 1) graph.edges.push_back(edge);
  if (marks == 0) graph.undirected.push_back(edge);
}

bool add_link(GraphFile& graph, const Edge& edge, std::string_view arrow) {
  if (arrow.size() < 2 || arrow.find_first_not_of("<o@-") < arrow.size() - 1 ||
      arrow.find_last_of(">o@-") != arrow.size() - 1 || arrow.find('-') == std::string_view::npos)
    return false;
  const auto mark = [](char end) { return end == '-' ? Mark::tail : Mark::head; };
  add_link(graph, edge, mark(arrow.front()), mark(arrow.back()));
  return true;
}

void add_link(GraphFile& graph, const Edge& edge, bool is_directed, const Attributes& attributes) {
  if (attribute(attributes, "style").find("invis") != std::string::npos) {
    throw InputError(
        std::format("{}: the edge between {} and {} is invisible, so it may be there for the layout alone",
                    edge.source, edge.cause, edge.effect),
        "remove the edge, or its style if it is causal");
  }
  if (add_link(graph, edge, attribute(attributes, "type"))) return;
  // yEd draws the arrows that it names, and no others.
  if (attributes.contains("sourcearrow") || attributes.contains("targetarrow")) {
    const auto mark = [&](const std::string& key) {
      return attributes.contains(key) ? mark_of_shape(attribute(attributes, key)) : Mark::tail;
    };
    add_link(graph, edge, mark("sourcearrow"), mark("targetarrow"));
    return;
  }
  const std::string direction = direction_of(edge, is_directed, attributes);
  const auto mark = [&](const std::string& shown, const std::string& key) {
    return direction == shown || direction == "both" ? mark_of_shape(attribute(attributes, key)) : Mark::tail;
  };
  add_link(graph, edge, mark("back", "arrowtail"), mark("forward", "arrowhead"));
}

void note_if_latent(GraphFile& graph, const std::string& node, const Attributes& attributes) {
  const auto is = [&](const std::string& key, const Names& values) {
    return position_of(values, attribute(attributes, key)).has_value();
  };
  const Names yes{"true", "yes", "1"};
  if (is("latent", yes) || is("unobserved", yes) || is("observed", {"false", "no", "0"}))
    graph.latent.push_back(node);
}

void for_each_line(std::string_view text, const std::string& source,
                   const std::function<void(std::string_view line, const std::string& where)>& visit) {
  for (int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(text.size(), line.size() + (text.substr(line.size(), 2) == "\r\n" ? 2 : 1)));
    visit(line, std::format("{}:{}", source, number));
  }
}

}  // namespace icc
