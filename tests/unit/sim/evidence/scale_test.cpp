#include "sim/evidence/scale.hpp"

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

}  // namespace
}  // namespace gcsim
