// GraphML, as networkx, igraph and yEd save it.

#include <boost/property_tree/xml_parser.hpp>

#include <format>
#include <sstream>

#include "core/limits.hpp"
#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

using Element = boost::property_tree::ptree;

std::string own(const Element& element, const std::string& name) {
  return element.get(Element::path_type("<xmlattr>/" + name, '/'), "");
}

/// The parser recurses.
void limit_nesting(std::string_view text, const std::string& source) {
  int64_t depth = 0;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (pair == "</" || pair == "/>") depth = std::max<int64_t>(0, depth - 1);
    if (pair[0] == '<' && std::string_view("/?!").find(pair[1]) == std::string_view::npos &&
        ++depth > limits::nesting)
      throw InputError(std::format("{} nests deeper than the limit of {}", source, limits::nesting));
  }
}

class Reader {
 public:
  Reader(const Element& root, std::string source) : source_(std::move(source)) {
    for (const auto& [tag, key] : root) {
      if (tag == "key") key_names_[own(key, "id")] = lowercase(own(key, "attr.name"));
    }
    add_graph(root.get_child("graph"));
  }

  GraphFile graph;

 private:
  void gather(const Element& element, Attributes& attributes) {
    for (const auto& [tag, part] : element) {
      if (tag == "data") attributes[key_names_[own(part, "key")]] = trim(part.data());
      if (tag == "y:NodeLabel" && !trim(part.data()).empty())
        attributes.try_emplace("label", trim(part.data()));
      if (tag == "y:Arrows")
        attributes.insert({{"sourcearrow", own(part, "source")}, {"targetarrow", own(part, "target")}});
      if (tag != "graph") gather(part, attributes);
    }
  }

  void add_graph(const Element& parent) {
    for (const auto& [tag, element] : parent) {
      Attributes attributes{{"directed", own(element, "directed")}};
      gather(element, attributes);
      if (tag == "hyperedge") throw InputError(source_ + " has a hyperedge", "join the variables in pairs");
      if (tag == "edge")
        add_link(graph, {own(element, "source"), own(element, "target"), source_},
                 own(parent, "edgedefault") != "undirected", attributes);
      if (tag != "node") continue;
      if (const auto group = element.get_child_optional("graph")) {
        add_graph(*group);
        continue;
      }
      const std::string id = graph.nodes.emplace_back(own(element, "id"));
      if (const std::string label = attributes[attributes.contains("name") ? "name" : "label"];
          !label.empty())
        graph.labels[id] = label;
      note_if_latent(graph, id, attributes);
    }
  }

  std::string source_;
  Attributes key_names_;
};

}  // namespace

GraphFile parse_graphml(std::string_view text, const std::string& source) try {
  limit_nesting(text, source);
  std::istringstream stream{std::string(text)};
  Element document;
  boost::property_tree::read_xml(stream, document);
  return Reader(document.get_child("graphml"), source).graph;
} catch (const boost::property_tree::ptree_error& error) {
  throw InputError(std::format("{} is XML, but not GraphML: {}", source, error.what()),
                   "export it as GraphML, DOT or an edge list");
}

}  // namespace icc
