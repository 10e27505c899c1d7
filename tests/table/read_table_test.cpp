#include "table/read_table.hpp"

#include "io/unicode.hpp"
#include "support/files.hpp"
#include "support/matchers.hpp"
#include "table/numbers.hpp"
#include "table/tables.hpp"

namespace icc::test {
namespace {

std::string with_one_odd_row(const std::string& row) {
  return repeated(20, [&](int i) { return i == 5 ? row : std::format("{}.5,b", i); });
}

TEST(ReadTable, GivesTheSameForFilesAsPeopleSaveThem) {
  const std::vector<Names> expected{{"x", "number", "1.5", "-2000", "3"},
                                    {"y", "unordered", "yes", "no", "yes"}};
  for (const std::string text :
       {"x,y\n1.5,yes\n-2e3,no\n3,yes\n", "\xef\xbb\xbfx;y\r\n1,5;yes\r\n-2.000,0;no\r\n3;yes",
        "x,y\n---,\n1.5,yes\n-2e3,no\n3,yes\n", "x\ty\r1.5\tyes\r-2,000\tno\r+3\tyes\r",
        "Loans, 2024\n\nX , Y\n 1.5 , \"yes\"\n\n,\n  \n-2000,no\n3, YES \n,\n",
        ",y,notes,x,,x\n0,yes,\"a,\nb\",1.5,,1.5\n1,no,caf\xe9,-2000,,-2000\n2,yes,5\" nail,3,,3\n"}) {
    auto columns = spelt(read(text));
    std::ranges::transform(columns[1], columns[1].begin(), lowercase);
    EXPECT_EQ(columns, expected) << text;
  }
}

TEST(Utf8Converter, JoinsACharacterThatABlockCutsInTwo) {
  const std::string utf16("a\0\xe9\0\x3d\xd8\x00\xde", 8);
  for (size_t cut = 1; cut < utf16.size(); ++cut) {
    Utf8Converter convert("utf-16le");
    std::string text = convert(utf16.substr(0, cut));
    text += convert(utf16.substr(cut));
    EXPECT_EQ(text + convert(""), "aé\U0001F600");
  }
  Utf8Converter unfinished("utf-16le");
  unfinished(utf16.substr(0, 7));
  EXPECT_THAT(refusal([&] { unfinished(""); }), HasSubstr("byte 5"));
}

TEST(ReadTable, KeepsTextAsWrittenAndHonoursDeclaredTypes) {
  EXPECT_THAT(read("x,y\n007,a\nA1,b\n7,c\n").columns[0].variable.levels, ElementsAre("007", "7", "A1"));
  const Table table =
      read("x,y\n10,high\n9,low\n",
           {{"x", "y"}, "", {{"x", Kind::unordered}, {"y", Kind::ordered, {"low", "mid", "high"}}}});
  EXPECT_THAT(table.columns[0].variable.levels, ElementsAre("9", "10"));
  EXPECT_THAT(table.columns[1].values, ElementsAre(2, 0));
}

TEST(ReadTable, NamesTheColumnLineAndValueOfWhatItRefuses) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {with_one_odd_row("1.2O,b"), "t.csv:7: '1.2O' in column 'x' is not a number"},
      {with_one_odd_row("1,\"two\nlines\"\n\nkg,b"), "t.csv:10: 'kg' in column 'x'"},
      {with_one_odd_row("-inf,b"), "t.csv:7: '-inf' in column 'x' is infinite"},
      {with_one_odd_row("1.5"),
       "t.csv:7: this row has 1 cells and the header 2; it ends before column 'y': 1.5"},
      {with_one_odd_row("1,5,b"), "t.csv:7: this row has 3 cells"},
      {with_one_odd_row("1,\"b"), "t.csv:7: the quote in column 'y' is never closed"},
      {with_one_odd_row("1,\"b\n2,\"b\""), "t.csv:7: the quote in column 'y' is never closed"},
      {repeated(40, [](int i) { return std::format("{},b", i + 100); }),
       "'100' in column 'x' looks like an ID"},
      {repeated(40, [](int i) { return std::format("1,id{}x", i); }),
       "'id0x' in column 'y' looks like an ID"},

      {repeated(3000, [](int i) { return std::format("1,k{}x", i / 2); }), "limit of 1,000 levels"},
      {"x\ty\n1,234\tb\n2,500\tb\n", "t.csv:2: '1,234' in column 'x' could have decimals or thousands"},
      {"x,y,x\n1,b,2\n", "columns 1 and 3 are both called 'x'"},
      {"x,z\n1,b\n", "'y' is not a column"},
      {repeated(6, [](int i) { return i < 5 ? "1.5,b" : "7.5,Total"; }),
       "t.csv:7: '7.5' in column 'x' is the total"},
      {"x,y\n", "no rows"},
      {"", "is empty"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal([&] { read(text); }), HasSubstr(message));
}

TEST(ReadTable, MergesAccentsHoweverTypedAndWarnsOfLookalikes) {
  const Table table = read("x,y\ncaf\u00e9,south\ncafe\u0301,South.\n");
  EXPECT_THAT(table.columns[0].variable.levels, ElementsAre("café"));
  EXPECT_THAT(describe(table.warnings), ElementsAre(HasSubstr("'y' has levels that differ only")));
}

TEST(ReadNumber, TakesThousandsOnlyInGroupsOfThree) {
  EXPECT_EQ(read_number("1,234,567.5", '.'), 1234567.5);
  EXPECT_EQ(read_number("-1 234,5", ','), -1234.5);
  for (const auto* text : {"1,23", "0,123", "1,2345", "1.2.3", "0x10", "1e", "-", ",", "+-1"})
    EXPECT_EQ(read_number(text, '.'), std::nullopt) << text;
}

TEST(ReadTable, ReadsBackRandomTablesInRandomDialects) {
  const Names levels{"a,b", "say \"hi\"", "two\nlines", "x;y", "é", "NA", "<5"};
  std::mt19937_64 random(5);
  const auto one_of = [&](const Names& choices) { return choices[random() % choices.size()]; };
  for (int trial = 0; trial < 200; ++trial) {
    const std::string separator = one_of({",", ";", "\t", "|"});
    const std::string ending = one_of({"\n", "\r\n", "\r"});
    const char decimal = separator == ";" && random() % 2 == 0 ? ',' : '.';
    std::string text =
        std::format("{}y{}x{}", one_of({"", "\xef\xbb\xbf", "A title" + ending}), separator, ending);
    std::vector<Names> expected{{"x", "number"}, {"y", "unordered"}};
    for (int row = 0; row < 12; ++row) {
      std::string number =
          expected[0].emplace_back(std::format("{}", std::normal_distribution(0.0, 1e3)(random)));
      std::ranges::replace(number, '.', decimal);
      std::ostringstream level;
      level << std::quoted(expected[1].emplace_back(one_of(levels)), '"', '"');
      text += std::format("{}{}{}{}{}", level.str(), separator, one_of({"", " "}), number,
                          one_of({ending, ending + ending}));
    }
    ASSERT_EQ(spelt(read(text)), expected) << text;
  }
}

}  // namespace
}  // namespace icc::test
