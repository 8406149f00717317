#include "analysis/diff/matching.hpp"

#include <gtest/gtest.h>

#include <random>

namespace gcsim {
namespace {

Site site_of_size(std::string function, std::uint32_t line, double bytes) {
  return {.frame = {std::move(function), "src/a.ml", line}, .burden = {bytes}};
}

TEST(SiteMatching, FollowsLinesThatMoveAroundANewOne) {
  std::mt19937 random(17);
  for (int round = 0; round < 200; ++round) {
    std::vector<Site> before, after;
    std::uint32_t shift = random() % 50;
    const std::uint32_t added = random() % 8;
    for (std::uint32_t i = 0; i < 8; ++i) {
      const double bytes = 1000.0 * (1 << (random() % 8));
      if (i == added) after.push_back(site_of_size("f", 10 * i + shift++, 1500));
      before.push_back(site_of_size("f", 10 * i, bytes));
      after.push_back(site_of_size("f", 10 * i + shift, bytes));
    }
    const std::vector<SitePair> pairs = match_sites(before, after);
    ASSERT_EQ(pairs.size(), 9U);
    for (const SitePair& it : pairs)
      EXPECT_EQ(it.latest().burden.allocated_bytes,
                it.before ? it.before->burden.allocated_bytes : 1500);
  }
}

TEST(SiteMatching, IgnoresTheNumbersOfLambdasButNotNames) {
  const std::array before{site_of_size("A.lambda$run$0", 3, 9), site_of_size("A.f1", 5, 9)};
  const std::array after{site_of_size("A.lambda$run$12", 4, 9), site_of_size("A.f2", 5, 9)};
  const std::vector<SitePair> pairs = match_sites(before, after);
  ASSERT_EQ(pairs.size(), 3U);
  EXPECT_TRUE(pairs.back().before && pairs.back().after);
}

}  // namespace
}  // namespace gcsim
