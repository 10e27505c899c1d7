// Mermaid's flowcharts.

#include <format>
#include <regex>

#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

/// Takes what `pattern` matches from the front of `text`, and returns its groups. None if it does not match.
Names take(std::string& text, const std::regex& pattern) {
  std::smatch match;
  if (!std::regex_search(text, match, pattern, std::regex_constants::match_continuous)) return {};
  Names groups(match.begin(), match.end());
  text = std::string(trim(match.suffix().str()));
  return groups;
}

/// Nodes joined by &, each perhaps with a label in some kind of brackets.
Names take_nodes(GraphFile& graph, std::string& text, const std::string& where) {
  static const std::regex node(
      R"re(((?:[^\s\[\](){}<>&;|=~.:"-]|[-.](?![-.>]))+)\s*(?:[\[({>]+"([^"]*)"[\])}]+|[\[({>]+([^\])}]*)[\])}]+)?(?::::\w+)?)re");
  static const std::regex another("&");
  Names names;
  do {
    const Names groups = take(text, node);
    if (groups.empty())
      throw InputError(std::format("{}: expected a node, but found '{}'", where, text.substr(0, 20)));
    graph.nodes.push_back(names.emplace_back(groups[1]));
    if (const std::string label(trim(groups[2] + groups[3])); !label.empty()) graph.labels[groups[1]] = label;
  } while (!take(text, another).empty());
  return names;
}

void add_statement(GraphFile& graph, std::string text, const std::string& where) {
  static const std::regex skipped(
      R"((graph|flowchart|subgraph|style|class|classDef|linkStyle|click|direction)\s|end$|```|accTitle|accDescr)");
  // A link's text stands within it, or after it between bars.
  static const std::regex link(
      R"((<?)(?:(?:--|==|-\.)\s[^>]*?\s)?(?:-{2,}|={2,}|-?\.+-)(>|[ox](?=\s))?\s*(?:\|[^|]*\|)?)");
  if (text.empty() || !take(text, skipped).empty()) return;
  for (Names before = take_nodes(graph, text, where); !text.empty();) {
    const Names arrow = take(text, link);
    if (arrow.empty() || arrow[2] == "o" || arrow[2] == "x")
      throw InputError(where + ": this link is invisible, or of a kind that says nothing of causes",
                       "write -->, --- or <-->");
    const Names after = take_nodes(graph, text, where);
    for (const auto& first : before) {
      for (const auto& second : after) add_link(graph, {first, second, where}, arrow[1] + "--" + arrow[2]);
    }
    before = after;
  }
}

}  // namespace

GraphFile parse_mermaid(std::string_view text, const std::string& source) {
  constexpr size_t longest = 1000;  // Matching takes stack.
  GraphFile graph;
  bool is_inside = false;
  for_each_line(text, source, [&](std::string_view line, const std::string& where) {
    is_inside = starts_flowchart(line) || (is_inside && trim(line) != "```");
    if (!is_inside) return;
    for (const auto& statement : split(line.substr(0, line.find("%%")), ';')) {
      if (statement.size() > longest)
        throw InputError(std::format("{}: a statement may have up to {} letters", where, longest));
      add_statement(graph, statement, where);
    }
  });
  return graph;
}

bool starts_flowchart(std::string_view line) {
  const Names words = split(trim(line.substr(0, std::min<size_t>(line.find(';'), 100))), ' ');
  return words.size() == 2 && position_of({"graph", "flowchart"}, words[0]) &&
         position_of({"TB", "TD", "BT", "LR", "RL"}, words[1]);
}

}  // namespace icc
