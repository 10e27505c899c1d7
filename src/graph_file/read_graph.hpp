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

Json to_json_graph(const Dag& graph);

}  // namespace icc
