// The collector against a naive checker, on synthetic random programs.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <tuple>

#include "tests/unit/support/naive_graph.hpp"
#include "tests/unit/support/simulated.hpp"
#include "tests/unit/support/trace_records.hpp"

namespace gcsim {
namespace {

// Any six seeds in a row cover each allocation policy under each mark loop.
const char* ocaml4(std::uint64_t seed) { return seed % 2 == 0 ? "ocaml-4.13" : "ocaml-4.14"; }

std::string tiny_settings(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto one_of = [&](std::array<int, 4> values) { return values[random() % values.size()]; };
  const std::array values{one_of({4, 4, 8, 32}), one_of({1, 40, 120, 900}),
                          one_of({0, 30, 500, 1'000'000}), one_of({1, 1, 3, 50}),
                          one_of({0, 15, 100, 70'000})};
  return fmt::format("h=0,a={},s={}k,o={},O={},w={},i={}", seed % 3, values[0], values[1],
                     values[2], values[3], values[4]);
}

// A fragment is one word, between two live blocks or at the end of a chunk.
void expect_exactly(Simulated& model, const NaiveGraph& graph, bool compacted) {
  const Ids live = graph.reachable();
  EXPECT_EQ(held(model, graph.next_id()), live);
  const std::uint64_t fragments = model.size().count / 61'440 + (compacted ? 0 : live.size());
  EXPECT_GE(model.used_words().count, graph.words(live).count);
  EXPECT_LE(model.used_words().count, graph.words(live).count + fragments);
}

// Nothing may stay behind, however confused the trace was. Finalisers delay that by a cycle.
void expect_empty_without_roots(Simulated& model) {
  model.epoch({});
  model.event({EventKind::full_major});
  model.event({EventKind::compact});
  EXPECT_EQ(model.used_words().count, 0U);
}

TEST(Reachability, KeepsWhatIsReachableAndFullCollectionsKeepNoMore) {
  std::uint64_t paced_cycles = 0;
  for (std::uint64_t seed = 0; seed < seed_count(36) && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, tiny_settings(seed)));
    RandomProgram program(seed, {});
    Simulated model(tiny_settings(seed), ocaml4(seed));
    while (program.graph().now() < 150) {
      model.epoch(program.next_epoch());
      const std::uint32_t choice = program.below(80);
      if (choice < 6) model.event({EventKind::slice, {}, program.below(3000)});
      if (choice == 6) model.event({EventKind::minor});
      if (choice == 7) model.event({EventKind::major});
      if (choice == 8 || choice == 9) {
        model.event({choice == 8 ? EventKind::full_major : EventKind::compact});
        expect_exactly(model, program.graph(), choice == 9);
      }
      for (const ObjectId id : program.live()) {
        ASSERT_TRUE(model.holds(id)) << raw(id) << " at " << program.graph().now();
      }
    }
    EXPECT_EQ(model.statistics().lost_references, 0U);
    paced_cycles += model.statistics().majors[ordinal(MajorCause::pacer)];
    expect_empty_without_roots(model);
  }
  EXPECT_GT(paced_cycles, seed_count(36)) << "the programs hardly exercise incremental marking";
}

TEST(Reachability, HoldsForOcaml5) {
  std::uint64_t paced_cycles = 0;
  for (std::uint64_t seed = 0; seed < seed_count(24) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomProgram program(seed, {});
    Simulated model(fmt::format("s={}k,o={}", 4 << seed % 2, 10 + seed * 7),
                    fmt::format("ocaml-5.{}", 1 + seed % 3));
    while (program.graph().now() < 150) {
      model.epoch(program.next_epoch());
      const std::uint32_t choice = program.below(80);
      if (choice < 6) model.event({EventKind::slice, {}, program.below(3000)});
      if (choice == 7) model.event({EventKind::major});
      if (choice == 8 || choice == 9) {
        model.event({choice == 8 ? EventKind::full_major : EventKind::compact});
        EXPECT_EQ(held(model, program.graph().next_id()), program.live());
      }
      for (const ObjectId id : program.live()) ASSERT_TRUE(model.holds(id)) << raw(id);
    }
    EXPECT_EQ(model.statistics().lost_references, 0U);
    paced_cycles += model.statistics().majors[ordinal(MajorCause::pacer)];
    expect_empty_without_roots(model);
  }
  EXPECT_GT(paced_cycles, seed_count(24));
}

TEST(Reachability, MinorCollectionsFollowTheGenerationalRule) {
  std::uint64_t dead_yet_promoted = 0;
  for (std::uint64_t seed = 0; seed < seed_count(18) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomProgram program(seed, {});
    const NaiveGraph& graph = program.graph();
    // Only the program may collect this nursery.
    Simulated model(fmt::format("s=8M,O=1000000,a={}", seed % 3), ocaml4(seed));
    Words promoted;
    while (graph.now() < 80) {
      const std::uint32_t began = graph.now();
      for (std::uint32_t n = 1 + program.below(8); n > 0; --n) model.epoch(program.next_epoch());
      model.event({EventKind::minor});
      Ids kept;
      for (const auto& [id, node] : graph.nodes()) {
        if (node.young_since(began) && model.holds(id)) kept.insert(id);
      }
      ASSERT_EQ(kept, graph.promoted_since(began));
      promoted += graph.words(kept);
      ASSERT_EQ(model.statistics().promoted.count, promoted.count);
      for (const ObjectId id : kept) dead_yet_promoted += !program.live().contains(id);
    }
  }
  EXPECT_GT(dead_yet_promoted, 0U);
}

// Each element waits on the mark stack while the marker follows the tail.
Epoch long_list(std::uint64_t length) {
  Epoch epoch;
  for (std::uint64_t i = 0; i < length; ++i) {
    const ObjectId cell = ObjectId::first + 3 * i;
    epoch.objects.insert(
        epoch.objects.end(),
        {{word_size * 3, 2}, {word_size * 2, 1}, {word_size * 2, 0, Kind::opaque}});
    epoch.slots.insert(epoch.slots.end(),
                       {cell + 1, i + 1 < length ? cell + 3 : ObjectId::null, cell + 2});
  }
  epoch.totals.young_bytes = word_size * 7 * length;
  epoch.totals.root_counts = {1, 0, 0, 0};
  epoch.root_changes = {{RootArea::globals, 0, ObjectId::first}};
  return epoch;
}

TEST(Reachability, LongListsSurviveOverflowOfTheMarkStack) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Simulated model(fmt::format("s=4k,a={}", seed % 3), ocaml4(seed));
    NaiveGraph graph;
    Epoch epoch = long_list(7000);
    // Each round cuts off the end of the list, with a cycle under way.
    for (std::uint64_t length = 6500; length > 5000; length -= 500) {
      model.epoch(epoch);
      graph.apply(epoch);
      for (int i = 0; i < 10; ++i) model.event({EventKind::slice, {}, 2000});
      epoch.clear();
      epoch.writes = {{ObjectId::first + 3 * length, ObjectId::null, 1}};
    }
    model.event({EventKind::full_major});
    expect_exactly(model, graph, false);
    if (seed % 2 == 0) {
      EXPECT_GT(model.count(Work::rescanned_block), 0U);
    }
  }
}

Event any_event(RandomProgram& program) {
  Event event{static_cast<EventKind>(program.below(ordinal(last_event_kind) + 1)),
              ObjectId{program.below(raw(program.graph().next_id()))}, program.below(20'000),
              program.below(20'000), std::string(1, "soOiawMmn"[program.below(9)])};
  if (event.name == "a") event.amount %= 3;
  if (event.name == "i" || event.name == "o") event.amount %= 200;
  return event;
}

Statistics run_invalid_program(std::uint64_t seed) {
  RandomProgram program(seed, {.names_the_dead = true});
  // Where nothing is pinned, the program's own changes of settings take effect.
  const bool pinned = seed / 6 % 2 == 0;
  Simulated model(pinned ? tiny_settings(seed) : "",
                  pinned || seed % 3 != 0 ? ocaml4(seed) : "ocaml-5.3");
  while (program.graph().now() < 100) {
    model.epoch(program.next_epoch());
    if (program.below(2) == 0) model.event(any_event(program));
  }
  expect_empty_without_roots(model);
  return model.statistics();
}

TEST(Reachability, NamesOfDeadObjectsAreCounted) {
  for (std::uint64_t seed = 0; seed < seed_count(24) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    EXPECT_GT(run_invalid_program(seed).lost_references, 0U);
  }
}

TEST(Reachability, ArbitraryRecordsLeaveTheHeapSound) {
  for (std::uint64_t seed = 0; seed < seed_count(24) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Simulated model(tiny_settings(seed), ocaml4(seed));
    for (const auto& record : RandomTrace(seed).records(200, 60).all) {
      if (const auto* epoch = std::get_if<Epoch>(&record)) model.epoch(*epoch);
      if (const auto* event = std::get_if<Event>(&record)) model.event(*event);
    }
    EXPECT_GT(model.statistics().lost_references, 0U);
    expect_empty_without_roots(model);
  }
}

TEST(Reachability, TheSameTraceGivesTheSameStatistics) {
  const auto figures = [](const Statistics& it) {
    return std::tuple(it.minors, it.majors, it.slices, it.compactions, it.lost_references,
                      it.allocated, it.promoted, it.peak_heap, it.peak_resident, it.peak_off_heap);
  };
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    EXPECT_TRUE(figures(run_invalid_program(seed)) == figures(run_invalid_program(seed))) << seed;
  }
}

}  // namespace
}  // namespace gcsim
