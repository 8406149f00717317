#include "analysis/sweep/memory_budget.hpp"

#include <gtest/gtest.h>

namespace gcsim {
namespace {

std::pair<std::size_t, std::size_t> few_and_many(std::uint64_t heap_mib,
                                                 std::uint64_t machine_mib) {
  Statistics current;
  current.peak_resident = Bytes{heap_mib << 20};
  current.peak_heap = to_words(current.peak_resident);
  const auto [few, many] = replays_at_once(current, Bytes{machine_mib << 20});
  return {few, many};
}

TEST(MemoryBudget, ALargeHeapIsReplayedAloneUnlessAWholeGridHasRoom) {
  using Counts = std::pair<std::size_t, std::size_t>;
  EXPECT_EQ(few_and_many(50, 6000), Counts(3, 20));
  EXPECT_EQ(few_and_many(1000, 24'000), Counts(1, 4));
  EXPECT_EQ(few_and_many(1000, 2000), Counts(1, 1));
  EXPECT_EQ(few_and_many(50, 256), Counts(1, 1));
}

}  // namespace
}  // namespace gcsim
