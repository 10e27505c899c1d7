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

TEST(ReadGraph, ReadsWhatOtherToolsSave) {
  const Dag expected({}, {{"rain", "grass"}, {"feed", "grass"}, {"grass", "milk"}});
  const Files files{
      {"g.txt",
       "Graph Nodes:\nrain;feed;grass;milk\n\nGraph Edges:\n1. rain --> grass dd nl\n2. grass <-- feed\n3. "
       "grass --> milk\n\nGraph Attributes:\nScore: 1"},
      {"g.csv", "rain,feed,grass,milk\n0,0,1,0\n0,0,1,0\n0,0,0,1\n0,0,0,0\n"},
      {"g.csv", ",rain,feed,grass,milk\nmilk,0,0,0,0\nrain,0,0,-0.5,0\nfeed,0,0,2.5,0\ngrass,0,0,0,1\n"},
      {"g.csv", "rain,feed,grass,milk\n0,0,-1,0\n0,0,-1,0\n1,1,0,-1\n0,0,1,0\n"},
      {"g.csv", "My graph,,\n,rain,feed,grass,milk\nrain,,,1\nfeed,,,1,\ngrass,,,,1\nmilk,,,,\n"},
      {"g.csv", ",rain,feed,grass,milk\n0,0,0,1,0\n1,0,0,1,0\n2,0,0,0,1\n3,0,0,0,0\n"},
      {"g.txt", R"([1] "[rain][feed][grass|rain:feed][milk|grass]")"},
      {"g.bif",
       "network farm {\n}\nvariable rain {\n type discrete [ 2 ] { a, b };\n}\nprobability ( grass | rain, "
       "feed ) {\n (a, a) 1, 0;\n}\n// A note.\nprobability ( \"milk\" \"grass\" ) { table 1 0; }"},
      {"g.R",
       "dag <- dagify(grass ~ rain + `feed`, # (wet\n milk ~ grass, exposure = \"rain\", labels = c(rain = "
       "\"a, b ~ c\"))"},
      {"g.md",
       "Our graph:\n```mermaid\nflowchart TD\n  %% A note.\n  r[rain] & f((\"feed\")) -->|grows| grass\n  "
       "grass -- is eaten --> milk;\n  style r fill:#f9f\n```\nThe end."},
      {"g.mmd", "graph LR;rain-->grass;feed-.->grass==>milk"},
      {"g.json",
       R"({"directed": true, "nodes": [{"id": "rain"}, {"id": "feed"}, {"id": "grass"}, {"id": "milk"}], "adjacency": [[{"id": "grass"}], [{"id": "grass"}], [{"id": "milk"}], []]})"},
      {"g.graphml",
       R"(<?xml version="1.0"?><graphml><key id="k" attr.name="name"/><graph edgedefault="directed"><node id="0"><data key="k">rain</data></node>
         <node id="n1"><data key="d"><y:ShapeNode><y:NodeLabel>feed</y:NodeLabel></y:ShapeNode></data></node><edge source="0" target="grass"/><edge source="grass" target="milk"/>
         <edge source="grass" target="n1"><data key="e"><y:Edge><y:Arrows source="standard" target="none"/></y:Edge></data></edge></graph></graphml>)"},
      {"g.R",
       "grViz(\"digraph {\n grass -> A [dir = 'back']\n A [label = 'rain']\n 'feed' -> grass -> milk\n}\")"},
      {"g.dot",
       "digraph { edge [dir=both, arrowtail=none]; feed -> grass -> milk; grass -> rain [arrowtail=normal, "
       "arrowhead=none] }"},
      {"g.dot", "digraph { subgraph s {rain feed}; subgraph s {} -> grass -> milk }"},
      {"g.txt",
       "Press the \"Load graph\" button, and paste this:\ndag {\nrain [pos=\"0,1\"]\n{rain feed} -> grass -> "
       "milk\n}"},
      {"g.gml",
       R"(graph [ directed 1 node [ id 0 label "rain" ] node [ id 1 label "feed" ] node [ id 2 label "grass" ] node [ id 3 label "milk" ]
         edge [ source 0 target 2 ] edge [ source 2 target 1 graphics [ sourceArrow "standard" ] ] edge [ source 2 target 3 graphics [ targetArrow "delta" ] ] ])"}};
  for (const auto& [name, text] : files) {
    const GraphFile file = parse_graph(text, name);
    EXPECT_EQ(file.to_dag(expected.names()), expected) << text;
    EXPECT_TRUE(file.undirected.empty() && file.confounded.empty()) << text;
  }
}

TEST(ReadGraph, TellsUndirectedEdgesFromHiddenCauses) {
  const auto counts = [](const std::string& text) {
    const GraphFile file = parse_graph(text, "g.txt");
    return std::array{file.edges.size(), file.undirected.size(), file.confounded.size(), file.latent.size()};
  };
  for (const std::string text :
       {"digraph { a -> b [dir=none] }", "graph { a -- b }", "pdag { a -- b }", "graph LR\na --- b",
        "a,b\n0,1\n1,0", "Source,Target,Type\na,b,Undirected", "Graph Nodes:\na;b\nGraph Edges:\n1. a --- b",
        R"({"directed": false, "links": [["a", "b"]]})",
        "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] ]"})
    EXPECT_THAT(counts(text), ElementsAre(0, 1, 0, 0)) << text;
  for (const std::string text :
       {"digraph { a -> b [dir = 'both'] }", "dag { a <-> b }", "pag { a @-> b }", "graph LR\na <--> b",
        "dagify(a ~~ b)", "Graph Nodes:\na;b\nGraph Edges:\n1. a o-o b",
        "digraph { a -> b [dir=both, arrowtail=odot] }"})
    EXPECT_THAT(counts(text), ElementsAre(0, 0, 1, 0)) << text;
  for (const std::string text :
       {"dag { u [latent] u -> a }", "digraph { u [observed=no]; u -> a }", "dagify(a ~ u, latent = c('u'))",
        "Graph Nodes:\na;(u)\nGraph Edges:\n1. u --> a"})
    EXPECT_THAT(counts(text), ElementsAre(1, 0, 0, 1)) << text;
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

      {"g.dot", "digraph { a -> b [style=invis] }", "invisible"},
      {"g.dot", "digraph { a -> b }\n b -> c }", "g.dot:2: this edge comes after"},
      {"g.dot", "digraph { a -> b, c -> d }", "two ways"},
      {"g.dot", "digraph { a -> b", "expected '}'"},
      {"g.dot", R"(digraph { a -> b [style="dashed,invis"] })", "invisible"},
      {"g.R", "grViz(\"digraph { a -> b [style = 'invis'] }\")", "invisible"},
      {"g.dot", "digraph { a -> b [dir=sideways] }", "what dir=sideways says"},
      {"g.dot", "diagraph { a -> b }", "'diagraph' is not a kind of graph"},
      {"g.mmd", "graph LR\n a ~~~ b", "g.mmd:2: this link is invisible"},
      {"g.csv", "a,b,c\n#N/A,0,1\n0,0,1\n0,0,0", "an edge is two names"},
      {"g.xml", "<gexf></gexf>", "not GraphML"},
      {"g.csv", "a,b\n0,2\n3,0", "a matrix of edge marks"},
      {"g.dot", "digraph {\n\"a -> b }", "g.dot:2: this quote is never closed"},
      {"g.dot", "digraph " + std::string(100'000, '{'), "limit of 64"},

      {"g.gml", "graph [ directed 1 edge [ source 0 target 1 ] ]", "no node has the id 0"},

      {"g.json", R"({"edge": []})", "did you mean 'edges'?"},
      {"g.json", R"({"edges": [["a", "b", "c"]]})", "edge 1 is not a pair"},
      {"g.json", R"({"edges": [], "edges": []})", "twice"},
      {"g.json", std::string(100'000, '['), "limit of 64"},
      {"g.csv", "age,pay\nsource,target\npay,target",
       "g.csv:2: 'source,target' could be a header or an edge"},
      {"g.dot", "digraph { 2 [label=b]; 3 [label=b]; a -> 2; 3 -> c }", "'2' and '3' are both labelled 'b'"},
      {"g.gml", R"(graph [ node [ id 0 label "b" ] node [ id 1 label "b" ] ])", "two nodes are called 'b'"},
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
  return {
      {"g.json", to_text(to_json_graph(graph))}, {"g.dot", dot + "}"}, {"g.gml", gml + "]"}, {"g.csv", csv}};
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
