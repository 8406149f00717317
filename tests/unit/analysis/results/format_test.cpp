#include "analysis/results/format.hpp"

#include <gtest/gtest.h>

namespace gcsim {
namespace {

TEST(Format, CountsAreRoundedAndGrouped) {
  EXPECT_EQ(format_count(0), "0");
  EXPECT_EQ(format_count(1'234'566.7), "1,234,567");
}

TEST(Format, SizesHaveThreeDigitsAndABinaryUnit) {
  EXPECT_EQ(format_bytes(1023), "1023 B");
  EXPECT_EQ(format_bytes(1024), "1.00 KiB");
  EXPECT_EQ(format_bytes(9.999 * 0x1p20), "10.0 MiB");
  EXPECT_EQ(format_bytes(500 * 0x1p30), "500 GiB");
  EXPECT_EQ(format_bytes(0x1p51), "2048 TiB");
}

TEST(Format, TimesTakeTheUnitThatFits) {
  EXPECT_EQ(format_seconds(0), "0 s");
  EXPECT_EQ(format_seconds(12.34), "12.3 s");
  EXPECT_EQ(format_seconds(-0.25), "-250 ms");
  EXPECT_EQ(format_seconds(1.5e-6), "1.50 µs");
}

TEST(Format, AFigureFollowsItsMeasureOrIsADash) {
  EXPECT_EQ(format_figure(2048, Measure::count), "2,048");
  EXPECT_EQ(format_figure(2048, Measure::bytes), "2.00 KiB");
  EXPECT_EQ(format_figure(2, Measure::seconds), "2.00 s");
  EXPECT_EQ(format_figure(0.1234, Measure::share), "12.3%");
  EXPECT_EQ(format_figure({}, Measure::bytes), "-");
}

TEST(Format, CommandsAreQuotedForAShell) {
  EXPECT_EQ(format_command({"./a.out", "--set", "s=1M,o=200"}), "./a.out --set s=1M,o=200");
  EXPECT_EQ(format_command({"ls", "", "a b", "$HOME", "*", "~"}), "ls '' 'a b' '$HOME' '*' '~'");
  EXPECT_EQ(format_command({"it's"}), R"('it'\''s')");
  EXPECT_EQ(format_command({"a\nb"}), R"('a'$'\x0a''b')");
}

TEST(Format, TablesAlignByCharactersAndLeaveNoTrailingSpace) {
  Table table("lr");
  table.add({"minor", "5 µs"});
  table.add({"all", "100 ms"});
  table.add({"end"});
  EXPECT_EQ(table.text(), "minor    5 µs\nall    100 ms\nend\n");
}

}  // namespace
}  // namespace gcsim
