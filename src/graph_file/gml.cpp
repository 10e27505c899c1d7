#include <boost/locale/utf.hpp>

#include <charconv>
#include <format>
#include <set>

#include "graph_file/lexer.hpp"
#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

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

/// The keys and values up to the closing bracket. Of an inner block only the arrows count.
Attributes read_block(Lexer& lexer, int64_t depth) {
  lexer.limit_depth(depth);
  Attributes attributes;
  while (!lexer.accept("]")) {
    const std::string key = lowercase(lexer.take_name());
    if (lexer.accept("[")) {
      for (const auto& [name, value] : read_block(lexer, depth + 1)) {
        if (name.find("arrow") != std::string::npos) attributes[name] = value;
      }
      attributes[key] = "";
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
  std::vector<std::pair<std::string, Attributes>> links;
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
      note_if_latent(graph, name, block);
      if (!seen.insert(name).second)
        throw InputError(std::format("{}: two nodes are called '{}'", where, name),
                         "rename one, or merge them");
      if (const std::string id = first_of(block, {"id", "label"}, where); !names.emplace(id, name).second) {
        throw InputError(std::format("{}: two nodes have the id {}", where, id));
      }
    } else if (key == "edge") {
      links.emplace_back(where, block);
    }
  }
  const bool is_yed = text.substr(0, 100).find("yFiles") != std::string_view::npos;
  for (auto& link : links) {
    const auto end = [&](const std::string& key) {
      const std::string id = first_of(link.second, {key}, link.first);
      if (!names.contains(id)) throw InputError(std::format("{}: no node has the id {}", link.first, id));
      return names.at(id);
    };
    if (is_yed && link.second.contains("graphics")) link.second.try_emplace("targetarrow", "none");
    add_link(graph, {end("source"), end("target"), link.first}, directed, link.second);
  }
  return graph;
}

}  // namespace icc
