#include "heap/lifetimes/pass.hpp"

#include <gtest/gtest.h>

#include "heap/lifetimes/census.hpp"
#include "heap/lifetimes/summary.hpp"
#include "heap/lifetimes/thinning.hpp"
#include "tests/unit/support/scratch.hpp"

namespace gcsim {
namespace {

TEST(LifetimesPass, GivesSeveralObserversWhatEachWouldGetAlone) {
  const TraceFile trace(GCSIM_FIXTURES "/trace-v1.bin");
  const Scratch scratch;
  std::array<Census, 2> censuses;
  std::array<Summary, 2> summaries;
  const auto census = [&](int i) { return census_taker(censuses[i]); };
  const auto summary = [&](int i) { return summariser(trace, summaries[i]); };
  const auto sample = [&](const char* name) { return thinner(trace, scratch / name, Bytes{64}); };

  find_lifetimes(trace, {}, {census(0).get(), summary(0).get(), sample("together").get()});
  find_lifetimes(trace, {}, {census(1).get()});
  find_lifetimes(trace, {}, {summary(1).get()});
  find_lifetimes(trace, {}, {sample("alone").get()});

  const auto promoted = [](const Summary& it) { return it.promoted(Words{}, it.length / 2); };
  EXPECT_GT(censuses[0].peak_live, Bytes{});
  EXPECT_EQ(censuses[0].peak_live, censuses[1].peak_live);
  EXPECT_GT(promoted(summaries[0]), 0);
  EXPECT_EQ(promoted(summaries[0]), promoted(summaries[1]));
  EXPECT_EQ(scratch.read("together"), scratch.read("alone"));
}

}  // namespace
}  // namespace gcsim
