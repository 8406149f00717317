#include "analysis/report/verdict.hpp"

#include <gmock/gmock.h>

#include "runtimes/list.hpp"

namespace gcsim {
namespace {

// Synthetic: a window at one setting, which is either the advice or the current one.
std::string heading_for_a_window(bool heap_still_grows, bool keep_current) {
  Result window;
  window.model = "ocaml-4.13";
  window.window = {1, 1, heap_still_grows};
  window.memory.peak_resident_bytes = 10 << 20;
  set_times(window, {0.1, 0, 0, 0}, 1);
  SweepResults results{{{&find_model(window.model)}}, {}, {window}, {{window}}, {40 << 20}, 0, {}};
  Advice advice{};
  advice.keep_current = keep_current;
  return verdict_of({std::move(results), advice}).heading;
}

TEST(Verdict, CallsNoGrowingHeapWithinALimit) {
  using testing::HasSubstr, testing::Not;
  for (const bool keep_current : {false, true}) {
    EXPECT_THAT(heading_for_a_window(false, keep_current), HasSubstr("within 40.0 MiB"));
    EXPECT_THAT(heading_for_a_window(true, keep_current),
                AllOf(Not(HasSubstr("within")), HasSubstr("may pass 40.0 MiB")));
  }
}

}  // namespace
}  // namespace gcsim
