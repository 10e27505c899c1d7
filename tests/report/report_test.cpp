#include "icc/icc.hpp"
#include "models/exact_model.hpp"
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

// Its quartiles, -1 and 0, both mean "not late", and only 2 counts.
TEST(Report, ShowsANumbersEffectWhereItLies) {
  const Tensor u = uniforms({1, 2000}, 1);
  const Dataset data{{{"late"}}, (u > 0.4).to(at::kDouble) + (2 * (u > 0.85)) - 1};
  const auto model = std::make_shared<exact::Formula>(
      Names{"late"}, [](const exact::Columns& x) { return 0.43 * (x[0] > 1); });
  const Review shown = review(fit({.data = data, .graph = GraphFile{{"late"}}, .predictor = model}).run);
  EXPECT_EQ(shown.effects.moves.at(0).total.value, 0);
  EXPECT_NEAR(shown.effects.widest.at(0).total.value, 0.43, 1e-6);
  const Files files = render_files(shown);
  EXPECT_THAT(files.at("figures/effects.svg"), HasSubstr("late: 0 → 2"));
  EXPECT_THAT(files.at("report.html"), HasSubstr(files.at("figures/curves.svg")));
}

}  // namespace
}  // namespace icc::test
