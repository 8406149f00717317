#include "sim/scale.hpp"

#include <gtest/gtest.h>

namespace gcsim {
namespace {

Result timed(double minor, double mutator) {
  Result result;
  result.time.gc_seconds = result.time.minor_seconds = minor;
  result.time.major_seconds = 0;
  result.time.mutator_seconds = mutator;
  result.time.total_seconds = minor + mutator;
  return result;
}

TEST(Baseline, ScalesTheCollectorHoweverLongTheMutatorRuns) {
  for (const double mutator : {1, 40, 4000}) {
    const Scale scale = scale_to_baseline({}, timed(0.2, mutator), timed(0.4, mutator));
    EXPECT_NEAR(scale.minor, 2, 0.02) << mutator;
    EXPECT_NEAR(scale.major, 2, 0.1) << mutator;
  }
}

TEST(Baseline, ThatHardlyCollectsLeavesThePricesAlone) {
  EXPECT_NEAR(scale_to_baseline({}, timed(1e-4, 1), timed(1e-3, 1)).minor, 1, 0.1);
}

// The times are of Tomcat on G1.
TEST(Baseline, WithACycleThatTheModelLacksDoesNotRaiseThePriceOfOthers) {
  Result measured = timed(0.365, 9);
  measured.time.major_seconds = 0.125;
  measured.time.gc_seconds = 0.49;
  EXPECT_NEAR(scale_to_baseline({}, timed(0.471, 9), measured).major, 1, 0.1);
}

// Tomcat again, with default flags. G1 gave the real one a larger eden.
TEST(Baseline, WhoseHeapWasSizedOtherwiseSaysLittleOfPricesAndMemory) {
  Result predicted = timed(0.33, 2);
  predicted.counts.minor_collections = 6;
  predicted.memory.peak_resident_bytes = 1.6e9;
  Result measured = timed(0.1, 2);
  measured.counts.minor_collections = 2.5;
  measured.memory.peak_resident_bytes = 1.2e9;
  Scale before;
  before.other_bytes = 1e8;
  const Scale scale = scale_to_baseline(before, predicted, measured);
  EXPECT_NEAR(scale.minor, 2 * 0.1 / 0.33, 0.06);
  EXPECT_EQ(scale.other_bytes, 1e8);
  EXPECT_EQ(scale.resident, 1);
}

TEST(Baseline, WithWorkWhereTheModelHasNoneLeavesThePricesAlone) {
  EXPECT_DOUBLE_EQ(scale_to_baseline({}, timed(0, 9), timed(0.1, 9)).minor, 1);
}

}  // namespace
}  // namespace gcsim
