#include "graph_file/read_graph.hpp"

#include "report/sheet.hpp"
#include "support/files.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

Dag read(const std::string& name, const std::string& text) {
  return read_graph(scratch_file(name, text)).to_dag();
}

using Files = std::vector<std::pair<std::string, std::string>>;

TEST(ReadGraph, GivesOneGraphFromEveryWayOfWritingIt) {
  const Dag expected({}, {{"a", "loan size"}, {"b-2", "loan size"}, {"loan size", "y"}});
  const Files files{
      {"g.json", R"({"edges": [["a", "loan size"], ["b-2", "loan size"], ["loan size", "y"]]})"},
      {"g.json",
       "\xef\xbb\xbf"
       R"({"directed": true, "graph": {}, "nodes": [{"id": 0, "name": "a"}, {"id": "y"}],
         "links": [{"source": 0, "target": "loan size", "weight": 2}, {"source": "b-2", "target": "loan size"}, {"source": "loan size", "target": "y"}]})"},
      {"g.dot",
       "It's Ann's \"draft.\r\n// digraph old { x -> y }\r\nstrict digraph \"my graph\" {\r\n rankdir=LR; "
       "node [shape=box]\r\n"
       "{a b-2} -> \"loan size\":n -> y [label=<<b>x</b>>, color=\"red\"] /* y -> a */ }"},
      {"g.gv",
       R"(digraph { subgraph cluster_0 { label="x"; a, "b-2" -> "loan size" } y -> "loan size" [dir=back] })"},
      {"g.dagitty",
       "dag {\nbb=\"0,0,1,1\"\na [exposure,pos=\"-0.1,2\"]\n\"loan size\" <- { a b-2 }\ny <- \"loan "
       "size\"\n}"},
      {"g.txt", R"(g <- dagitty('dag { a -> "loan size" <- b-2 ; "loan size" -> y }'))"},
      {"g.txt", "a -> \"loan size\"\nb-2 -> \"loan size\"\n\"loan size\" --> y\n"},
      {"g.gml",
       "Creator \"x\"\ngraph\n[ directed 1 node [ id 1 label \"a\" graphics [ x -1.0 ] ] node [ id 2 label "
       "\"b&#45;2\" ] # note\n"
       "node [ id 3 label \"loan size\" ] node [ id 4 name \"y\" ] edge [ source 1 target 3 ] edge [ source "
       "2 target 3 ] edge [ source 3 target 4 ] ]"},
      {"g.csv",
       "My edges\r\n,To,From,weight\r\n0,loan size,a,1\r\n\r\n1, loan size , \"b-2\",1\r\n2,y,loan "
       "size,1\r\n"},
      {"g.csv", "a;loan size\nb-2;loan size\nloan size;y"}};
  for (const auto& [name, text] : files) EXPECT_EQ(read(name, text), expected) << text;
}

TEST(ReadGraph, UsesALabelOnlyWhereTheNameIsNotAColumn) {
  const GraphFile file =
      parse_graph(R"(digraph { A [label="age"]; pay [label="Pay, in euros"]; A -> pay })", "g.dot");
  EXPECT_THAT(file.to_dag({"age", "pay"}).names(), ElementsAre("age", "pay"));
  const GraphFile numbered =
      parse_graph(R"(digraph { node [label="\N"]; 1 -> 2; 3 [label="Size"] })", "g.dot");
  EXPECT_THAT(numbered.to_dag({"1", "2", "3"}).names(), ElementsAre("1", "2", "3"));
}

TEST(ReadGraph, TellsANameWithAHashFromACommentByTheTable) {
  const GraphFile file = parse_graph("cause,effect\n# kids,b\n# a,c\na,b\n", "g.csv");
  EXPECT_EQ(file.to_dag({"# kids", "a", "b", "c"}), Dag({}, {{"# kids", "b"}, {"a", "b"}}));
  EXPECT_EQ(file.to_dag({"kids", "a", "b", "c"}), Dag({}, {{"a", "b"}}));
}

TEST(ReadGraph, RefusesWhatItCannotModelAndSaysWhere) {
  const std::vector<std::array<std::string, 3>> files{
      {"g.dot", "digraph {\n a -> b\n b -> c [dir=both] }",
       "g.dot:3: b -> c stands for a hidden common cause"},
      {"g.dot", "digraph { edge [dir=none]; a -> b }", "undirected"},
      {"g.dot", "graph { a -- b }", "a -- b is undirected"},
      {"g.dot", "digraph { U [observed=\"no\"]; U -> a }", "'U' is latent"},
      {"g.dot", "digraph { a -> b [style=invis] }", "invisible"},
      {"g.dot", "digraph { a -> b }\n b -> c }", "g.dot:2: this edge comes after"},
      {"g.dot", "digraph { a -> b, c -> d }", "two ways"},
      {"g.dot", "digraph { a -> b", "expected '}'"},
      {"g.dot", "digraph {\n\"a -> b }", "g.dot:2: this quote is never closed"},
      {"g.dot", "digraph " + std::string(100'000, '{'), "limit of 64"},
      {"g.dagitty", "dag { a <-> b }", "hidden common cause"},
      {"g.dagitty", "pag { a @-> b }", "undirected"},
      {"g.dagitty", "dag { u [latent] u -> a }", "'u' is latent"},
      {"g.gml", "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] ]", "undirected"},
      {"g.gml", "graph [ directed 1 edge [ source 0 target 1 ] ]", "no node has the id 0"},
      {"g.json", R"({"directed": false, "links": []})", "undirected"},
      {"g.json", R"({"edge": []})", "did you mean 'edges'?"},
      {"g.json", R"({"edges": [["a", "b", "c"]]})", "edge 1 is not a pair"},
      {"g.json", R"({"edges": [], "edges": []})", "twice"},
      {"g.json", std::string(100'000, '['), "limit of 64"},
      {"g.csv", "Source,Target,Type\na,b,Undirected", "g.csv:2: the edge between a and b is undirected"},
      {"g.csv", "age,pay\nsource,target\npay,target",
       "g.csv:2: 'source,target' could be a header or an edge"},
      {"g.dot", "digraph { 2 [label=b]; 3 [label=b]; a -> 2; 3 -> c }", "'2' and '3' are both labelled 'b'"},
      {"g.gml", R"(graph [ node [ id 0 label "b" ] node [ id 1 label "b" ] ])", "two nodes are called 'b'"},
      {"g.csv", ",a,b\na,0,1\nb,0,0", "an edge is two names"},
      {"g.dot", "digraph { caf\xe9 -> b }", "not UTF-8"}};
  for (const auto& file : files) EXPECT_THAT(refusal([&] { read(file[0], file[1]); }), HasSubstr(file[2]));
}

Files written_forms(const Dag& graph) {
  const auto quoted = [](const std::string& name) { return Json(name).dump(); };
  std::string dot = "digraph {\n";
  std::string dagitty = "dag {\n";
  std::string gml = "graph [ directed 1\n";
  std::string csv = "cause,effect\n";
  for (int64_t node = 0; node < graph.size(); ++node) {
    dot += quoted(graph.name(node)) + ";\n";
    dagitty += quoted(graph.name(node)) + " <- {";
    for (const auto& parent : graph.names(graph.parents(node))) dagitty += quoted(parent);
    dagitty += "}\n";
    gml += std::format("node [ id {} label \"{}\" ]\n", node, escape_markup(graph.name(node)));
    csv += csv_line({graph.name(node), ""});
  }
  for (const auto& [cause, effect, source] : graph.edges()) {
    dot += std::format("{} -> {};\n", quoted(cause), quoted(effect));
    gml += std::format("edge [ source {} target {} ]\n", graph.index(cause), graph.index(effect));
    csv += csv_line({cause, effect});
  }
  return {{"g.json", to_text(to_json_graph(graph))},
          {"g.dot", dot + "}"},
          {"g.dagitty", dagitty + "}"},
          {"g.gml", gml + "]"},
          {"g.csv", csv}};
}

TEST(ReadGraph, ReadsBackRandomGraphsWithAwkwardNames) {
  const Names pieces{"a", "B", " x", "->", "\"", ",",    ";", "é", "[",
                     "}", "#", "//", "&",  "<",  "node", "7", "=", "\\"};
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    Names names;
    std::vector<Edge> edges;
    for (size_t count = 2 + (random() % 6); names.size() < count;) {
      const std::string name = std::format("v{}{}{}", names.size(), pieces[random() % pieces.size()],
                                           pieces[random() % pieces.size()]);
      for (const auto& cause : names) {
        if (edges.empty() || random() % 3 == 0) edges.push_back({cause, name});
      }
      names.push_back(name);
    }
    const Dag graph(names, edges);
    for (const auto& [name, text] : written_forms(graph))
      ASSERT_EQ(parse_graph(text, name).to_dag(), graph) << text;
  }
}

}  // namespace
}  // namespace icc::test
