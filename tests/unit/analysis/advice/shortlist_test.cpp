// Choosing what to confirm, on made-up results.
#include "analysis/advice/shortlist.hpp"

#include <gmock/gmock.h>

namespace gcsim {
namespace {

using testing::ElementsAre;

Result point(double seconds, double bytes, Result::Engine engine = Result::Engine::fast) {
  Result result;
  result.engine = engine;
  result.time.total_seconds = seconds;
  result.memory.peak_resident_bytes = bytes;
  result.pauses.max_seconds = 0;
  return result;
}

TEST(Shortlist, OffersTheFastestWithinTheLimit) {
  const std::vector results{point(1, 200), point(4, 50), point(2, 100), point(3, 90)};
  Shortlist shortlist(results, {100, {}});
  EXPECT_THAT(shortlist.next(), ElementsAre(2, 3));
  EXPECT_EQ(shortlist.best(), std::nullopt);
}

TEST(Shortlist, DoubtsOtherEstimatesAfterManyWereTooLow) {
  std::vector results{point(1, 95), point(2, 90), point(3, 70)};
  Shortlist shortlist(results, {100, {}});
  const Result estimate = std::exchange(results[0], point(1, 120, Result::Engine::exact));
  shortlist.learn(estimate, results[0]);
  EXPECT_THAT(shortlist.next(), ElementsAre(1, 2));
  for (int more = 0; more < 6; ++more) shortlist.learn(estimate, results[0]);
  EXPECT_THAT(shortlist.next(), ElementsAre(2));
}

TEST(Shortlist, GoesOnUntilNoEstimateIsBothFasterAndSmaller) {
  const std::vector results{point(3, 80, Result::Engine::exact), point(2.98, 90), point(2.99, 70),
                            point(4, 10)};
  EXPECT_THAT(Shortlist(results, {100}).next(), ElementsAre(2));
}

TEST(Shortlist, TakesTheSmallestThatIsNotBarred) {
  const std::vector results{point(1, 90, Result::Engine::exact),
                            point(2, 70, Result::Engine::exact),
                            point(4, 10, Result::Engine::exact)};
  EXPECT_EQ(Shortlist(results, {.least = Objective::memory}, {2}).best(), 1);
}

TEST(Shortlist, TriesTheNearestAFewTimesIfNoneFits) {
  const std::vector results{point(1, 300), point(2, 110), point(3, 120)};
  Shortlist shortlist(results, {100, {}});
  for (int i = 0; i < 3; ++i) EXPECT_THAT(shortlist.next(), ElementsAre(1, 2));
  EXPECT_THAT(shortlist.next(), ElementsAre());
}

TEST(Goal, AWindowWithoutACollectionKeepsNoLimitOnPauses) {
  Result quiet;
  quiet.window = {1, 1, false};
  quiet.counts.minor_collections = quiet.counts.major_collections = 0;
  quiet.pauses.delay_seconds = 0;
  EXPECT_TRUE(Goal().allows(quiet));
  EXPECT_FALSE(Goal{.delay_seconds = 1}.allows(quiet));
  quiet.counts.minor_collections = 1;
  EXPECT_TRUE(Goal{.delay_seconds = 1}.allows(quiet));
}

}  // namespace
}  // namespace gcsim
