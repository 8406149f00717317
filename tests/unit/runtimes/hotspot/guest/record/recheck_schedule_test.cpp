#include "runtimes/hotspot/guest/record/recheck_schedule.hpp"

#include <gtest/gtest.h>

namespace gcsim {
namespace {

TEST(RecheckSchedule, ComesBackSoonToOldMemoryThatIsStoredTo) {
  constexpr std::size_t cards = 1 << 20, card = 300;
  record::hotspot::RecheckSchedule schedule;
  const auto visits_in = [&](int count) {
    int visits = 0;
    while (count-- > 0) {
      schedule.advance(cards, [&](std::size_t first, std::size_t end) {
        visits += first <= card && card < end;
        return std::size_t{0};
      });
    }
    return visits;
  };
  visits_in(500);
  EXPECT_LE(visits_in(100), 1);
  schedule.note_store(card);
  EXPECT_EQ(visits_in(10), 1);
  EXPECT_GE(visits_in(50), 2);
}

}  // namespace
}  // namespace gcsim
