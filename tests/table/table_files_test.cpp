#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>
#include <thread>

#include "table/tables.hpp"

namespace icc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TableRequest loans() { return {{"home-region", "age", "income", "default"}}; }

std::string compressed(const std::string& bytes, arrow::Compression::type kind) {
  const auto codec = *arrow::util::Codec::Create(kind);
  const auto file = *arrow::io::CompressedOutputStream::Make(
      codec.get(), *arrow::io::FileOutputStream::Open(scratch("packed")));
  EXPECT_TRUE(file->Write(bytes).ok() && file->Close().ok());
  return scratch("packed");
}

TEST(TableFiles, AreKnownByTheirContentUnderAnyName) {
  const auto expected = spelt(read_table({fixture("loans.csv")}, loans()));
  for (const auto* name : {"loans.csv", "loans.parquet"}) {
    const std::string bytes = contents(fixture(name));
    EXPECT_EQ(spelt(read_table({scratch_file("t.txt", bytes)}, loans())), expected) << name;
    for (const auto kind : {arrow::Compression::GZIP, arrow::Compression::ZSTD, arrow::Compression::BZ2})
      EXPECT_EQ(spelt(read_table({compressed(bytes, kind)}, loans())), expected) << name << kind;
  }
}

TEST(TableFiles, KeepTheOrderOfACategoryAndOfTimes) {
  const std::vector<Names> expected{
      {"size", "ordered", "small", "", "large", "medium"},
      {"local", "date", "2024-03-01", "2024-03-01T09:30:00", "", "2024-03-02"},
      {"zoned", "date", "2024-02-29T23:00:00Z", "2024-03-01T08:30:00Z", "", "2024-03-01T23:00:00Z"},
      {"site", "unordered", "a b", "a b", "c", "c"}};
  for (const auto* name : {"typed.parquet", "typed.feather", "typed.arrows", "typed-parts"}) {
    const Table table = read_table({fixture(name)}, {{"size", "local", "zoned", "site"}});
    EXPECT_EQ(spelt(table), expected) << name;
    EXPECT_THAT(table.columns[0].variable.levels, ElementsAre("small", "medium", "large")) << name;
  }
}

TEST(TableFiles, ComeThroughAPipe) {
  const std::string pipe = scratch("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::jthread writer([&] { std::ofstream(pipe) << contents(fixture("loans.csv")); });
  const TableFile file = rereadable({pipe});
  EXPECT_THAT(read_header(file, loans().columns), testing::Contains("income"));
  EXPECT_EQ(spelt(read_table(file, loans())), spelt(read_table({fixture("loans.csv")}, loans())));
  EXPECT_EQ(sha256_of(file), sha256_of_file(fixture("loans.csv")));
}

TEST(TableFiles, AreReadAsRWritesThem) {
  const std::vector<Names> expected{{"x", "number", "1.5", "", "3"},
                                    {"y", "unordered", "a b", "say \"hi\"", "c"}};
  for (const std::string text :
       {"\"x\" \"y\"\n\"1\" 1.5 \"a b\"\n\"2\" NA \"say \\\"hi\\\"\"\n\"3\" 3 \"c\"\n",
        "   x  y \n 1.5  \"a b\"\n  NA  \"say \"\"hi\"\"\"\n   3  c\n",
        "x\ty\nr1\t1.5\ta b\nr2\tNA\tsay \"hi\"\nr3\t3\tc\n", "x and y\nx,y\n1.5,a b\n,say \"hi\"\n3,c\n"})
    EXPECT_EQ(spelt(read(text)), expected) << text;
  // Each has one cell too many, for another reason than row names.
  for (const std::string text :
       {"x,y\n1,2,\n3,4,\n", "x,y\n1,5,a\n2,5,b\n1,25,c\n", "x,y\n1.5,2,3\n2.5,4,5\n"})
    EXPECT_THAT(refusal([&] { read(text); }), HasSubstr("3 cells and the header 2")) << text;
}

TEST(TableFiles, AreRefusedByTheirRealName) {
  using namespace std::string_literals;
  for (const auto& [bytes, name] : {std::pair{"PK\x03\x04\xff"s, "a zip archive"},
                                    {"\x80\x04\x95"s, "a pickle"},
                                    {"<stata_dta>\xff"s, "a Stata file"},
                                    {R"([{"x": 1, "y": 2}])"s, "JSON"},
                                    {"\xff\xfex\0,\0"s, "UTF-16 text"}})
    EXPECT_THAT(refusal([&] { read(bytes); }), HasSubstr("t.csv is "s + name));
  EXPECT_THAT(refusal([&] { read_table({compressed("X\n\0\0\0\3"s, arrow::Compression::GZIP)}, loans()); }),
              HasSubstr("an R object"));
}

TEST(TableFiles, MayBeInAnotherEncoding) {
  const std::string latin = scratch_file("latin.csv", "x,y\n1,caf\xe9\n");
  EXPECT_THAT(read_table({latin, "windows-1252"}, {{"y"}}).columns[0].variable.levels, ElementsAre("café"));
  EXPECT_THAT(refusal([&] { read_table({latin}, {{"y"}}); }), HasSubstr("--encoding"));
  EXPECT_THAT(refusal([&] { read_table({latin, "ascii"}, {{"y"}}); }), HasSubstr("byte 10 is not ascii"));
}

TEST(TableFiles, MatchNamesInAnyAlphabetsCaseAndBehindAGuard) {
  EXPECT_EQ(read("RÉGION,ΦΩΣ,'=x\n1,2,3\n", {{"région", "φως", "=x"}}).columns[2].values[0], 3);
}

TEST(TableFiles, MayHoldAHugeCellInAnUnusedColumn) {
  std::string notes;
  notes.resize(9'000'000, 'n');
  EXPECT_THAT(read(std::format("x,notes,y\n1,a,2\n3,\"{}\",4\n5,b,6\n", notes)).columns[1].values,
              ElementsAre(2, 4, 6));
}

}  // namespace
}  // namespace icc::test
