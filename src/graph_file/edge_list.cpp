#include <algorithm>
#include <format>
#include <optional>
#include <span>

#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"
#include "io/record.hpp"

namespace icc {
namespace {

struct Line {
  Names fields;
  std::string where;
  bool commented = false;
};

std::vector<Line> read_lines(std::string_view text, char separator, const std::string& source) {
  std::vector<Line> lines;
  for_each_line(text, source, [&](std::string_view line, const std::string& where) {
    Names fields = first_record(line, separator).fields;
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    if (!fields.empty()) lines.push_back({fields, where, trim(line).starts_with('#')});
  });
  return lines;
}

/// The positions of the cause and the effect, if `fields` is a header.
std::optional<std::pair<size_t, size_t>> header_columns(Names fields) {
  std::ranges::transform(fields, fields.begin(), lowercase);
  for (const auto& [cause, effect] : {std::pair{"cause", "effect"},
                                      {"from", "to"},
                                      {"source", "target"},
                                      {"parent", "child"},
                                      {"tail", "head"},
                                      {"src", "dst"}}) {
    const auto first = position_of(fields, cause);
    const auto second = position_of(fields, effect);
    if (first && second) return std::pair{*first, *second};
  }
  return std::nullopt;
}

/// Lines above a header are notes. One that names a variable from another line is more likely an edge, in
/// a list with no header and with variables called, say, "source" and "target".
void refuse_edges_above(const std::vector<Line>& lines, const Line& header) {
  for (const Line& line : std::span(lines.data(), &header)) {
    const auto shares_a_name = [&](const Line& other) {
      return &other != &line && !other.commented &&
             std::ranges::find_first_of(line.fields, other.fields) != line.fields.end();
    };
    if (!line.commented && line.fields.size() == 2 && header.fields.size() == 2 &&
        std::ranges::any_of(lines, shares_a_name)) {
      throw InputError(
          std::format("{}: '{}' could be a header or an edge", header.where, join(header.fields, ",")),
          "make the first line cause,effect");
    }
  }
}

void add_edge(GraphFile& graph, Line line, size_t cause, size_t effect) {
  line.fields.resize(std::max({line.fields.size(), cause + 1, effect + 1}));
  if (line.commented) {
    graph.commented.push_back({line.fields[cause], line.fields[effect], line.where});
    return;
  }
  if (line.fields[cause].empty()) throw InputError(line.where + ": this edge has no cause");
  if (line.fields[effect].empty()) {
    graph.nodes.push_back(line.fields[cause]);
    return;
  }
  const Edge edge{line.fields[cause], line.fields[effect], line.where};
  for (size_t i = 0; i < line.fields.size(); ++i) {
    const std::string type = i == cause || i == effect ? "" : lowercase(line.fields[i]);
    if (add_link(graph, edge, type)) return;
    if (position_of({"undirected", "bidirected", "mutual"}, type)) {
      add_link(graph, edge, true, {{"type", type}});
      return;
    }
  }
  add_link(graph, edge, Mark::tail, Mark::head);
}

}  // namespace

GraphFile parse_edge_list(std::string_view text, const std::string& source) {
  std::vector<Line> lines;
  int64_t most_pairs = 0;
  for (const char separator : field_separators) {
    auto candidate = read_lines(text, separator, source);
    const auto pairs = std::ranges::count_if(
        candidate, [](const Line& line) { return !line.commented && line.fields.size() > 1; });
    if (pairs > most_pairs) {
      most_pairs = pairs;
      lines = std::move(candidate);
    }
  }
  if (lines.empty()) {
    throw InputError(source + " holds no graph",
                     "write digraph { cause -> effect }, or CSV with the columns cause,effect");
  }

  std::vector<Names> table;
  for (const Line& line : lines) {
    const bool is_note = table.empty() && (line.fields.size() == 1 || line.fields[0] == "sep=");
    if (!line.commented && !is_note && !line.fields[0].starts_with("```")) table.push_back(line.fields);
  }
  if (auto matrix = parse_matrix(table, source)) return *matrix;
  GraphFile graph;
  for (auto header = lines.begin(); header != lines.end(); ++header) {
    if (const auto columns = header_columns(header->fields); columns && !header->commented) {
      refuse_edges_above(lines, *header);
      std::for_each(std::next(header), lines.end(),
                    [&](const Line& line) { add_edge(graph, line, columns->first, columns->second); });
      return graph;
    }
  }
  for (const auto& line : lines) {
    if (line.fields.size() > 2 && !line.commented) {
      throw InputError(
          std::format("{}: an edge is two names, but this line has {}", line.where, line.fields.size()),
          "add a header that names the columns cause and effect; or for an adjacency matrix, give each "
          "column a name and a row, and each cell a number");
    }
    add_edge(graph, line, 0, 1);
  }
  return graph;
}

}  // namespace icc
