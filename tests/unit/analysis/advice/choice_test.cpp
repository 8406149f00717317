// The programs here are synthetic.
#include "analysis/advice/choice.hpp"

#include <gtest/gtest.h>

#include <random>

#include "runtimes/list.hpp"

namespace gcsim {
namespace {

Proposal setting(std::uint64_t number) {
  return number == 0 ? Proposal{} : Proposal{&find_model("ocaml-4.13"), {{"o", number}}};
}

// It has a second of mutator time and 0.1 of minor time.
Result result_at(std::uint64_t number, double major_seconds, double mebibytes) {
  Result it;
  it.model = "model";
  it.settings = {{"o", number}};
  it.counts.allocated_bytes = 1e10;
  it.counts.minor_collections = 1000;
  it.counts.peak_heap_bytes = it.memory.peak_resident_bytes = mebibytes * (1 << 20);
  it.pauses.max_seconds = it.pauses.p99_seconds = 0.01;
  set_times(it, {0.1, major_seconds, 0, 0}, 1);
  return it;
}

class NoisyProgram final : public Evaluator {
 public:
  NoisyProgram(std::vector<Result> truth, unsigned seed)
      : truth_(std::move(truth)), random_(seed) {}

  Evaluation evaluate(const Proposal& it) override {
    ++made_;
    Result run = truth_.at(it.is_current() ? 0 : it.changes.at("o"));
    const double speed = noise(0.04);
    set_times(run, {0.1 * speed * noise(0.03), *run.time.major_seconds * speed * noise(0.03), 0, 0},
              speed * noise(0.01));
    run.kind = Result::Kind::measured;
    return {run};
  }
  [[nodiscard]] std::size_t left() const override { return 10 - made_; }

  std::optional<Proposal> tuned(const std::vector<Result>& estimates, const Goal& goal) {
    Forecast forecast(estimates[0], [](std::span<const Observation> it) {
      return Correction(it, priors_of(find_model("ocaml-4.13")).fast, {1.5, 1.2});
    });
    forecast.observe({}, evaluate({}).result);
    for (std::size_t i = 1; i < estimates.size(); ++i) forecast.add(setting(i), estimates[i]);
    spend_runs(forecast, goal, *this);
    return advised(forecast, goal.around(forecast.current()));
  }

 private:
  double noise(double size) { return std::lognormal_distribution(0.0, size)(random_); }

  std::vector<Result> truth_;
  std::mt19937 random_;
  std::size_t made_ = 0;
};

std::optional<Proposal> tuned(const std::vector<Result>& all, const Goal& goal) {
  return NoisyProgram(all, 1).tuned(all, goal);
}

Goal within(double mebibytes) { return {.memory_bytes = mebibytes * (1 << 20)}; }

TEST(Choice, TakesTheFastestThatFitsAndStopsEarly) {
  const std::vector all{result_at(0, 0.8, 50), result_at(1, 0.4, 70), result_at(2, 0.1, 200)};
  NoisyProgram program(all, 1);
  EXPECT_EQ(program.tuned(all, within(100)), setting(1));
  EXPECT_GE(program.left(), 7);
  EXPECT_EQ(tuned(all, within(300)), setting(2));
  EXPECT_EQ(tuned(all, within(10)), std::nullopt);
}

TEST(Choice, StaysWithinTwiceTodaysMemoryIfThereIsNoLimit) {
  EXPECT_EQ(tuned({result_at(0, 0.8, 50), result_at(1, 0.4, 95), result_at(2, 0.1, 110)}, {}),
            setting(1));
}

TEST(Choice, HoldsALimitInALongRunUnlessTheInputStaysTheSame) {
  std::vector all{result_at(0, 0.8, 50), result_at(1, 0.4, 60), result_at(2, 0.1, 70)};
  all[1].memory.steady_resident_bytes = 120 << 20;
  all[2].memory.steady_resident_bytes = 300 << 20;
  Goal goal = within(100);
  EXPECT_EQ(tuned(all, goal), setting(0));
  all[0].memory.steady_resident_bytes = 130 << 20;
  EXPECT_EQ(tuned(all, goal), setting(1));
  goal.same_input = true;
  EXPECT_EQ(tuned(all, goal), setting(2));
}

TEST(Choice, ALimitOnMostPausesDoesNotLetTheLongestGrow) {
  std::vector all{result_at(0, 0.8, 50), result_at(1, 0.4, 50), result_at(2, 0.1, 50)};
  for (Result& it : all) it.pauses.p99_seconds = 1e-4;
  all[1].pauses.max_seconds = 0.005;
  all[2].pauses.max_seconds = 0.1;
  EXPECT_EQ(tuned(all, {.p99_seconds = 0.01}), setting(1));
  EXPECT_EQ(tuned(all, {.pause_seconds = 1, .p99_seconds = 0.01}), setting(2));
}

TEST(Choice, SeldomGivesALineForAGainThatOnlyTheSimulatorSees) {
  const std::vector truth{result_at(0, 0.4, 50), result_at(1, 0.4, 70), result_at(2, 0.4, 90)};
  const std::vector estimates{truth[0], result_at(1, 0.2, 70), result_at(2, 0.1, 90)};
  unsigned lines = 0;
  for (unsigned seed = 0; seed < 100; ++seed)
    lines += NoisyProgram(truth, seed).tuned(estimates, within(200)) != setting(0);
  EXPECT_LE(lines, 5);
}

TEST(Choice, NeverAdvisesWhatBrokeALimitHoweverWrongTheSimulatorIs) {
  std::mt19937 random(27);
  std::uniform_real_distribution<double> major(0, 1);
  std::uniform_real_distribution<double> memory(50, 150);
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::vector<Result> truth;
    std::vector<Result> estimates;
    for (std::uint64_t i = 0; i < 6; ++i) {
      for (auto* it : {&truth, &estimates})
        it->push_back(result_at(i, major(random), memory(random)));
    }
    if (const auto line = NoisyProgram(truth, seed).tuned(estimates, within(100))) {
      EXPECT_TRUE(within(100).allows(truth[line->is_current() ? 0 : line->changes.at("o")]));
    }
  }
}

}  // namespace
}  // namespace gcsim
