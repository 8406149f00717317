// Death times against brute force, on synthetic random programs.
#include "heap/lifetimes/merlin.hpp"

#include <gtest/gtest.h>

#include <tuple>

#include "tests/unit/support/naive_graph.hpp"

namespace gcsim {
namespace {

constexpr std::array<std::size_t, 4> batch_sizes{1, 500, 3000, 1 << 20};
constexpr std::uint32_t epochs = 60;

std::vector<Life> lives_of(const std::vector<Epoch>& trace, std::size_t batch) {
  std::vector<Life> all;
  Lifetimes lifetimes(
      [&](std::span<const Life> lives) { all.insert(all.end(), lives.begin(), lives.end()); }, {},
      batch);
  for (const Epoch& epoch : trace) lifetimes.epoch(epoch);
  lifetimes.finish();
  return all;
}

TEST(Lifetimes, DeathIsTheFirstBoundaryAtWhichAnObjectIsUnreachable) {
  // A report has no id, so objects are told apart by birth and size.
  using Lives = std::multiset<std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>>;
  for (std::uint64_t seed = 0; seed < seed_count(20); ++seed) {
    RandomProgram program(seed, {.reuses_emptied_ephemerons = false});
    std::vector<Epoch> trace;
    std::map<ObjectId, std::uint32_t> deaths;
    while (trace.size() < epochs) {
      trace.push_back(program.next_epoch());
      for (const auto& [id, node] : program.graph().nodes()) {
        if (!program.live().contains(id)) deaths.try_emplace(id, program.graph().now());
      }
    }
    Lives expected;
    for (const auto& [id, node] : program.graph().nodes()) {
      expected.emplace(node.birth, node.words(), deaths.contains(id) ? deaths[id] : Life::forever);
    }
    for (const std::size_t batch : batch_sizes) {
      Lives found;
      for (const Life& life : lives_of(trace, batch))
        found.emplace(life.birth, life.words, life.death);
      ASSERT_EQ(found, expected) << "seed " << seed << ", batch " << batch;
    }
  }
}

// Anchors do not pass through ephemerons, so these programs have none.
TEST(Lifetimes, DeathAndAnchorDecidePromotion) {
  struct Nursery {
    std::uint32_t began;
    std::uint32_t collected;
    std::multiset<std::pair<std::uint32_t, std::uint64_t>> promoted{};  // births and sizes
  };
  for (std::uint64_t seed = 0; seed < seed_count(10); ++seed) {
    RandomProgram program(seed, {.ephemerons = false});
    const NaiveGraph& graph = program.graph();
    std::vector<Epoch> trace;
    std::vector<Nursery> nurseries;
    while (trace.size() < epochs) {
      trace.push_back(program.next_epoch());
      Nursery nursery{graph.now() - 1 - program.below(graph.now()), graph.now()};
      for (const ObjectId id : graph.promoted_since(nursery.began)) {
        nursery.promoted.emplace(graph.nodes().at(id).birth, graph.nodes().at(id).words());
      }
      nurseries.push_back(nursery);
    }
    for (const std::size_t batch : batch_sizes) {
      const std::vector<Life> lives = lives_of(trace, batch);
      for (const auto& [began, collected, expected] : nurseries) {
        decltype(Nursery::promoted) found;
        for (const Life& life : lives) {
          if (!life.young || life.birth <= began || life.birth > collected) continue;
          if (life.death > collected || life.anchor <= began) found.emplace(life.birth, life.words);
        }
        ASSERT_EQ(found, expected)
            << "seed " << seed << ", batch " << batch << ", at " << collected;
      }
    }
  }
}

TEST(Lifetimes, AWatchedObjectHasItsOwnReportAndAFinaliserAnchorsIt) {
  Lifetimes lifetimes([](std::span<const Life>) {});
  Epoch epoch;
  epoch.objects = {{word_size * 5, 0, Kind::opaque}};
  epoch.totals.root_counts = {1, 0, 0, 0};
  epoch.root_changes = {{RootArea::globals, 0, ObjectId::first}};
  lifetimes.epoch(epoch);
  const std::size_t index = lifetimes.watch(ObjectId::first);
  lifetimes.event({EventKind::finaliser, ObjectId::first});
  lifetimes.epoch({});
  lifetimes.finish();
  const Life life = lifetimes.watched().at(index);
  EXPECT_EQ(std::tuple(life.birth, life.death, life.anchor, life.words),
            std::tuple(1U, 2U, 0U, 5U));
}

}  // namespace
}  // namespace gcsim
