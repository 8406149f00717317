// Synthetic shapes of survivors, each on a line of its own that no cache holds.
#include "heap/cells/miss_chain.hpp"

#include <gtest/gtest.h>

#include "sim/meters.hpp"

namespace gcsim {
namespace {

class MissChainTest : public testing::Test {
 protected:
  using Link = MissChain<CacheMeter>::Link;

  // Three lines apart, which no prefetcher follows.
  Link reach(Link parent) { return chain_.reach(parent, next_ = next_ + Bytes{192}, true); }
  Link reach_neighbour(Link parent) { return chain_.reach(parent, next_ + word_size, true); }

  std::pair<int, int> misses_and_chained() {
    const Traffic traffic = meter_.close().mutator.total_traffic();
    return {static_cast<int>(traffic.misses[2]), static_cast<int>(traffic.chained[2])};
  }

 private:
  CacheMeter meter_{{}, {}, 1};
  MissChain<CacheMeter> chain_{meter_};
  Address next_ = layout::nursery;
};

TEST_F(MissChainTest, EachCellOfAListWaitsForTheLast) {
  Link link{};
  for (int i = 0; i < 100; ++i) link = reach_neighbour(reach(link));
  EXPECT_EQ(misses_and_chained(), std::pair(100, 99));
}

TEST_F(MissChainTest, OnlyTheFirstItemOfAnArrayWaits) {
  const Link array = reach({});
  for (int i = 1; i < 100; ++i) reach(array);
  EXPECT_EQ(misses_and_chained(), std::pair(100, 1));
}

TEST_F(MissChainTest, RootsOverlap) {
  for (int i = 0; i < 100; ++i) reach({});
  EXPECT_EQ(misses_and_chained(), std::pair(100, 0));
}

}  // namespace
}  // namespace gcsim
