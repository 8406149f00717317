#include "traces/record/ending.hpp"

#include <gmock/gmock.h>

#include <memory>

namespace gcsim::record {
namespace {

// Of a synthetic run whose runtime counted a million words.
TraceEnding ending_with(Words in_trace) {
  const auto channel = std::make_unique<Channel>();
  channel->farewell.reason = Farewell::Reason::exit;
  channel->farewell.totals[Flow::young_words] = 1'000'000;
  Handled handled;
  handled.young = to_bytes(in_trace);
  return ending_of(*channel, {}, handled);
}

TEST(SelfCheck, ATraceThatIsFarOffIsIncomplete) {
  EXPECT_THAT(ending_with(Words{1'000'000}).warnings, testing::IsEmpty());

  const TraceEnding near = ending_with(Words{999'000});
  EXPECT_TRUE(near.complete);
  EXPECT_THAT(near.warnings, testing::ElementsAre(testing::Field(&Warning::code, "counts_differ")));

  const TraceEnding far = ending_with(Words{900'000});
  EXPECT_FALSE(far.complete);
  EXPECT_TRUE(cause_of_giving_up(far).starts_with("self-check"));
}

}  // namespace
}  // namespace gcsim::record
