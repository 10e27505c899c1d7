// Formats that list each variable with its parents: bnlearn's model strings, BIF and ggdag's formulas.

#include <algorithm>

#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

constexpr auto npos = std::string_view::npos;

std::string bare(std::string_view name) {
  name = trim(name);
  const bool is_quoted = name.size() > 1 && name.front() == name.back() && name.find_first_of("\"'`") == 0;
  return std::string(is_quoted ? name.substr(1, name.size() - 2) : name);
}

/// From "child | parent, parent", under the format's own signs.
void add_family(GraphFile& graph, std::string_view family, char given, char between,
                const std::string& source) {
  const size_t bar = std::min(family.find(given), family.size());
  const std::string child = graph.nodes.emplace_back(bare(family.substr(0, bar)));
  for (const auto& parent : split(family.substr(std::min(bar + 1, family.size())), between)) {
    // ggdag's second ~ is for a hidden cause.
    const bool is_hidden = given == '~' && family.substr(bar + 1).find('~') != npos;
    add_link(graph, {bare(parent.substr(parent.starts_with('~') ? 1 : 0)), child, source},
             is_hidden ? Mark::head : Mark::tail, Mark::head);
  }
}

/// The arguments of the R call that `text` is inside, without comments.
Names arguments_of(std::string_view text, const std::string& source) {
  Names arguments(1);
  char quote = 0;
  for (size_t at = 0, depth = 1; at < text.size(); ++at) {
    if (quote == 0 && text[at] == '#') at = std::min(text.find('\n', at), text.size() - 1);
    const char letter = text[at];
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == '"' || letter == '\'' || letter == '`') {
      quote = letter;
    } else if (letter == '(') {
      ++depth;
    } else if (letter == ')' && --depth == 0) {
      return arguments;
    } else if (letter == ',' && depth == 1) {
      arguments.emplace_back();
      continue;
    }
    arguments.back() += letter;
  }
  throw InputError(source + ": a bracket is never closed");
}

}  // namespace

GraphFile parse_model_string(std::string_view text, const std::string& source) {
  GraphFile graph;
  for (size_t open = text.find('['); open != npos; open = text.find('[', open + 1)) {
    const size_t close = text.find_first_of("[]", open + 1);
    if (close == npos || text[close] == '[') throw InputError(source + ": a '[' is never closed");
    if (text.substr(open, 4) != "[1] ")
      add_family(graph, text.substr(open + 1, close - open - 1), '|', ':', source);
  }
  return graph;
}

GraphFile parse_bif(std::string_view text, const std::string& source) {
  std::string code;
  for_each_line(text, source, [&](std::string_view line, const std::string&) {
    code.append(line.substr(0, line.find("//"))).append(" ");
  });
  GraphFile graph;
  for (const auto& block : split(code, '}')) {
    if (block.starts_with("variable")) graph.nodes.push_back(bare(block.substr(8, block.find('{') - 8)));
    if (!block.starts_with("probability")) continue;
    const size_t open = block.find('(');
    const size_t close = block.find(')');
    if (open >= close || close == npos) throw InputError(source + ": a probability does not say whose it is");
    std::string family(trim(block.substr(open + 1, close - open - 1)));
    // The older form is ( "child" "parent" "parent" ).
    for (size_t gap = family.find("\" \""); gap != npos; gap = family.find("\" \"", gap))
      family[gap + 1] = family.find('|') == npos ? '|' : ',';
    add_family(graph, family, '|', ',', source);
  }
  return graph;
}

GraphFile parse_dagify(std::string_view text, const std::string& source) {
  GraphFile graph;
  for (const auto& argument : arguments_of(text.substr(text.find("dagify(") + 7), source)) {
    const size_t sign = argument.find_first_of("=~");
    if (sign == npos) continue;
    if (argument[sign] == '~') {
      for (const auto& child : split(argument.substr(0, sign), '+'))
        add_family(graph, child + argument.substr(sign), '~', '+', source);
    } else if (trim(argument.substr(0, sign)) == "latent") {
      const std::string value(trim(argument.substr(sign + 1)));
      for (const auto& name : value.starts_with("c(") ? arguments_of(value.substr(2), source) : Names{value})
        graph.latent.push_back(bare(name));
    }
  }
  return graph;
}

}  // namespace icc
