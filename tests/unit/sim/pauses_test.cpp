#include "sim/pauses.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace gcsim {
namespace {

// Synthetic pauses of 1 µs to 3 ms, with gaps of a like size.
struct Timeline {
  explicit Timeline(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto duration = [&] {
      return 1e-6 * std::exp(static_cast<double>(random() % 800) / 100);
    };
    Pauses pauses;
    for (int i = 0; i < 500; ++i) {
      const double gap = duration() * 8;
      starts.push_back(total + gap);
      lengths.push_back(duration() / static_cast<double>(1 + seed));
      total += gap + lengths.back();
      pauses.add(gap, lengths.back());
    }
    pauses.report(result, total, total);
  }

  // The worst window starts where a pause starts, or ends where one ends.
  [[nodiscard]] double mmu(double window) const {
    double worst = 0;
    for (std::size_t i = 0; i < starts.size(); ++i) {
      for (const double from : {starts[i], starts[i] + lengths[i] - window}) {
        double paused = 0;
        for (std::size_t j = 0; j < starts.size(); ++j) {
          const double end = std::min(starts[j] + lengths[j], from + window);
          paused += std::max(0.0, end - std::max(starts[j], from));
        }
        worst = std::max(worst, paused);
      }
    }
    return 1 - worst / window;
  }

  std::vector<double> starts;
  std::vector<double> lengths;
  double total = 0;
  Result result;
};

TEST(Pauses, PercentilesMatchSorting) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Timeline run(seed);
    std::ranges::sort(run.lengths);
    const auto& pauses = run.result.pauses;
    EXPECT_EQ(pauses.count, 500);
    EXPECT_NEAR(pauses.p50_seconds.value_or(0) / run.lengths[249], 1, 0.006);
    EXPECT_NEAR(pauses.p90_seconds.value_or(0) / run.lengths[449], 1, 0.006);
    EXPECT_NEAR(pauses.p99_seconds.value_or(0) / run.lengths[494], 1, 0.006);
    EXPECT_NEAR(pauses.max_seconds.value_or(0), run.lengths.back(), 1e-12);
  }
}

TEST(Pauses, UtilisationMatchesBruteForce) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Timeline run(seed);
    EXPECT_NEAR(run.result.pauses.mmu_1ms.value_or(-1), run.mmu(1e-3), 1e-9);
    EXPECT_NEAR(run.result.pauses.mmu_10ms.value_or(-1), run.mmu(1e-2), 1e-9);
    EXPECT_NEAR(run.result.pauses.mmu_100ms.value_or(-1), run.mmu(1e-1), 1e-9);
    EXPECT_NEAR(run.result.pauses.mmu_1s.value_or(-1), run.mmu(1), 1e-9);
  }
}

TEST(Pauses, DelayIsTheWaitOfRequestsThatComeEvenly) {
  constexpr std::size_t requests = 200'000;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Timeline run(seed);
    std::vector<double> waits;
    for (std::size_t i = 0, pause = 0; i < requests; ++i) {
      const double now = run.total * static_cast<double>(i) / requests;
      while (run.starts[pause] + run.lengths[pause] < now) ++pause;
      waits.push_back(now < run.starts[pause] ? 0 : run.starts[pause] + run.lengths[pause] - now);
    }
    std::ranges::sort(waits);
    EXPECT_NEAR(run.result.pauses.delay_seconds.value_or(-1), waits[requests / 100 * 99], 1e-5);
  }
}

TEST(Pauses, ManyShortOnesDoNotHideALongDelay) {
  Pauses pauses;
  pauses.add(0.1, 0.1);
  for (int i = 0; i < 1000; ++i) pauses.add(1e-3, 1e-6);
  Result result;
  pauses.report(result, 1, 1);
  EXPECT_LT(result.pauses.p99_seconds, 2e-6);
  EXPECT_NEAR(result.pauses.delay_seconds.value_or(0), 0.09, 1e-3);
}

TEST(Pauses, CollectionsBackToBackAreOnePause) {
  Pauses pauses;
  pauses.add(0.01, 0.002);
  pauses.add(0, 0.003);
  Result result;
  pauses.report(result, 0.05);
  EXPECT_EQ(result.pauses.count, 1);
  EXPECT_NEAR(result.pauses.mmu_10ms.value_or(-1), 0.5, 1e-9);
  EXPECT_FALSE(result.pauses.mmu_100ms) << "the run is shorter than this window";
}

TEST(Pauses, ARunWithoutAnyHasNoPercentiles) {
  Result result;
  Pauses().report(result, 1);
  EXPECT_EQ(result.pauses.count, 0);
  EXPECT_FALSE(result.pauses.p50_seconds);
}

TEST(Pauses, ShareIsOfTheWallClock) {
  Pauses pauses;
  pauses.add(1, 0.5);
  pauses.add(1, 0.5);
  Result result;
  pauses.report(result, 3);
  EXPECT_FALSE(result.time.paused_share);
  pauses.report(result, 3, 10);
  EXPECT_DOUBLE_EQ(result.time.paused_share.value_or(0), 0.1);
}

}  // namespace
}  // namespace gcsim
