#include <boost/locale/utf.hpp>

#include <charconv>
#include <set>

#include "graph_file/lexer.hpp"
#include "graph_file/read_graph.hpp"
#include "graph_file/refusals.hpp"

namespace icc {
namespace {

/// GML is ASCII, with other letters written as "&#233;".
std::string unescape(std::string_view text) {
  static const std::map<std::string_view, uint32_t> named{
      {"amp", '&'}, {"quot", '"'}, {"lt", '<'}, {"gt", '>'}};
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t length = text[at] == '&' ? text.substr(at, 10).find(';') : std::string_view::npos;
    uint32_t code = 0;
    if (length != std::string_view::npos) {
      const std::string_view entity = text.substr(at + 1, length - 1);
      if (named.contains(entity)) code = named.at(entity);
      if (entity.starts_with('#')) std::from_chars(std::next(entity.begin()), entity.end(), code);
    }
    if (code == 0 || !boost::locale::utf::is_valid_codepoint(code)) {
      plain += text[at];
    } else {
      boost::locale::utf::utf_traits<char>::encode(code, std::back_inserter(plain));
      at += length;
    }
  }
  return plain;
}

/// The keys and values up to the closing bracket. Inner blocks only describe the drawing.
Attributes read_block(Lexer& lexer, int64_t depth) {
  lexer.limit_depth(depth);
  Attributes attributes;
  while (!lexer.accept("]")) {
    const std::string key = lowercase(lexer.take_name());
    if (lexer.accept("[")) {
      read_block(lexer, depth + 1);
    } else {
      attributes[key] = unescape(lexer.take_name());
    }
  }
  return attributes;
}

std::string first_of(const Attributes& block, const Names& keys, const std::string& where) {
  for (const auto& key : keys) {
    if (block.contains(key)) return block.at(key);
  }
  throw InputError(std::format("{}: this block has no '{}'", where, keys.front()));
}

}  // namespace

GraphFile parse_gml(std::string_view text, const std::string& source) {
  Lexer lexer(text, find_graph(text, '[').value_or(0), source, /*has_escapes=*/false);
  GraphFile graph;
  Attributes names;
  std::set<std::string> seen;
  bool directed = false;
  while (!lexer.accept("]")) {
    const std::string where = lexer.where();
    const std::string key = lowercase(lexer.take_name());
    if (!lexer.accept("[")) {
      if (const std::string value = lexer.take_name(); key == "directed") directed = value == "1";
      continue;
    }
    const Attributes block = read_block(lexer, 1);
    if (key == "node") {
      const std::string name = graph.nodes.emplace_back(first_of(block, {"label", "name", "id"}, where));
      refuse_if_latent(where, name, block);
      if (!seen.insert(name).second)
        throw InputError(std::format("{}: two nodes are called '{}'", where, name),
                         "rename one, or merge them");
      if (const std::string id = first_of(block, {"id", "label"}, where); !names.emplace(id, name).second) {
        throw InputError(std::format("{}: two nodes have the id {}", where, id));
      }
    } else if (key == "edge") {
      graph.edges.push_back({first_of(block, {"source"}, where), first_of(block, {"target"}, where), where});
    }
  }
  if (!directed && !graph.edges.empty()) refuse_undirected(source, "a graph without 'directed 1'");

  for (auto& edge : graph.edges) {
    for (std::string* end : {&edge.cause, &edge.effect}) {
      if (!names.contains(*end))
        throw InputError(std::format("{}: no node has the id {}", edge.source, *end));
      *end = names.at(*end);
    }
  }
  return graph;
}

}  // namespace icc
