#include "report/sheet.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"
#include "tensor/random.hpp"

namespace icc::test {
namespace {

TEST(Csv, KeepsFormulasAsTextAndNumbersAsNumbers) {
  EXPECT_EQ(csv_line({"=1+1", "@x", "-2.5", "-a", "+cmd", "a,\"b\"", "-inf"}),
            "'=1+1,'@x,-2.5,'-a,'+cmd,\"a,\"\"b\"\"\",'-inf\n");
  EXPECT_EQ(render_csv(Json::parse(R"([{"a": 1, "b": {"c": "=x"}}, {"d": ["p", "q"]}])")),
            "a,b_c,d\n1,'=x,\n,,\"p; q\"\n");
}

TEST(Text, AlignsNumbersAndDrawsBarsOnlyWhenAsked) {
  const Sheets sheets{{"Title", {"name", "share"}, {{"é\033", "0.5"}, {"b", "10.25"}}, {}, {0.05, 0}}};
  EXPECT_EQ(sheets_as_text(sheets, {}), "Title\n  name  share\n  é       0.5\n  b     10.25\n");
  EXPECT_THAT(sheets_as_text(sheets, {.bars = true}), HasSubstr("0.5  █▌\n"));
  EXPECT_EQ(fixed(-0.0001), "0.000");
}

TEST(Report, IsOneStaticPageInWhichNamesStayText) {
  const Tensor n = normals({3, 400}, 1);
  const std::string odd = "<b>&\"";
  const Dataset data{{{odd}, {"=x", Kind::unordered, {"<script>", "b"}}, {"y"}},
                     at::stack({n[0], (n[1] > 0).to(at::kDouble), (3 * n[0]) + n[2]})};
  std::string table = contents(csv_file("odd.csv", data));
  table.erase(table.find("'=x"), 1);
  const Json graph{{"edges", Json::array({Names{"=x", odd}})}};
  const std::string run = train({"--data", scratch_file("odd.csv", table), "--graph",
                                 scratch_file("g.json", graph.dump()), "--target", "y", "--hidden", "8"});
  EXPECT_THAT(icc_json({"report", "--model", run})["finding"].get<std::string>(),
              testing::StartsWith(odd + " causes"));

  const std::string page = contents(run + "/report.html");
  EXPECT_THAT(
      page, AllOf(HasSubstr("&#60;b&#62;&#38;&#34;"), HasSubstr("squared scale"), HasSubstr(sha256(table))));
  for (const std::string& absent : Names{"<b>", "<script", "href=", "src=", "url(", "nan", scratch("")}) {
    EXPECT_EQ(page.find(absent), std::string::npos) << absent;
  }
  for (const std::string name :
       {"shares", "graph", "effects", "columns", "components", "attributions", "faithfulness"}) {
    EXPECT_THAT(
        page, HasSubstr("<figure>" + contents(std::format("{}/figures/{}.svg", run, name)) + "<figcaption>"));
  }
  for (const std::string name : {"explain", "effects", "check", "compare-rows"})
    EXPECT_THAT(contents(std::format("{}/{}.csv", run, name)), HasSubstr("'=x"));
}

}  // namespace
}  // namespace icc::test
