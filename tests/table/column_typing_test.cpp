#include <gmock/gmock.h>

#include <random>

#include "core/dates.hpp"
#include "table/tables.hpp"

namespace icc::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The column's type, then its cells as icc would write them.
Names typed(const Names& cells, TableRequest request = {}) {
  request.columns = {"x", "y"};
  const auto line = [&](int row) { return std::format("\"{}\",1", cells[row]); };
  Names column = spelt(read(repeated(static_cast<int>(cells.size()), line), request))[0];
  column.erase(column.begin());
  return column;
}

TEST(ColumnTyping, TakesEveryUsualMarkerAmongNumbersForABlank) {
  for (const std::string marker : {"", "?", "NA", "n/a", "#N/A", "NaN", "NULL", ".", "*", "-", "None", "<NA>",
                                   ".a", "\\N", "#DIV/0!", "—"}) {
    EXPECT_THAT(typed({marker, "0", marker, "1", marker}), ElementsAre("number", "", "0", "", "1", ""))
        << marker;
    const Table table = read(std::format("x,y\nyes,1\n{},1\nno,1\n", marker), {{"x", "y"}, "x"});
    EXPECT_THAT(table.columns[0].variable.levels, ElementsAre("no", "yes")) << marker;
  }
}

TEST(ColumnTyping, KeepsAMarkerThatIsAWordAmongWords) {
  EXPECT_THAT(typed({"None", "mild", "-"}, {.target = "x"}), ElementsAre("unordered", "None", "mild", "-"));
  EXPECT_THAT(read("x,y\n,1\nNA,1\nEU,1\n").columns[0].variable.levels, ElementsAre("", "EU", "NA"));
}

TEST(ColumnTyping, RefusesAWordAmongNumbersWithAHintThatCuresIt) {
  const Names cells{"refused", "1.5", "refused", "999", "dk", "refused", "2.5", "999.0"};
  EXPECT_THAT(refusal([&] { typed(cells); }),
              AllOf(HasSubstr("t.csv:2: 'refused' in column 'x' is not a number"),
                    HasSubstr("--missing-values 'x=refused,dk'")));
  EXPECT_THAT(typed(cells, {.missing_values = {{"x", {"refused", "dk"}}, {"*", {"999"}}, {"y", {"1.5"}}}}),
              ElementsAre("number", "", "1.5", "", "", "", "", "2.5", ""));
}

TEST(ColumnTyping, NeverOffersToBlankARealValue) {
  EXPECT_THAT(refusal([&] { typed({"0", "1", "2", "3+"}); }),
              AllOf(Not(HasSubstr("x=3+")), HasSubstr("--types 'x=unordered'")));
}

TEST(ColumnTyping, TakesAUnitAndItsPluralForOne) {
  EXPECT_THAT(typed({"1 day", "2 days", "3 days", "5 days", "8 days", "21 days"}),
              ElementsAre("number", "1", "2", "3", "5", "8", "21"));
}

TEST(ColumnTyping, ReadsAmountsOfOneUnitAndRefusesAMixture) {
  for (const Names& cells : {Names{"70kg", "-1.5 kg", "NA", "70kg"},
                             {"CHF 70", "CHF -1.5", "", "CHF 70.00"},
                             {"70%", "-1,5 %", "-", "70%"},
                             {"$70", "-$1.50", "?", "$70"},
                             {"70 kg/m2", "-1.5 kg/m2", ".", "70 kg/m2"}})
    EXPECT_THAT(typed(cells), ElementsAre("number", "70", "-1.5", "", "70")) << cells[0];
  for (const Names& cells : {Names{"70kg", "71kg", "154lb"},
                             {"$70", "$71", "€70"},
                             {"5%", "6%", "0.07"},
                             {"70kg", "71kg", "heavy"}})
    EXPECT_THAT(refusal([&] { typed(cells); }),
                HasSubstr(std::format("'{}' in column 'x' is not a number of", cells[2])));
}

TEST(ColumnTyping, LeavesCodesAsLevels) {
  for (const Names& cells : {Names{"A11", "A12", "A14"},
                             {"00501", "10001", "02134"},
                             {"1st", "2nd", "3rd"},
                             {"18-25", "26-35", "65+"},
                             {"4wd", "fwd", "rwd"},
                             {"Q1", "Q2", "Q3"},
                             {"May", "June", "July"},
                             {"1.2.3", "1.2.4", "2.0.0"}})
    EXPECT_THAT(typed(cells), ElementsAre("unordered", cells[0], cells[1], cells[2]));
}

TEST(ColumnTyping, OrdersIsoDatesInTimeAndPrintsThemAsDates) {
  const Table days = read("x,y\n1970-01-02,1\n2000-03-01,1\nNaT,1\n1969-12-31 18:00:00,1\n");
  EXPECT_THAT(days.columns[0].values, ElementsAre(1, 11'017, testing::IsNan(), -0.25));
  EXPECT_THAT(spelt(days)[0],
              ElementsAre("x", "date", "1970-01-02", "2000-03-01", "", "1969-12-31T18:00:00"));
  EXPECT_THAT(typed({"2024-03-01T00:30:00+01:00", "2024-02-29T23:45:00.25Z", "2024-02-29 19:00:00-0500"}),
              ElementsAre("date", "2024-02-29T23:30:00Z", "2024-02-29T23:45:00.25Z", "2024-03-01T00:00:00Z"));
  EXPECT_THAT(refusal([] { typed({"2024-03-01T10:00Z", "2024-03-01T10:00"}); }), HasSubstr("time zone"));
}

TEST(ColumnTyping, RefusesOtherDatesAsDatesHoweverManyThereAre) {
  for (const std::string date :
       {"3/1/2024", "01.03.2024", "2024/03/01", "1-Mar-24", "March 1, 2024", "Mar-2024", "1 March 2024 10:00",
        "Fri, 1 Mar 2024", "2024Q1", "10:30", "2023-02-30"})
    EXPECT_THAT(refusal([&] { typed({date, date}); }), HasSubstr("is a date or a time")) << date;
  const auto line = [](int i) {
    return std::format("{}/{}/{},1", 1 + (i % 28), 1 + (i % 12), 1900 + (i / 28));
  };
  EXPECT_THAT(refusal([&] { read(repeated(3000, line)); }), HasSubstr("write dates as 2024-12-31"));
}

TEST(Dates, ReadBackWhatTheyPrint) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto milliseconds =
        static_cast<double>(std::uniform_int_distribution(-2'000'000'000'000, 2'000'000'000'000)(random));
    const Moment moment{milliseconds / 86'400'000, trial % 2 == 0};
    const Moment back = parse_moment(spell_moment(moment)).value();
    ASSERT_NEAR(back.days, moment.days, 1e-10);
    ASSERT_EQ(back.has_zone, moment.has_zone);
  }
}

}  // namespace
}  // namespace icc::test
