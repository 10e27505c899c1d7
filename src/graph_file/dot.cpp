// DOT, and DAGitty, which is DOT with more kinds of arrow.

#include <format>
#include <set>

#include "graph_file/lexer.hpp"
#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

using NodeSet = std::set<std::string>;

class DotParser {
 public:
  DotParser(std::string_view text, size_t start, const std::string& source)
      : lexer_(text, start, source, /*has_escapes=*/true) {}

  GraphFile parse(bool in_braces) {
    if (Lexer ahead = lexer_; !in_braces && ahead.take().is_name() && ahead.accept("{")) {
      throw InputError(std::format("{}: '{}' is not a kind of graph", lexer_.where(), lexer_.peek().text),
                       suggestion(lexer_.peek().text, {"digraph", "dag"}));
    }
    const NodeSet nodes = statements({}, in_braces);
    graph_.nodes.assign(nodes.begin(), nodes.end());
    for (; lexer_.peek().type != Token::Type::end; lexer_.take()) {
      if (lexer_.peek().type == Token::Type::arrow) {
        throw InputError(lexer_.where() + ": this edge comes after the graph's closing brace",
                         "keep one graph in a file");
      }
    }
    return graph_;
  }

 private:
  /// `node [...]` and `edge [...]` hold until the end of their braces.
  struct Scope {
    Attributes node;
    Attributes edge;
    int64_t depth = 0;
  };

  NodeSet statements(Scope scope, bool in_braces) {
    lexer_.limit_depth(++scope.depth);
    NodeSet mentioned;
    while (in_braces ? !lexer_.accept("}") : lexer_.peek().type != Token::Type::end) {
      if (lexer_.peek().type == Token::Type::end) lexer_.fail("'}'");
      if (!lexer_.accept(";") && !lexer_.accept(",")) mentioned.merge(statement(scope));
    }
    return mentioned;
  }

  NodeSet statement(Scope& scope) {
    // A keyword is one only before '[': DAGitty lets a variable be called "edge".
    for (Lexer ahead = lexer_; const std::string_view keyword : {"node", "edge", "graph"}) {
      if (!ahead.accept(keyword)) continue;
      if (!ahead.accept("[")) break;
      lexer_.take();
      if (keyword == "node") scope.node = attributes(scope.node);
      if (keyword == "edge") scope.edge = attributes(scope.edge);
      if (keyword == "graph") attributes({});
      return {};
    }

    std::vector<NodeSet> ends{operand(scope)};
    if (lexer_.accept("=")) {
      lexer_.take_name();
      return {};
    }
    std::vector<std::pair<std::string, std::string>> arrows;
    while (lexer_.peek().type == Token::Type::arrow) {
      const std::string where = lexer_.where();
      arrows.emplace_back(lexer_.take().text, where);
      ends.push_back(operand(scope));
    }

    const Attributes given = attributes(arrows.empty() ? scope.node : scope.edge);
    if (arrows.empty()) describe(ends.front(), given);
    for (size_t i = 0; i < arrows.size(); ++i) {
      for (const auto& left : ends[i]) {
        for (const auto& right : ends[i + 1])
          connect({left, right, arrows[i].second}, arrows[i].first, given);
      }
    }
    NodeSet mentioned;
    for (auto& end : ends) mentioned.merge(end);
    return mentioned;
  }

  /// A brace list or subgraph, or names between commas.
  NodeSet operand(const Scope& scope) {
    const std::string subgraph =
        lexer_.accept("subgraph") && lexer_.peek().is_name() ? lexer_.take_name() : "";
    if (lexer_.accept("{")) {
      NodeSet inside = statements(scope, true);
      if (subgraph.empty()) return inside;
      subgraphs_[subgraph].merge(inside);  // One that is named again goes on.
      return subgraphs_[subgraph];
    }
    NodeSet names;
    for (bool more = true; more;) {
      names.insert(lexer_.take_name());
      while (lexer_.accept(":")) lexer_.take_name();  // A port.
      more = lexer_.accept(",") && lexer_.peek().is_name();
    }
    // "a -> b, c -> d" is two edges to a person, and four to Graphviz.
    if (names.size() > 1 && after_arrow_ && lexer_.peek().type == Token::Type::arrow) {
      throw InputError(lexer_.where() + ": a comma between two arrows can be read two ways",
                       "end each edge with ';', or put a list in braces");
    }
    after_arrow_ = lexer_.peek().type == Token::Type::arrow;
    return names;
  }

  Attributes attributes(Attributes all) {
    while (lexer_.accept("[")) {
      while (!lexer_.accept("]")) {
        if (lexer_.accept(",") || lexer_.accept(";")) continue;
        const std::string key = lowercase(lexer_.take_name());
        all[key] = lexer_.accept("=") ? lexer_.take_name() : "true";
      }
    }
    return all;
  }

  void describe(const NodeSet& nodes, const Attributes& given) {
    for (const auto& node : nodes) {
      note_if_latent(graph_, node, given);
      // "\N" is Graphviz's default, the node's own name.
      if (const auto label = given.find("label");
          label != given.end() && !label->second.empty() && label->second != "\\N")
        graph_.labels[node] = label->second;
    }
  }

  void connect(Edge edge, const std::string& arrow, const Attributes& given) {
    if (arrow == "<-" || arrow == "<--") std::swap(edge.cause, edge.effect);
    if (position_of({"->", "-->", "<-", "<--", "--"}, arrow)) {
      add_link(graph_, edge, arrow != "--", given);
    } else {
      add_link(graph_, edge, arrow);
    }
  }

  Lexer lexer_;
  GraphFile graph_;
  std::map<std::string, NodeSet> subgraphs_;
  bool after_arrow_ = false;
};

}  // namespace

GraphFile parse_dot(std::string_view text, const std::string& source) {
  const auto body = find_graph(text, '{');
  // What follows the last brace may hold a stray quote, as in dagitty("dag { ... }").
  const size_t tail = text.rfind('}') + 1;
  if (body && tail > *body && text.find("->", tail) == std::string_view::npos) text = text.substr(0, tail);
  return DotParser(text, body.value_or(0), source).parse(body.has_value());
}

}  // namespace icc
