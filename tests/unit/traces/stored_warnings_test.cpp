#include "traces/stored_warnings.hpp"

#include <gtest/gtest.h>

#include "traces/json_file.hpp"
#include "traces/warnings.hpp"

namespace gcsim {
namespace {

TEST(StoredWarnings, ReleasedTextsGetTheirCodes) {
  const std::vector<std::pair<std::string, std::string>> released{
      {"incomplete_trace", "the trace is incomplete: the recording heap filled"},
      {"racing_threads",
       "many threads allocate at once. Recording changes how they interleave, so promotion may be "
       "overestimated"},
      {"dependent_memory",
       "the program calls caml_alloc_dependent_memory, whose pressure is not in the trace"},
      {"recorded_failure", "the program failed with status 2 while it was recorded"},
      {"heap_still_grows",
       "the heap was still growing, so this window is no guide to the peak: give a longer --after"},
      {"no_hardware_counters", "no hardware counters (denied): cycles and misses are left out"},
      {"collections_missing", "times and counts are lower bounds, because olly lost events"},
      {"other", "this is the user's own"}};
  for (const auto& [code, text] : released) {
    const Warning read = get_warnings({{"warnings", {text}}}).at(0);
    EXPECT_EQ(std::pair(read.code, read.text), std::pair(code, text));
  }
  EXPECT_EQ(warning_with_text(released[0].second),
            warning::incomplete_trace("the recording heap filled"));
}

TEST(StoredWarnings, ACodeHoldsWhateverTheText) {
  Warning reworded = warning::incomplete_trace("a cause");
  reworded.text = "other words";
  Json file = Json::object();
  put_warnings(file, {reworded});
  EXPECT_EQ(get_warnings(file), Warnings{reworded});
}

}  // namespace
}  // namespace gcsim
