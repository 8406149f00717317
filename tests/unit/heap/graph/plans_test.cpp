// The stop-the-world collectors, on synthetic traces.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "docs/examples/mark_compact.hpp"
#include "sim/plan_model.hpp"
#include "tests/unit/support/naive_graph.hpp"
#include "tests/unit/support/simulated.hpp"
#include "tests/unit/support/trace_records.hpp"

namespace gcsim {
namespace {

std::vector<Model> plans() {
  std::vector<Model> all;
  for (const Model* model : models()) {
    if (model->runtime().life_rules().as_recorded &&
        setting_named(model->settings, "heap") != nullptr)
      all.push_back(*model);
  }
  return all;
}

// Roomy enough for any random program, and tight enough to fill several times.
std::string cramped_settings(const Model& model, std::uint64_t seed) {
  if (model.name == "hotspot-parallel" || model.name == "hotspot-g1") {
    return fmt::format("Xms=2M,Xmx={}M,Xmn=2M,MaxTenuringThreshold={},jdk={},MinHeapFreeRatio=5",
                       8 + seed % 2 * 4, seed * 3 % 16, 17 + seed % 3 * 4) +
           (model.name == "hotspot-g1"
                ? fmt::format(",InitiatingHeapOccupancyPercent={}", seed % 2 * 45)
                : "");
  }
  if (model.name == "hotspot-serial") {
    return fmt::format("Xms=2M,Xmx={}M,Xmn={}k,SurvivorRatio={},MaxTenuringThreshold={}",
                       2 + seed % 2 * 4, 192 + seed % 3 * 128, 1 + seed % 4, seed * 3 % 16);
  }
  std::string heap = fmt::format("heap={}k", 3000 + 500 * (seed % 3));
  if (model.settings.size() == 1) return heap;
  return fmt::format("{},nursery={}k,nursery-policy={},barrier={}", heap, 16 << seed % 4,
                     model.settings[2].choices[seed % 3], model.settings[3].choices[seed / 3 % 3]);
}

// Returns the collections that the program did not ask for.
std::uint64_t check_against_naive_graph(Simulated& model, std::uint64_t seed) {
  RandomProgram program(seed, {.reuses_emptied_ephemerons = false, .references = true});
  while (program.graph().now() < 200) {
    Epoch epoch = program.next_epoch();
    epoch.totals.young_bytes += Bytes{1024} * program.below(100);
    model.epoch(epoch);
    if (program.below(100) == 0 || program.graph().now() == 200) {
      model.event({seed % 2 == 0 ? EventKind::full_major : EventKind::compact});
      EXPECT_EQ(held(model, program.graph().next_id()), program.live());
    }
    EXPECT_TRUE(std::ranges::all_of(program.live(), [&](ObjectId id) { return model.holds(id); }));
  }
  const Statistics statistics = model.statistics();
  EXPECT_FALSE(statistics.out_of_memory);
  EXPECT_EQ(statistics.lost_references, 0U);
  return statistics.minor_collections() + statistics.major_collections() -
         statistics.majors[ordinal(MajorCause::program)];
}

TEST(Plans, KeepWhatIsReachableAndFullCollectionsKeepNoMore) {
  for (const Model& plan : plans()) {
    for (std::uint64_t seed = 0; seed < seed_count(9) && !HasFailure(); ++seed) {
      SCOPED_TRACE(fmt::format("{} {}, seed {}", plan.name, cramped_settings(plan, seed), seed));
      Simulated model(cramped_settings(plan, seed), plan.name);
      EXPECT_GT(check_against_naive_graph(model, seed), 0U);
    }
  }
}

TEST(Plans, TheManualsExampleDoesToo) {
  for (std::uint64_t seed = 0; seed < seed_count(4); ++seed) {
    Simulated model("heap=2M", plan_collector<MarkCompact>);
    EXPECT_GT(check_against_naive_graph(model, seed), 0U);
  }
}

TEST(Plans, ArbitraryRecordsLeaveTheHeapSound) {
  for (const Model& plan : plans()) {
    for (std::uint64_t seed = 0; seed < seed_count(4); ++seed) {
      RandomProgram program(seed, {.names_the_dead = true, .references = true});
      Simulated model(cramped_settings(plan, seed), plan.name);
      while (program.graph().now() < 100) {
        model.epoch(program.next_epoch());
        if (program.below(10) == 0) model.event({EventKind::major});
      }
      model.epoch({});
      model.event({EventKind::compact});
      EXPECT_GT(model.statistics().lost_references, 0U);
      EXPECT_EQ(model.statistics().in_use, Bytes{}) << plan.name;
    }
  }
}

Bytes fill_until_out_of_memory(const std::string& settings, std::string_view name) {
  Simulated model(settings, name);
  for (std::uint32_t i = 0; !model.statistics().out_of_memory; ++i)
    model.epoch(rooted(i, {Bytes{4096}, 0, Kind::opaque}));
  return to_bytes(model.statistics().allocated);
}

TEST(Plans, CopyReservesHalveWhatAHeapHolds) {
  for (const auto& [name, share] : {std::pair{"semispace", 0.5},
                                    {"gencopy", 0.5},
                                    {"marksweep", 1.0},
                                    {"genms", 1.0},
                                    {"genimmix", 1.0},
                                    {"hotspot-serial", 1.0}}) {
    const double held = fill_until_out_of_memory("heap=8MiB", name).real() / (8 << 20);
    EXPECT_LE(held, share) << name;
    EXPECT_GT(held, share * 0.9) << name;
  }
}

TEST(Plans, SoftReferencesGoOnlyAsALastResort) {
  constexpr Object most_of_the_heap{Bytes{20 << 20}, 0, Kind::opaque};
  Simulated model("Xmn=8M,Xmx=32M", "hotspot-serial");
  Epoch epoch = rooted(0, {Bytes{24}, 1});
  epoch.objects.push_back(most_of_the_heap);
  epoch.slots = {ObjectId::first + 1};
  epoch.totals.young_bytes += most_of_the_heap.size;
  model.epoch(epoch);
  model.event({EventKind::soft, ObjectId::first});
  model.event({EventKind::full_major});
  model.event({EventKind::compact});
  EXPECT_TRUE(model.holds(ObjectId::first + 1));
  model.epoch(rooted(2, most_of_the_heap));
  EXPECT_FALSE(model.statistics().out_of_memory);
  EXPECT_FALSE(model.holds(ObjectId::first + 1));
}

TEST(Plans, G1FreesAHumongousArrayInAYoungPauseUnlessItHasReferences) {
  for (const std::uint32_t slots : {0, 100}) {
    Simulated model("Xmx=64M", "hotspot-g1");
    model.epoch(rooted(0, {Bytes{600 << 10}, slots, slots == 0 ? Kind::opaque : Kind::scanned}));
    model.event({EventKind::minor});
    EXPECT_TRUE(model.holds(ObjectId::first));
    model.epoch({});
    model.event({EventKind::minor});
    EXPECT_EQ(model.holds(ObjectId::first), slots > 0);
  }
}

TEST(Plans, EveryBarrierKeepsWhatOnlyAnOldObjectHolds) {
  for (const char* barrier : {"slot", "object", "card"}) {
    Simulated model(fmt::format("barrier={}", barrier), "genms");
    model.epoch(rooted(0, {Bytes{64}, 4}));
    model.event({EventKind::minor});
    Epoch epoch = rooted(0, {Bytes{16}, 0, Kind::opaque});
    epoch.root_changes.clear();
    epoch.writes = {{ObjectId::first, ObjectId::first + 1, 3}};
    model.epoch(epoch);
    model.event({EventKind::minor});
    EXPECT_TRUE(model.holds(ObjectId::first + 1)) << barrier;
    EXPECT_EQ(model.count(Work::dirty_card), barrier == std::string_view("card") ? 1U : 0U);
  }
}

TEST(Plans, StandInForTheCleanersOfARecordedJvm) {
  for (const bool recorded : {false, true}) {
    Simulated model("Xmn=8M", "hotspot-serial");
    if (recorded) model.stand_in_for_cleaners();
    const ObjectId referent = ObjectId::first + 1;
    const ObjectId payload = ObjectId::first + 2;
    Epoch epoch = rooted(0, {Bytes{24}, 2, Kind::reference});
    epoch.objects.resize(3, {Bytes{16}, 0, Kind::opaque});
    epoch.slots = {referent, payload};
    epoch.totals.young_bytes = Bytes{56};
    model.epoch(epoch);
    model.event({EventKind::minor});
    EXPECT_FALSE(model.holds(referent));
    EXPECT_TRUE(model.holds(payload));
    model.event({EventKind::minor});
    EXPECT_EQ(model.holds(payload), !recorded);
  }
}

}  // namespace
}  // namespace gcsim
