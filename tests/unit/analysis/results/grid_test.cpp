#include "analysis/results/grid.hpp"

#include <gmock/gmock.h>

#include "runtimes/list.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

using testing::ElementsAre;

constexpr std::uint64_t k = 1024;

Axis axis(const std::string& text) { return parse_axis(models().front()->settings, text); }

std::vector<Settings> grid(const std::vector<std::string>& set,
                           const std::vector<std::string>& vary) {
  return parse_grid(models().front()->settings, set, vary);
}

auto is_misuse(const std::string& cause) {
  return testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause));
}

TEST(Axis, AListKeepsItsOrderAndDropsRepeats) {
  EXPECT_THAT(axis("o = 120, 40,120 ,80").values, ElementsAre(120, 40, 80));
  EXPECT_THAT(axis("o=300,40..160,80").values, ElementsAre(300, 40, 80, 160));
}

TEST(Axis, AnAliasBecomesTheRuntimesNameAndUnit) {
  const Axis sizes = axis("minor-heap=1MiB..2MiB");
  EXPECT_EQ(sizes.name, "s");
  EXPECT_THAT(sizes.values, ElementsAre(128 * k, 256 * k));
}

TEST(Axis, ARangeDoublesAndIncludesItsEnd) {
  EXPECT_THAT(axis("o=40..200").values, ElementsAre(40, 80, 160, 200));
  EXPECT_THAT(axis("o=40..40").values, ElementsAre(40));
}

TEST(Axis, StepsAreGeometric) {
  EXPECT_THAT(axis("o=10..10000:4").values, ElementsAre(10, 100, 1000, 10'000));
  EXPECT_THAT(axis("w=1..3:50").values, ElementsAre(1, 2, 3));
}

TEST(Axis, SizesBetweenTheEndsAreRounded) {
  EXPECT_THAT(axis("s=32k..64k:3").values, ElementsAre(32 * k, 45 * k, 64 * k));
  EXPECT_THAT(axis("s=5000..5100:9").values, ElementsAre(5000, 5100));
}

TEST(Axis, MistakesNameTheirCause) {
  const std::map<std::string, std::string> causes{{"s", "NAME=VALUES"},
                                                  {"colour=1", "colour"},
                                                  {"o=", "expected a number"},
                                                  {"o=40,,80", "expected a number"},
                                                  {"o=40..", "expected a number"},
                                                  {"o=80..40", "upwards"},
                                                  {"a=0..2", "above zero"},
                                                  {"s=32k..1G", "out of range"},
                                                  {"o=40..80:1", "steps"},
                                                  {"o=40..80:", "steps"},
                                                  {"o=40..80:3x", "steps"}};
  for (const auto& mistake : causes) {
    EXPECT_THAT([&] { axis(mistake.first); }, is_misuse(mistake.second)) << mistake.first;
  }
}

TEST(Grid, TheLastAxisChangesFastest) {
  const auto at = [](std::uint64_t o, std::uint64_t a) {
    return Settings{{"w", 3}, {"o", o}, {"a", a}};
  };
  EXPECT_THAT(grid({"w=3"}, {"o=40,80", "a=0,1,2"}),
              ElementsAre(at(40, 0), at(40, 1), at(40, 2), at(80, 0), at(80, 1), at(80, 2)));
}

TEST(Grid, WithoutAxesItIsOnePoint) { EXPECT_THAT(grid({}, {}), ElementsAre(Settings{})); }

TEST(Grid, RefusesRepeatedSettingsAndHugeSizes) {
  EXPECT_THAT([] { grid({"minor-heap=1MiB"}, {"s=32k"}); }, is_misuse("s is given twice"));
  EXPECT_THAT([] { grid({}, {"o=40", "space_overhead=80"}); }, is_misuse("o is given twice"));
  EXPECT_THAT([] { grid({}, {"o=1k..1M:1001", "M=1k..1M:1000"}); }, is_misuse("more than"));
}

}  // namespace
}  // namespace gcsim
