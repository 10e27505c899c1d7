// An adjacency matrix, with names above it and perhaps beside it.

#include <algorithm>
#include <format>
#include <set>

#include "graph_file/links.hpp"
#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

using Matrix = std::vector<std::vector<double>>;

std::optional<double> read_entry(const std::string& cell) {
  const auto truth = as_boolean(cell);
  return truth ? std::optional<double>(*truth) : parse_number(cell);
}

/// Its rows in the order of the `names`. None unless it is square and holds numbers, or blanks in named rows.
std::optional<Matrix> read_numbers(const std::vector<Names>& table, const Names& names) {
  const bool is_numbered = table[0].size() == names.size() || table[0][0].empty();
  Matrix matrix(names.size());
  for (size_t line = 1; line < table.size(); ++line) {
    Names cells = table[line];
    const auto row = position_of(names, cells[0]);
    if (row && table[0].size() > names.size()) cells.resize(std::max(cells.size(), names.size() + 1));
    if (row || (is_numbered && cells.size() > names.size() && parse_number(cells[0])))
      cells.erase(cells.begin());
    auto& numbers = matrix[row.value_or(line - 1)];
    for (const auto& cell : cells) {
      const auto number = row && cell.empty() ? 0 : read_entry(cell);
      if (!number) return std::nullopt;
      numbers.push_back(*number);
    }
  }
  return std::ranges::count(matrix, names.size(), &std::vector<double>::size) == std::ssize(matrix)
             ? std::optional(matrix)
             : std::nullopt;
}

/// The values in it, if every edge has an entry at both its ends.
std::set<double> end_marks(const Matrix& matrix) {
  std::set<double> marks;
  for (size_t i = 0; i < matrix.size(); ++i) {
    for (size_t j = 0; j < matrix.size(); ++j) {
      if ((matrix[i][j] == 0) != (matrix[j][i] == 0)) return {};
      marks.insert(matrix[i][j]);
    }
  }
  return marks;
}

}  // namespace

std::optional<GraphFile> parse_matrix(const std::vector<Names>& table, const std::string& source) {
  if (table.size() < 3 || table[0].size() + 1 < table.size() || table[0].size() > table.size())
    return std::nullopt;
  const Names names(table[0].end() - (std::ssize(table) - 1), table[0].end());
  const auto matrix =
      std::ranges::all_of(names, [](const auto& name) { return parse_number(name).has_value(); })
          ? std::nullopt
          : read_numbers(table, names);
  if (!matrix) return std::nullopt;
  const std::set<double> marks = end_marks(*matrix);
  // causal-learn gives the mark at the row's end: -1 for a tail.
  const bool gives_ends = marks.contains(-1) && std::ranges::includes(std::set<double>{-1, 0, 1, 2}, marks);
  if (!gives_ends && marks.size() > 2 && std::ranges::includes(std::set<double>{0, 1, 2, 3}, marks))
    throw InputError(source + " is a matrix of edge marks, whose codes differ from tool to tool",
                     "save the graph as text or as DOT");
  GraphFile graph{.nodes = names, .is_matrix = !gives_ends};
  for (size_t i = 0; i < names.size(); ++i) {
    for (size_t j = i + 1; j < names.size(); ++j) {
      const double forth = (*matrix)[i][j];
      const double back = (*matrix)[j][i];
      if (forth == 0 && back == 0) continue;
      const auto mark = [&](double own, double other) {
        const bool is_head = gives_ends ? own > 0 : own == 0 && other != 0;
        return is_head ? Mark::head : Mark::tail;
      };
      add_link(graph, {names[i], names[j], source}, mark(forth, back), mark(back, forth));
    }
  }
  return graph;
}

}  // namespace icc
