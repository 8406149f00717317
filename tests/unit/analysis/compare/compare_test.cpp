#include "analysis/compare/compare.hpp"

#include <gmock/gmock.h>

#include "traces/error.hpp"

namespace gcsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

ComparedPoint point(std::string_view key, double predicted, double measured, Figure noise = {}) {
  const FigureSpec& spec = figure_spec(key);
  ComparedPoint it;
  spec.of(it.predicted) = predicted;
  spec.of(it.measured) = measured;
  if (noise) it.measured.spread[spec.path()] = *noise;
  return it;
}

Figure error(const ComparedPoint& it) { return it.judged().at(0).error(); }

bool passes(const ComparedPoint& it, const std::string& tolerance) {
  return misses({{it}, {}}, parse_tolerances(tolerance)).empty();
}

TEST(Difference, IsRelativeExceptForAShare) {
  EXPECT_EQ(error(point("promoted_bytes", 150, 200)), -0.25);
  EXPECT_EQ(error(point("gc_share", 0.5, 0.375)), 0.125);
  EXPECT_EQ(error(point("compactions", 0, 0)), 0.0);
  EXPECT_EQ(error(point("compactions", 2, 0)), Figure{});
}

TEST(Difference, NeedsTheFigureOnBothSides) {
  ComparedPoint it = point("gc_seconds", 1, 2);
  it.predicted.time.barrier_seconds = 1;
  it.measured.work.mutator_cycles = 1;
  ASSERT_EQ(it.judged().size(), 1);
  EXPECT_EQ(it.judged()[0].spec->key, "gc_seconds");
}

TEST(Comparison, SummarisesTheSizesOfErrorsAwayFromTheBaseline) {
  Comparison comparison;
  for (const double predicted : {110, 70, 120, 900})
    comparison.points.push_back(point("gc_seconds", predicted, 100));
  comparison.points.back().is_baseline = true;
  const std::vector<ErrorSummary> summary = comparison.summary();
  ASSERT_EQ(summary.size(), 1);
  EXPECT_NEAR(summary[0].median, 0.2, 1e-9);
  EXPECT_NEAR(summary[0].p90, 0.28, 1e-9);
}

TEST(Tolerances, APlainNumberCoversTheMainFiguresAndNamesOverrideIt) {
  const Tolerance tenth{0.1, false};
  EXPECT_THAT(
      parse_tolerances("10%, gc_share = 2.5,cycles=0"),
      ElementsAre(Pair("cycles", Tolerance{0, true}), Pair("gc_share", Tolerance{0.025, true}),
                  Pair("major_collections", tenth), Pair("minor_collections", tenth),
                  Pair("peak_heap_bytes", tenth), Pair("promoted_bytes", tenth)));
}

TEST(Tolerances, MistakesAreUsageErrors) {
  for (const char* text : {"", "-1", "nan", "ten", "2,5", "gc_share=", "gc_share=4,5", "colour=1"})
    EXPECT_THROW(parse_tolerances(text), UsageError) << text;
}

TEST(Tolerances, HoldInBothDirections) {
  EXPECT_TRUE(passes(point("promoted_bytes", 109, 100), "10"));
  EXPECT_TRUE(passes(point("promoted_bytes", 91, 100), "10"));
  EXPECT_FALSE(passes(point("promoted_bytes", 111, 100), "10"));
  EXPECT_FALSE(passes(point("promoted_bytes", 89, 100), "10"));
}

TEST(Tolerances, AnErrorOfExactlyThatSizePasses) {
  EXPECT_TRUE(passes(point("minor_collections", 110, 100), "10"));
  EXPECT_TRUE(passes(point("gc_share", 0.34, 0.3), "4"));
}

TEST(Tolerances, OfAShareAreInPoints) {
  EXPECT_TRUE(passes(point("gc_share", 0.06, 0.03), "4"));
  EXPECT_FALSE(passes(point("gc_share", 0.95, 0.9), "4"));
}

TEST(Tolerances, ForgiveNoiseAndOneCollection) {
  EXPECT_TRUE(passes(point("gc_share", 0.5, 0.4, 0.11), "1"));
  EXPECT_FALSE(passes(point("gc_share", 0.5, 0.4, 0.09), "1"));
  EXPECT_TRUE(passes(point("major_collections", 1, 0), "1"));
  EXPECT_FALSE(passes(point("major_collections", 2, 0), "1000"));
  EXPECT_FALSE(passes(point("gc_seconds", 2, 1), "gc_seconds=10"));
}

TEST(Tolerances, AMissGivesBothValues) {
  const Comparison comparison{
      {point("minor_collections", 30, 20), point("minor_collections", 20, 20)}, {}};
  EXPECT_THAT(misses(comparison, parse_tolerances("10")),
              ElementsAre(HasSubstr("minor_collections is predicted as 30 and measured as 20")));
}

TEST(Tolerances, NothingToCheckIsAnError) {
  EXPECT_THROW(passes(point("gc_seconds", 1, 1), "10"), Error);
}

// Otherwise a check of cycles would pass for ever on a machine without counters.
TEST(Tolerances, ANamedFigureMustHaveBeenChecked) {
  EXPECT_THAT([] { passes(point("gc_share", 0.5, 0.5), "gc_share=4,cycles=10"); },
              testing::ThrowsMessage<Error>(HasSubstr("cycles")));
}

}  // namespace
}  // namespace gcsim
