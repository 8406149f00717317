// OCaml 5's rules, on small synthetic heaps.
#include <gtest/gtest.h>

#include "tests/unit/support/simulated.hpp"

namespace gcsim {
namespace {

// So many blocks without pointers, each held by a root.
Epoch rooted_blocks(std::uint32_t count, std::uint32_t words,
                    Placement placement = Placement::young) {
  Epoch epoch;
  epoch.objects.assign(count, {word_size * words, 0, Kind::opaque, placement});
  if (placement == Placement::young) epoch.totals.young_bytes = word_size * words * count;
  epoch.totals.root_counts[0] = count;
  for (std::uint32_t i = 0; i < count; ++i)
    epoch.root_changes.push_back({RootArea::globals, i, ObjectId::first + i});
  return epoch;
}

Words heap_after(const Epoch& epoch, const char* version) {
  Simulated model("", version);
  model.epoch(epoch);
  model.event({EventKind::minor});
  return model.size();
}

TEST(Ocaml5, APoolHoldsWholeSlotsOfItsClass) {
  EXPECT_EQ(heap_after(rooted_blocks(409, 9), "ocaml-5.3").count, 4096U);
  EXPECT_EQ(heap_after(rooted_blocks(410, 9), "ocaml-5.3").count, 8192U);
  EXPECT_EQ(heap_after(rooted_blocks(454, 9), "ocaml-5.1").count, 4096U);
}

TEST(Ocaml5, ALargeBlockCountsTwoWordsMore) {
  EXPECT_EQ(heap_after(rooted_blocks(3, 129), "ocaml-5.3").count, 3 * 131U);
}

TEST(Ocaml5, ExplicitCollectionsCountTheirEmptyMinorOnes) {
  for (const auto& [kind, minors, majors] :
       {std::tuple{EventKind::major, 3U, 1U}, {EventKind::full_major, 6U, 3U}}) {
    Simulated model("", "ocaml-5.3");
    model.event({kind});
    EXPECT_EQ(model.statistics().minor_collections(), minors);
    EXPECT_EQ(model.statistics().major_collections(), majors);
  }
}

TEST(Ocaml5, AWeakSlotPromotesItsKey) {
  Epoch epoch = rooted_blocks(1, 4);
  epoch.objects = {{word_size * 4, 2, Kind::ephemeron, Placement::direct},
                   {word_size * 4, 0, Kind::opaque}};
  epoch.slots = {ObjectId::null, ObjectId::first + 1};
  for (const auto& [version, promoted] : {std::pair{"ocaml-4.13", 0U}, {"ocaml-5.3", 4U}}) {
    Simulated model("", version);
    model.epoch(epoch);
    model.event({EventKind::minor});
    EXPECT_EQ(model.statistics().promoted.count, promoted) << version;
  }
}

TEST(Ocaml5, OnlyCompactionGathersSparsePools) {
  for (const auto& [version, pools] : {std::pair{"ocaml-5.1", 4U}, {"ocaml-5.3", 2U}}) {
    Simulated model("", version);
    Epoch epoch = rooted_blocks(4 * 1023, 4);
    model.epoch(epoch);
    model.event({EventKind::minor});
    epoch.clear();
    for (std::uint32_t i = 0; i < 4 * 1023; i += 2)
      epoch.root_changes.push_back({RootArea::globals, i, ObjectId::null});
    model.epoch(epoch);
    model.event({EventKind::compact});
    EXPECT_EQ(model.size().count, pools * 4096) << version;
    EXPECT_EQ(model.used_words().count, 2 * 1023 * 4U);
  }
}

TEST(Ocaml5, DirectAllocationBringsASliceForwardUnlessMarshalDidIt) {
  Epoch epoch = rooted_blocks(2, 30'000, Placement::direct);
  for (const bool unmarshalled : {false, true}) {
    if (unmarshalled) epoch.objects[1].placement = Placement::carved;
    Simulated model("", "ocaml-5.3");
    model.epoch(epoch);
    EXPECT_EQ(model.statistics().slices == 0, unmarshalled);
  }
}

// 40M words of garbage in all, in turns of these sizes.
void take_turns(Simulated& model, const std::vector<std::uint64_t>& words, std::uint32_t cpus) {
  Epoch epoch;
  epoch.domains.cpus = cpus;
  for (const std::uint64_t it : words) {
    epoch.domains.parts.push_back(
        {static_cast<std::uint32_t>(epoch.domains.parts.size()), word_size * it});
    epoch.totals.young_bytes += word_size * it;
  }
  for (Bytes done; done < word_size * (40 << 20); done += epoch.totals.young_bytes)
    model.epoch(epoch);
}

std::uint64_t minors_with(const std::vector<std::uint64_t>& words, std::uint32_t cpus,
                          const Event& first) {
  Simulated model("", "ocaml-5.3");
  model.event(first);
  take_turns(model, words, cpus);
  return model.statistics().minors[ordinal(MinorCause::nursery_full)];
}

TEST(Ocaml5, TheFullestMinorHeapStopsAllDomains) {
  const Event nothing{EventKind::phase_end};
  EXPECT_NEAR(minors_with({4096, 0}, 8, nothing), 160, 1);
  EXPECT_NEAR(minors_with({4096, 4096}, 8, nothing), 80, 1);
  EXPECT_NEAR(minors_with({3072, 1024}, 8, nothing), 120, 1);
  EXPECT_NEAR(minors_with({1024, 1024, 1024, 1024}, 4, nothing), 40, 1);
  EXPECT_NEAR(minors_with({1024, 1024, 1024, 1024}, 2, nothing), 53, 2);
}

TEST(Ocaml5, CpusSpinForTheDomainsThatHaveNone) {
  const auto ticks_per_collection = [](std::size_t domains, std::uint32_t cpus) {
    Simulated model("", "ocaml-5.3");
    take_turns(model, std::vector<std::uint64_t>(domains, 1024), cpus);
    const auto collections = static_cast<double>(model.statistics().minor_collections());
    return static_cast<double>(model.count(Work::lost_tick)) / collections;
  };
  EXPECT_EQ(ticks_per_collection(2, 2), 0);
  EXPECT_EQ(ticks_per_collection(6, 8), 0);
  EXPECT_NEAR(ticks_per_collection(3, 2), 2, 0.1);
  EXPECT_NEAR(ticks_per_collection(6, 2), 4, 0.1);
}

TEST(Ocaml5, GcSetResizesOnlyItsCallersMinorHeap) {
  const Event larger{EventKind::set, {}, 1 << 20, 0, "s"};
  EXPECT_NEAR(minors_with({4096, 4096}, 8, larger), 80, 1);
  EXPECT_NEAR(minors_with({4096, 0}, 8, larger), 40, 1);
}

}  // namespace
}  // namespace gcsim
