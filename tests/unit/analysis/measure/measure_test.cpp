#include "analysis/measure/measure.hpp"

#include <gmock/gmock.h>
#include <linux/perf_event.h>
#include <sys/prctl.h>

#include "analysis/calibration/experiments.hpp"
#include "analysis/results/format.hpp"
#include "runtimes/ocaml/real_runtime.hpp"
#include "tests/unit/support/scratch.hpp"

namespace gcsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Result> runs_of(std::initializer_list<double> seconds) {
  std::vector<Result> runs;
  for (const double value : seconds) runs.emplace_back().time.gc_seconds = value;
  return runs;
}

TEST(CombineRuns, TakesTheMedianAndHalfTheMiddleRange) {
  const Result combined = combine_runs(runs_of({4, 1000, 1, 7, 2}));
  EXPECT_EQ(combined.runs, 5);
  EXPECT_EQ(combined.time.gc_seconds, 4);
  EXPECT_THAT(combined.spread, ElementsAre(testing::Pair("time.gc_seconds", 2.5)));
  EXPECT_EQ(combine_runs(runs_of({1, 2})).time.gc_seconds, 1.5);
}

TEST(CombineRuns, OneRunHasNoSpread) {
  const Result combined = combine_runs(runs_of({3}));
  EXPECT_EQ(combined.time.gc_seconds, 3);
  EXPECT_TRUE(combined.spread.empty());
}

TEST(CombineRuns, AFigureThatOneRunLacksIsAbsent) {
  std::vector<Result> runs = runs_of({1, 2, 3});
  runs[0].work.cycles = runs[1].work.cycles = 5;
  const Result combined = combine_runs(runs);
  EXPECT_EQ(combined.work.cycles, Figure{});
  EXPECT_FALSE(combined.spread.contains("work.cycles"));
}

// Software events stand in for the hardware ones, which virtual machines seldom offer.
class MeasureOnce : public testing::Test {
 protected:
  static constexpr record::CounterEvent nothing{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY};
  static constexpr record::CounterEvent faults{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS};

  void SetUp() override {
    const auto ocamlopt = find_compiler(ocaml::real_runtime());
    if (!ocamlopt || !std::filesystem::exists(record::helper_path("libgcsim-ocaml.so"))) {
      GTEST_SKIP() << "this needs an OCaml compiler and the recorder";
    }
    std::filesystem::copy(GCSIM_FIXTURES "/../programs/heap/long_queue.ml", program + ".ml");
    ASSERT_EQ(std::system(format_command({ocamlopt->path, program + ".ml", "-o", program}).c_str()),
              0);
  }

  Result measured(const CounterEvents& events) {
    MeasuredRun run =
        measure_once({{"sh", "-c", R"("$0" >/dev/null)", program}}, {}, {.counters = events});
    EXPECT_EQ(run.error, "");
    return run.result.value();
  }

  Scratch scratch;
  std::string program = scratch / "long_queue";
};

TEST_F(MeasureOnce, SplitsEachCounterBetweenCollectorAndMutator) {
  ASSERT_EQ(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0), 0);  // the program inherits it
  for (std::size_t counted = 0; counted < record::counter_count; ++counted) {
    CounterEvents events{nothing, nothing, nothing};
    events.at(counted) = faults;
    const Result result = measured(events);
    const auto refused = testing::AnyOf(HasSubstr("Permission denied"), HasSubstr("not permitted"),
                                        HasSubstr("not implemented"));
    if (!result.warnings.empty() && testing::Value(result.warnings[0].text, refused))
      GTEST_SKIP() << result.warnings[0].text;
    ASSERT_THAT(result.warnings, testing::IsEmpty());
    const std::array<std::pair<Figure, Figure>, record::counter_count> splits{
        {{result.work.cycles, result.work.mutator_cycles},
         {result.work.instructions, result.work.mutator_instructions},
         {result.cache.gc.last_level, result.cache.mutator.last_level}}};
    for (std::size_t i = 0; i < splits.size(); ++i) {
      const double collector = splits[i].first.value();
      const double mutator = splits[i].second.value();
      if (i == counted) {
        // The program first touches the minor heap's 512 pages, and the collector the many more of
        // the major heap.
        EXPECT_GE(mutator, 512) << "counter " << i;
        EXPECT_GT(collector, 2 * mutator) << "counter " << i;
      } else {
        EXPECT_EQ(collector + mutator, 0) << "counter " << i;
      }
    }
  }
}

TEST_F(MeasureOnce, OneMissingCounterLeavesOutAllAndSaysSo) {
  const Result result = measured({faults, nothing, {PERF_TYPE_SOFTWARE, 1'000'000}});
  EXPECT_THAT(result.warnings, ElementsAre(testing::Field(&Warning::code, "no_hardware_counters")));
  EXPECT_EQ(result.work.cycles, Figure{});
  EXPECT_EQ(result.cache.gc.last_level, Figure{});
  EXPECT_GT(result.time.gc_seconds, 0.0);
}

}  // namespace
}  // namespace gcsim
