#pragma once

#include "icc/graph_file/graph_file.hpp"
#include "io/file.hpp"
#include "io/json.hpp"

/// The readers behind `parse_graph`.
namespace icc {

GraphFile parse_json_graph(const Json& document, const std::string& source);
GraphFile parse_dot(std::string_view text, const std::string& source);
GraphFile parse_gml(std::string_view text, const std::string& source);
GraphFile parse_edge_list(std::string_view text, const std::string& source);

/// None if the `table` is not one.
std::optional<GraphFile> parse_matrix(const std::vector<Names>& table, const std::string& source);
GraphFile parse_tetrad(std::string_view text, const std::string& source);
GraphFile parse_model_string(std::string_view text, const std::string& source);
GraphFile parse_bif(std::string_view text, const std::string& source);
GraphFile parse_dagify(std::string_view text, const std::string& source);
GraphFile parse_graphml(std::string_view text, const std::string& source);
GraphFile parse_mermaid(std::string_view text, const std::string& source);
bool starts_flowchart(std::string_view line);

Json to_json_graph(const Dag& graph);
Json to_json_graph(const GraphFile& graph);

}  // namespace icc
