// The results here are synthetic.
#include "analysis/inference/correction.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "runtimes/list.hpp"

namespace gcsim {
namespace {

// A program whose minor collections get cheaper with each doubling of the nursery.
Result predicted_at(unsigned doublings) {
  Result result;
  result.model = "model";
  result.settings = {{"s", std::uint64_t{32'768} << doublings}};
  result.counts.allocated_bytes = 1e10;
  result.counts.minor_collections = 40'000 >> doublings;
  result.counts.peak_heap_bytes = 1e8;
  result.memory.peak_resident_bytes = 1.2e8 + std::ldexp(262'144, static_cast<int>(doublings));
  result.pauses.max_seconds = result.pauses.p99_seconds = 0.01;
  set_times(result, {1 - 0.08 * doublings, 0.5, 0, 0}, 2);
  return result;
}

// In truth they are dearer than predicted, by 5% for each doubling.
Result really_at(unsigned doublings, double slowness = 1) {
  Result result = predicted_at(doublings);
  set_times(
      result,
      {*result.time.minor_seconds * std::pow(1.05, doublings) * slowness, 0.5 * slowness, 0, 0},
      2 * slowness);
  result.runs = 5;
  return result;
}

Observation observed(unsigned doublings, double slowness = 1) {
  return {predicted_at(doublings), really_at(doublings, slowness)};
}

Correction correction_of(const std::vector<Observation>& observations) {
  return {observations, priors_of(find_model("ocaml-4.13")).exact, {1.4, 1.2}};
}

Result corrected(const std::vector<Observation>& observations, unsigned doublings) {
  Result result = predicted_at(doublings);
  correction_of(observations).apply(result);
  return result;
}

TEST(Correction, FollowsATrendBetweenTheMeasuredSettings) {
  const Result result = corrected({observed(0), observed(4), observed(8)}, 6);
  EXPECT_NEAR(*result.time.minor_seconds / *really_at(6).time.minor_seconds, 1, 0.03);
  EXPECT_NEAR(*result.time.mutator_seconds, 2, 0.03);
}

TEST(Correction, PutsOneSlowRunDownToTheMachine) {
  Observation slow = observed(4, 1.3);
  slow.measured.runs = 1;
  const Result result = corrected({observed(0), slow, observed(8)}, 4);
  EXPECT_NEAR(*result.time.total_seconds / *really_at(4).time.total_seconds, 1, 0.03);
}

TEST(Correction, GivesAMeasuredSettingItsOwnShareHoweverWrongTheModelIs) {
  std::mt19937 random(18);
  const auto any_time = [&] { return random() % 4 == 0 ? 0 : std::ldexp(4, -int(random() % 12)); };
  for (int trial = 0; trial < 200; ++trial) {
    Observation wrong = observed(4);
    set_times(wrong.predicted, {any_time(), 0, any_time(), 0}, 2);
    Result result = wrong.predicted;
    correction_of({observed(0), wrong}).apply(result);
    EXPECT_NEAR(*result.time.gc_share, *wrong.measured.time.gc_share, 1e-3);
    EXPECT_NEAR(*result.time.total_seconds / *wrong.measured.time.total_seconds, 1, 0.03);
  }
}

// The times are of a Java server's windows, at settings that the model cannot tell apart.
TEST(Correction, DoesNotTakeAMarkingCycleFewerForAFasterMachine) {
  const auto window = [](std::uint64_t setting, TimeParts real, double cycles) {
    Observation it = observed(4);
    it.predicted.settings["other"] = setting;
    set_times(it.predicted, {0.414, 0.458, 0, 0}, 2.248);
    set_times(it.measured, {real[0], real[1], 0, 0}, real[2]);
    it.measured.counts.major_collections = cycles;
    it.measured.runs = 2;
    it.measured.spread["time.total_seconds"] = 0.1;
    return it;
  };
  const std::vector all{window(0, {0.449, 0.721, 2.307}, 3), window(1, {0.481, 0.732, 2.434}, 3),
                        window(2, {0.602, 0.137, 2.243}, 1)};
  Result result = all.back().predicted;
  Correction(all, priors_of(find_model("hotspot-g1")).exact, {2.4, 1.2}).apply(result);
  EXPECT_NEAR(*result.time.mutator_seconds, 2.33, 0.1);
}

TEST(Correction, KeepsWhatAChangeToTheProgramSavesAtAMeasuredSetting) {
  Result changed = predicted_at(0);
  set_times(changed, {0.7, 0.5, 0, 0}, 2);
  correction_of({observed(0)}).apply(changed);
  EXPECT_NEAR(*changed.time.minor_seconds, 0.7, 1e-6);
}

TEST(Correction, DoubtsMoreOnceTheModelWasFarOff) {
  Observation wrong = observed(4);
  set_times(wrong.measured, {3, 0.5, 0, 0}, 2);
  const auto error = [](const Observation& it) {
    return correction_of({observed(0), it}).change_error(predicted_at(0), predicted_at(8));
  };
  EXPECT_GT(error(wrong), 1.5 * error(observed(4)));
}

TEST(Correction, DoesNotCarryOneCollectorsLongPauseToAnother) {
  Observation rival = observed(4);
  rival.predicted.model = "other";
  rival.measured.pauses.max_seconds = 0.2;
  EXPECT_NEAR(*corrected({observed(0), rival}, 4).pauses.max_seconds, 0.01, 1e-4);
}

TEST(Correction, DoesNotScaleOtherPausesByAFullCollectionThatTheModelPutsLater) {
  Observation it = observed(4);
  it.predicted.window = Result::Window{
      .after_seconds = 1, .seconds = 1, .heap_still_grows = false, .coming_max_seconds = 0.5};
  it.measured.counts.major_collections = 1;
  it.measured.pauses.max_seconds = 0.5;
  EXPECT_NEAR(*corrected({observed(0), it}, 5).pauses.max_seconds, 0.01, 0.001);
  correction_of({observed(0), it}).apply(it.predicted);
  EXPECT_GE(*it.predicted.pauses.max_seconds_high, 0.5);
}

TEST(Correction, ShowsTimeThatTheModelLacksAsTheCollectors) {
  Observation it = observed(0);
  set_times(it.predicted, {1, 0, 0, 0}, 2);
  it.predicted.activity_seconds.resize(activities);
  it.predicted.activity_seconds[ordinal(Activity::promotion)].second = 1;
  Result result = it.predicted;
  correction_of({it}).apply(result);
  EXPECT_NEAR(result.activity_seconds[ordinal(Activity::marking)].second, 0.5, 0.01);
  EXPECT_NEAR(result.activity_seconds[ordinal(Activity::mutator)].second, 2, 0.04);
}

// Saxon's baseline on G1 had 64 ms of major time for a modelled 0, and a tight heap has ten cycles.
TEST(Correction, AddsTimeThatTheModelLacksAndDoesNotMultiplyOtherWorkByIt) {
  std::mt19937 random(29);
  for (int trial = 0; trial < 50; ++trial) {
    const double lacking = std::uniform_real_distribution(0.01, 0.2)(random);
    const double cycles = std::uniform_real_distribution(0.1, 2.0)(random);
    Observation roomy = observed(0);
    set_times(roomy.predicted, {1, 0, 0, 0}, 2);
    set_times(roomy.measured, {1, lacking, 0, 0}, 2);
    Result tight = predicted_at(1);
    set_times(tight, {1, cycles, 0, 0}, 2);
    correction_of({roomy}).apply(tight);
    EXPECT_GT(*tight.time.major_seconds, cycles);
    EXPECT_LT(*tight.time.major_seconds, cycles + 1.01 * lacking);
  }
}

TEST(Correction, KeepsTheMemoryThatWasMeasured) {
  Observation it = observed(3);
  it.measured.memory.peak_resident_bytes = 7e6;
  const auto memory = corrected({observed(0), it}, 3).memory;
  EXPECT_NEAR(*memory.peak_resident_bytes, 7e6, 100);
  EXPECT_NEAR(*memory.peak_resident_bytes_high / 7e6, 1, 0.01);
}

TEST(Correction, HoldsEachFigureInARangeThatNarrowsWithEvidence) {
  std::mt19937 random(13);
  for (int trial = 0; trial < 50; ++trial) {
    const unsigned asked = 1 + random() % 8;
    std::vector<Observation> observations{observed(0)};
    double error = HUGE_VAL;
    for (int more = 0; more < 4; ++more) {
      const Result result = corrected(observations, asked);
      EXPECT_LT(result.time.total_seconds_low, result.time.total_seconds);
      EXPECT_GT(result.time.total_seconds_high, result.time.total_seconds);
      EXPECT_GE(result.memory.peak_resident_bytes_high, result.memory.peak_resident_bytes);
      EXPECT_GT(result.pauses.max_seconds_high, result.pauses.max_seconds);
      const double now =
          correction_of(observations).change_error(predicted_at(0), predicted_at(asked));
      EXPECT_LT(now, error * 1.15);  // a measurement can also show that runs are noisy
      error = now;
      const unsigned next = 1 + random() % 8;
      observations.push_back({really_at(next), really_at(next)});
    }
    EXPECT_LT(error,
              correction_of({observed(0)}).change_error(predicted_at(0), predicted_at(asked)));
  }
}

}  // namespace
}  // namespace gcsim
