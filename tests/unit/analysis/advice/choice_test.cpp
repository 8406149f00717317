// The candidates here are synthetic.
#include "analysis/advice/choice.hpp"

#include <gtest/gtest.h>

#include <random>

namespace gcsim {
namespace {

Candidate candidate(double seconds, double bytes, bool was_run = false) {
  Candidate it;
  it.predicted.time.total_seconds = seconds;
  it.predicted.memory.peak_resident_bytes = bytes;
  it.predicted.memory.peak_resident_bytes_high = bytes * (was_run ? 1.02 : 1.1);
  it.runs.resize(was_run ? 1 : 0);
  return it;
}

const Proposal one{nullptr, {{"o", 200}}};
const Proposal other{nullptr, {{"o", 300}}};
const Proposal two{nullptr, {{"o", 200}, {"s", 4096}}};

TEST(Choice, GivesATieToLessMemoryAndThenToFewerChanges) {
  EXPECT_EQ(choose({{one, candidate(1.005, 100)}, {other, candidate(1, 150)}}, {}, Proof::likely),
            one);
  EXPECT_EQ(choose({{one, candidate(1.005, 100)}, {two, candidate(1, 99)}}, {}, Proof::likely),
            one);
  EXPECT_EQ(choose({{one, candidate(1.05, 100)}, {two, candidate(1, 150)}}, {}, Proof::likely),
            two);
}

TEST(Choice, AsksMoreOfALimitTheSurerItMustBe) {
  const Candidates all{
      {{}, candidate(3, 50, true)}, {one, candidate(2, 80)}, {other, candidate(1, 95)}};
  EXPECT_EQ(choose(all, {100}, Proof::likely), other);
  EXPECT_EQ(choose(all, {100}, Proof::safe), one);
  EXPECT_EQ(choose(all, {100}, Proof::measured), Proposal{});
}

TEST(Choice, SpendsNoRunOnASettingThatItsMarginWouldRuleOut) {
  Candidates all{{one, candidate(2, 305)}, {other, candidate(1, 331)}};
  EXPECT_EQ(choose(all, {350}, Proof::likely), other);
  for (auto& [proposal, it] : all) it.memory_spread = 0.06;
  EXPECT_EQ(choose(all, {350}, Proof::likely), one);
}

TEST(Choice, OneRunMustLeaveAllOfTheGapThatOtherSettingsShowed) {
  const LimitKind& memory = *std::ranges::find_if(
      limit_kinds(), [](const LimitKind& it) { return it.figure.section == Section::memory; });
  Candidates all{{one, candidate(2, 75)}, {other, candidate(1, 90)}};
  EXPECT_EQ(choose(all, {100}, Proof::likely), other);
  for (auto& [proposal, it] : all) it.memory_gap = 0.3;
  EXPECT_EQ(choose(all, {100}, Proof::likely), one);
  all[one].runs.resize(1);
  EXPECT_EQ(all[one].margin(memory), 0.3);
  all[one].runs.resize(3);
  EXPECT_EQ(all[one].margin(memory), 0.15);
}

Candidate with_share(double share, double bytes, bool was_run) {
  Candidate it = candidate(1, bytes, was_run);
  it.predicted.time.gc_share = it.predicted.time.gc_share_high = share;
  return it;
}

TEST(Choice, KeepsAReserveOnlyForALoneSettingCloseToANoisyLimit) {
  const Goal goal{.gc_share = 0.5, .least_memory = true};
  Candidates all{{{}, with_share(0.55, 10, true)},
                 {one, with_share(0.48, 20, true)},
                 {two, with_share(0.45, 30, false)},
                 {other, with_share(0.3, 40, false)}};
  EXPECT_EQ(reserve_for(one, all, goal), other);
  EXPECT_EQ(reserve_for(one, all, {.memory_bytes = 20.5}), std::nullopt);
  all[two] = with_share(0.45, 30, true);
  EXPECT_EQ(reserve_for(one, all, goal), std::nullopt);
}

TEST(Choice, NeverAdvisesWhatBreaksALimitOrIsBeatenByAnotherRun) {
  std::mt19937 random(14);
  std::uniform_real_distribution<double> near_one(1, 1.03);
  for (int trial = 0; trial < 300; ++trial) {
    Candidates all;
    for (std::uint64_t i = 0; i < 8; ++i) {
      Settings changes{{"o", i}};
      if (random() % 2 == 0) changes["s"] = i;
      all[{nullptr, changes}] = candidate(near_one(random), 100 * near_one(random), true);
    }
    const Goal goal{.memory_bytes = 104.5, .least_memory = trial % 2 == 0};
    const Result& chosen = all.at(choose(all, goal, Proof::measured).value()).predicted;
    EXPECT_TRUE(goal.allows(chosen));
    for (const auto& it : all) EXPECT_FALSE(beats(it.second.predicted, chosen));
  }
}

}  // namespace
}  // namespace gcsim
