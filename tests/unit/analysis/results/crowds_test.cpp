#include "analysis/results/crowds.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace gcsim {
namespace {

double most_at_once(const std::vector<TreeMember>& members,
                    const std::vector<ProcessMemory>& memory) {
  std::vector<std::size_t> themselves(members.size());
  std::iota(themselves.begin(), themselves.end(), 0);
  return Crowds(members, themselves).most_at_once(memory);
}

TEST(Crowds, StrangersAddUpWhileTheyOverlap) {
  std::mt19937 random(28);
  for (int round = 0; round < 200; ++round) {
    std::vector<TreeMember> members;
    std::vector<ProcessMemory> memory;
    std::array<double, 40> by_second{};
    for (std::size_t left = 1 + random() % 12; left > 0; --left) {
      const std::size_t from = random() % 20, to = from + random() % 20;
      members.push_back({.from = static_cast<double>(from), .to = static_cast<double>(to)});
      memory.push_back({"a", static_cast<double>(1 + random() % 100)});
      for (std::size_t second = from; second <= to; ++second)
        by_second.at(second) += memory.back().peak;
    }
    EXPECT_EQ(most_at_once(members, memory), std::ranges::max(by_second)) << round;
  }
}

TEST(Crowds, TheFilesOfOneExecutableCountOnce) {
  const TreeMember together{.from = 0, .to = 1};
  const auto of = [](const char* name) { return ProcessMemory{name, 30, 10, 8}; };
  EXPECT_EQ(most_at_once({together, together, together}, {of("a"), of("a"), of("b")}), 90 - 8);
}

TEST(Crowds, AParentThatWaitsHasOnlyWhatItHadAtTheFork) {
  const ProcessMemory fork{
      .executable = "a", .peak = 75, .unmanaged = 5, .inherited = 20, .unwritten = 15};
  const auto with_parent = [&](double peak, double progress) {
    const TreeMember child{.from = 1, .to = 2, .parent = 0, .parent_progress = progress};
    return most_at_once({{.from = 0, .to = 3}, child, child}, {{"a", peak, 5}, fork, fork});
  };
  EXPECT_EQ(with_parent(100, 0), 25 + 2 * 55);
  EXPECT_EQ(with_parent(100, 1), 100 + 2 * 55);
  EXPECT_EQ(with_parent(200, 0), 200);
}

}  // namespace
}  // namespace gcsim
