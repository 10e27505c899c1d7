#pragma once

#include <functional>
#include <map>
#include <string>

#include "icc/graph_file/graph_file.hpp"

/// What the ends of an edge and the attributes of a node mean, in every format.
namespace icc {

using Attributes = std::map<std::string, std::string>;

/// In lower case, or empty.
std::string attribute(const Attributes& attributes, const std::string& key);

/// A circle may be a head or a tail, so it leaves room for a hidden cause.
enum class Mark : uint8_t { tail, head, circle };

void add_link(GraphFile& graph, Edge edge, Mark at_first, Mark at_second);
/// For an arrow in text, such as -->, <->, --- or o->. Returns false for any other text.
bool add_link(GraphFile& graph, const Edge& edge, std::string_view arrow);
/// An edge that is directed if `is_directed`, unless its attributes say otherwise: Graphviz's, yEd's, or a
/// type. Throws InputError for an invisible edge, and for a value that bears on direction and is not
/// understood.
void add_link(GraphFile& graph, const Edge& edge, bool is_directed, const Attributes& attributes);

/// Adds the node to the latent ones if its attributes say so.
void note_if_latent(GraphFile& graph, const std::string& node, const Attributes& attributes);

/// Calls `visit` with each line and its "file:line".
void for_each_line(std::string_view text, const std::string& source,
                   const std::function<void(std::string_view line, const std::string& where)>& visit);

}  // namespace icc
