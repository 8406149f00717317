#include "analysis/sites/sites.hpp"

#include <gtest/gtest.h>
#include <oneapi/tbb/task_group.h>

#include "runtimes/list.hpp"

namespace gcsim {
namespace {

// As when diff finds that the other trace is damaged.
TEST(Sites, AreWholeThoughTheWorkAroundThemIsCancelled) {
  const Trace trace = open_trace(GCSIM_FIXTURES "/whole.trace");
  const Predictor predictor(trace, {default_profile(), false});
  const SiteProfile alone = find_sites(predictor, {&trace.model()}, {});
  SiteProfile cancelled;
  tbb::task_group around;
  around.run_and_wait([&] {
    around.cancel();
    cancelled = find_sites(predictor, {&trace.model()}, {});
  });
  ASSERT_FALSE(alone.sites.empty());
  ASSERT_EQ(cancelled.sites.size(), alone.sites.size());
  EXPECT_EQ(cancelled.sites.front().gain_seconds, alone.sites.front().gain_seconds);
}

}  // namespace
}  // namespace gcsim
