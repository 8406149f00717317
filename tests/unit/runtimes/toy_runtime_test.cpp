// A whole runtime in one file, as docs/adding-a-runtime.md describes. The trace is synthetic.
#include <gmock/gmock.h>

#include "analysis/report/answer_report.hpp"
#include "analysis/sweep/sweep.hpp"
#include "docs/examples/mark_compact.hpp"
#include "runtimes/list.hpp"
#include "sim/engines/cacheless_engine.hpp"
#include "sim/plan_model.hpp"
#include "tests/unit/support/scratch.hpp"
#include "traces/binary/writer.hpp"
#include "traces/text/synth.hpp"

namespace gcsim {
namespace {

// The manual's sliding collector, under a setting of the toy's own.
template <Meter M>
struct Arena : MarkCompact<M> {
  Arena(Kit<M>& kit, const Settings& settings)
      : MarkCompact<M>(kit, {{"heap", settings.at("arena")}}) {}
};

class Toy final : public Runtime {
 public:
  [[nodiscard]] std::span<const Model> models() const override { return {&model_, 1}; }
  [[nodiscard]] ErrorRange error_range(bool /*cache_model*/) const override { return {2, 1.5}; }
  [[nodiscard]] PasteLines lines_for(const Scenario& scenario,
                                     const Usage& /*usage*/) const override {
    return {.environment = "TOY=" + format_settings(settings_, scenario.pinned)};
  }

 private:
  std::vector<SettingSpec> settings_{
      {"arena", "", "", Unit::bytes, 1 << 20, 1 << 16, 1 << 30, "size of the one space"}};
  Family family_{"toy", *this, "hotspot", {"arena=1M..8M"}, {}, activity_names};
  Model model_{
      "toy-1",         family_, settings_, "one space, slid down", false, plan_collector<Arena>,
      cacheless_engine};
};

class ToyRuntime : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    static const Toy toy;
    add_runtime(toy);
  }

  ToyRuntime() {
    TraceWriter writer(path, {"toy-1"});
    synthesize({"tree", Bytes{16 << 20}, Bytes{512 << 10}, 1}, writer);
    writer.finish();
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "toy.bin";
};

TEST_F(ToyRuntime, ReplaysItsOwnTraces) {
  const Trace trace = open_trace(path);
  const Predictor predictor(trace, {default_profile()});
  const Result tight = predictor.predict({&trace.model()});
  const Result roomy = predictor.predict({&trace.model(), {{"arena", 32 << 20}}});
  EXPECT_EQ(tight.model, "toy-1");
  EXPECT_GE(tight.counts.major_collections, 16);
  EXPECT_EQ(roomy.counts.major_collections, 0);
}

TEST_F(ToyRuntime, IsSweptOverItsOwnGridAndAdvisedInItsOwnWords) {
  SweepPlan request;
  request.traces = {path};
  request.options = {default_profile()};
  request.goal.memory_bytes = 3 << 20;
  Sweep sweep(request, {});
  const Answer answer(request.traces, sweep.conclude(sweep.evaluate()));

  ASSERT_EQ(answer.results.wholes.size(), 4U);
  EXPECT_EQ(answer.results.wholes.back().engine, Result::Engine::fast);
  EXPECT_EQ(answer.advice.value().lines.environment, "TOY=arena=2M");
  EXPECT_THAT(report(answer), testing::HasSubstr("\n    TOY=arena=2M\n"));
}

}  // namespace
}  // namespace gcsim
