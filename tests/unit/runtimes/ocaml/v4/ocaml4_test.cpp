// The rules of OCaml 4's collector, each on a small synthetic heap.
#include <gtest/gtest.h>

#include "runtimes/ocaml/v4/major_heap.hpp"
#include "runtimes/ocaml/v4/pacer.hpp"
#include "tests/unit/support/simulated.hpp"
#include "traces/text/epoch_builder.hpp"

namespace gcsim {
namespace {

constexpr ObjectId none = ObjectId::null;

// Allocations and stores gather in an epoch, which ends at step() or at the next event.
class Program {
 public:
  explicit Program(const std::string& settings = "") : model(settings) {}

  ObjectId young(const std::vector<ObjectId>& slots = {none}) {
    return add(Kind::scanned, Placement::young, slots);
  }
  ObjectId old(const std::vector<ObjectId>& slots = {none}) {
    return add(Kind::scanned, Placement::direct, slots);
  }
  ObjectId ephemeron(ObjectId key, ObjectId data) {
    return add(Kind::ephemeron, Placement::direct, {data, key});
  }
  ObjectId string(std::uint64_t words) {
    return builder_.allocate({word_size * words, 0, Kind::opaque});
  }
  ObjectId root(ObjectId value, std::uint32_t index = 0) {
    builder_.set_root(RootArea::stack, index, value);
    return value;
  }
  void write(ObjectId object, std::uint32_t slot, ObjectId value) {
    builder_.write(object, slot, value);
  }
  void churn(std::uint64_t words) {
    for (; words > 0; words -= 64) {
      builder_.garbage(word_size * 64, 1);
      step();
    }
  }
  void step() { builder_.end_epoch(); }
  void run(EventKind kind, ObjectId object = none, std::uint64_t amount = 0) {
    step();
    model.event({kind, object, amount});
  }
  void set(const std::string& name, std::uint64_t value) {
    model.event({EventKind::set, none, value, 0, name});
  }

  bool holds(ObjectId id) { return model.holds(id); }
  std::uint64_t promoted() { return model.statistics().promoted.count; }
  std::uint64_t minors(MinorCause cause) { return model.statistics().minors[ordinal(cause)]; }

  Simulated model;

 private:
  ObjectId add(Kind kind, Placement placement, const std::vector<ObjectId>& slots) {
    const auto count = static_cast<std::uint32_t>(slots.size());
    return builder_.allocate({word_size * (count + 1), count, kind, placement}, slots);
  }

  EpochBuilder builder_{model};
};

TEST(Ocaml4, ADeadOldObjectKeepsYoungOnesAlive) {
  Program p;
  const ObjectId parent = p.root(p.old());
  p.step();
  const ObjectId child = p.young({p.young()});
  const ObjectId stray = p.young();
  p.write(parent, 0, child);
  p.root(none);
  p.run(EventKind::minor);
  EXPECT_TRUE(p.holds(child));
  EXPECT_FALSE(p.holds(stray));
  EXPECT_EQ(p.promoted(), 4U);
  p.run(EventKind::full_major);
  EXPECT_FALSE(p.holds(child));
}

TEST(Ocaml4, BlocksOfOver256FieldsStartOld) {
  Program p;
  const ObjectId small = p.string(257);
  const ObjectId large = p.string(258);
  p.step();
  EXPECT_TRUE(p.model.is_young(small));
  EXPECT_FALSE(p.model.is_young(large));
}

TEST(Ocaml4, ADeadYoungKeyTakesItsDataWithIt) {
  Program p;
  const ObjectId data = p.young();
  const ObjectId key = p.young();
  p.root(p.ephemeron(key, data));
  p.run(EventKind::minor);
  EXPECT_FALSE(p.holds(key));
  EXPECT_FALSE(p.holds(data));
}

TEST(Ocaml4, AnOldKeyCountsAsAliveUntilAMajorCollection) {
  Program p;
  const ObjectId key = p.old();
  const ObjectId data = p.young({key});
  p.root(p.ephemeron(key, data));
  p.run(EventKind::minor);
  EXPECT_TRUE(p.holds(data));
  p.run(EventKind::full_major);
  EXPECT_FALSE(p.holds(key));
  EXPECT_FALSE(p.holds(data));
}

TEST(Ocaml4, OneEphemeronsDataCanBeAnothersKey) {
  Program p;
  const ObjectId first = p.root(p.young(), 0);
  const ObjectId second = p.young();
  const ObjectId third = p.young();
  p.root(p.ephemeron(second, third), 1);
  p.root(p.ephemeron(first, second), 2);
  p.run(EventKind::full_major);
  EXPECT_TRUE(p.holds(third));
  p.root(none, 0);
  p.run(EventKind::full_major);
  EXPECT_FALSE(p.holds(third));
}

TEST(Ocaml4, ReadingAClearedWeakPointerIsCounted) {
  Program p;
  const ObjectId key = p.young();
  p.root(p.ephemeron(key, none));
  p.run(EventKind::minor);
  p.root(key, 1);
  p.step();
  EXPECT_EQ(p.model.statistics().lost_references, 1U);
}

TEST(Ocaml4, AFinaliserRevivesItsValueOnce) {
  Program p;
  const ObjectId field = p.young();
  const ObjectId value = p.young({field});
  p.run(EventKind::finaliser, value);
  p.run(EventKind::major);
  EXPECT_TRUE(p.holds(value) && p.holds(field));
  p.run(EventKind::major);
  EXPECT_FALSE(p.holds(value) || p.holds(field));
}

TEST(Ocaml4, AForcedLazyValueIsNotPromoted) {
  Program p;
  const ObjectId value = p.string(10);
  p.run(EventKind::indirection, p.root(p.young({value})));
  p.run(EventKind::minor);
  EXPECT_TRUE(p.holds(value));
  EXPECT_EQ(p.promoted(), 10U);
}

TEST(Ocaml4, MarkingShortCircuitsAForcedLazyValue) {
  Program p;
  const ObjectId lazy = p.old({p.string(300)});
  p.root(p.old({lazy}));
  p.run(EventKind::indirection, lazy);
  p.run(EventKind::compact);
  EXPECT_EQ(p.model.used_words().count, 302U);
}

TEST(Ocaml4, TheRememberedSetHoldsAnEighthOfTheMinorHeap) {
  for (const std::uint32_t stores : {512U, 513U}) {
    Program p("s=4k");
    const ObjectId array = p.root(p.old(std::vector(600, none)));
    for (std::uint32_t i = 0; i < stores; ++i) {
      p.step();
      p.write(array, i, p.young());
    }
    p.step();
    EXPECT_EQ(p.minors(MinorCause::remembered_set), stores - 512);
  }
}

TEST(Ocaml4, YoungOffHeapMemoryForcesMinorCollections) {
  // Each block counts for n bytes, and the fourth passes m percent of 32 KiB.
  Program p("s=4k,n=8192,m=100,M=1000000");
  for (int i = 0; i < 3; ++i) p.run(EventKind::off_heap, p.string(4), 100'000);
  EXPECT_EQ(p.minors(MinorCause::off_heap), 0U);
  p.run(EventKind::off_heap, p.string(4), 100'000);
  EXPECT_EQ(p.minors(MinorCause::off_heap), 1U);
  EXPECT_EQ(p.model.statistics().peak_off_heap.count, 400'000U);
}

TEST(Ocaml4, LargeOffHeapBlocksDriveMajorCycles) {
  const auto cycles = [](const std::string& settings) {
    Program p(settings);
    for (int i = 0; i < 100; ++i) p.run(EventKind::off_heap, p.string(4), 1 << 20);
    return p.model.statistics().major_collections();
  };
  EXPECT_GT(cycles("M=44"), 5U);
  EXPECT_EQ(cycles("M=1000000"), 0U);
}

TEST(Ocaml4, FillingALargeArrayCollectsOnlyForAYoungValue) {
  Program p;
  const ObjectId value = p.root(p.young());
  p.run(EventKind::array_fill, value);
  EXPECT_FALSE(p.model.is_young(value));
  p.young();
  p.run(EventKind::array_fill, value);
  EXPECT_EQ(p.minors(MinorCause::large_array), 1U);
}

TEST(Ocaml4, PinnedSettingsBeatThePrograms) {
  const auto minors = [](const std::string& settings) {
    Program p(settings);
    p.set("s", 4096);
    p.churn(10 * 4096 + 64);
    return p.model.statistics().minor_collections();
  };
  EXPECT_EQ(minors(""), 10U);
  EXPECT_EQ(minors("s=8k"), 5U);
}

TEST(Ocaml4, ASliceIsDueHalfwayAndACollectionAtTheEnd) {
  Program p("s=4k");
  const auto counts = [&] {
    const Statistics statistics = p.model.statistics();
    return std::pair<int, int>(statistics.minor_collections(), statistics.slices);
  };
  p.churn(4096);
  EXPECT_EQ(counts(), std::pair(0, 0));
  p.churn(64);
  EXPECT_EQ(counts(), std::pair(1, 1)) << "an idle collector starts a cycle, too";
  p.churn(4096);
  EXPECT_EQ(counts(), std::pair(2, 1));
  p.churn(2048);
  EXPECT_EQ(counts(), std::pair(2, 2));
}

TEST(Ocaml4, ExplicitCollectionsCountTheirCycles) {
  for (const auto& [kind, cycles] :
       {std::pair(EventKind::major, 1U), {EventKind::full_major, 2U}, {EventKind::compact, 2U}}) {
    Program p("O=1000000");
    p.run(kind);
    EXPECT_EQ(p.model.statistics().major_collections(), cycles);
    EXPECT_EQ(p.model.statistics().compactions > 0, kind == EventKind::compact);
  }
}

TEST(Ocaml4, TheHeapGrowsByTheLargestOfThreeAmounts) {
  const auto growth = [](const std::string& settings, std::uint64_t request) {
    Program p("h=100k," + settings);
    p.root(p.string(102'400), 0);
    p.root(p.string(request), 1);
    p.step();
    return p.model.size().count - 102'400;
  };
  EXPECT_EQ(growth("i=15", 300), 61'440U);
  EXPECT_EQ(growth("i=200", 300), 204'800U);
  EXPECT_EQ(growth("i=100000", 300), 100'352U) << "whole pages";
  EXPECT_EQ(growth("o=100", 51'201), 102'400U);
}

TEST(Ocaml4, CompactionGivesChunksBack) {
  Program p("h=0,i=0,o=20");
  for (std::uint32_t i = 0; i < 10; ++i) p.root(p.string(40'000), i);
  const ObjectId kept = p.root(p.string(1000), 10);
  p.step();
  for (std::uint32_t i = 0; i < 10; ++i) p.root(none, i);
  p.run(EventKind::compact);
  EXPECT_TRUE(p.holds(kept));
  EXPECT_EQ(p.model.size().count, 61'440U);
  EXPECT_GT(p.model.statistics().peak_heap.count, 400'000U);
}

Ocaml4Settings settings_with(const Settings& pinned) {
  return Ocaml4Settings(LiveSettings(ocaml4_setting_specs(), {}, pinned).values());
}

// With o=100 and this heap, p = 1.5·A·(100+o)/(H·o) is A / 100,000.
constexpr Words paced_heap{300'000};

TEST(Ocaml4Pacer, WorkFollowsAllocationOrPressure) {
  const Ocaml4Settings settings = settings_with({{"o", 100}});
  Ocaml4Pacer pacer(settings);
  pacer.add_allocation(Words{10'000});
  pacer.add_pressure(0.05);
  EXPECT_DOUBLE_EQ(pacer.begin_slice(paced_heap, {}), 0.1);
  pacer.add_allocation(Words{10'000});
  pacer.add_pressure(0.2);
  EXPECT_DOUBLE_EQ(pacer.begin_slice(paced_heap, {}), 0.2);
  EXPECT_EQ(pacer.mark_budget(0.25, paced_heap, 1000), (375'000 + 1000) / 4);
  EXPECT_EQ(Ocaml4Pacer::sweep_budget(0.25, paced_heap), 500'000 / 4);
}

TEST(Ocaml4Pacer, WhatExceedsTheCapIsCarriedOver) {
  const Ocaml4Settings settings = settings_with({{"o", 100}});
  Ocaml4Pacer pacer(settings);
  pacer.add_allocation(Words{70'000});
  for (const double share : {0.3, 0.3, 0.1, 0.0}) {
    EXPECT_NEAR(pacer.begin_slice(paced_heap, {}), share, 1e-12);
  }
}

TEST(Ocaml4Pacer, AWindowSpreadsWorkOverFillingsOfTheNursery) {
  const Ocaml4Settings settings = settings_with({{"o", 100}, {"w", 4}});
  Ocaml4Pacer pacer(settings);
  pacer.add_allocation(Words{20'000});
  for (const double share : {0.05, 0.05, 0.05, 0.05, 0.0}) {
    EXPECT_NEAR(pacer.begin_slice(paced_heap, {}), share, 1e-12);
    pacer.nursery_emptied(settings.minor_heap);
  }
}

TEST(Ocaml4Pacer, AnOrderedSliceEarnsCredit) {
  const Ocaml4Settings settings = settings_with({{"o", 100}});
  Ocaml4Pacer pacer(settings);
  EXPECT_DOUBLE_EQ(pacer.begin_slice(paced_heap, Words{5000}), 0.05);
  pacer.add_allocation(Words{20'000});
  EXPECT_NEAR(pacer.begin_slice(paced_heap, {}), 0.15, 1e-12);
}

// Which of three holes, of 40, 100 and 30 words in address order, serves each request.
std::vector<int> holes_chosen(Fit fit, const std::vector<std::uint32_t>& requests) {
  const Ocaml4Settings settings = settings_with({{"a", ordinal(fit)}});
  Store store;
  NullMeter meter;
  MajorHeap<NullMeter> heap(store, meter, settings, Mapping::downwards);
  const Ref start = heap.chunks().in_order().front().start;
  heap.forget_free_blocks();
  heap.add_free_block(start, 40);
  heap.add_free_block(start + 1000, 100);
  heap.add_free_block(start + 2000, 30);
  std::vector<int> holes;
  holes.reserve(requests.size());
  for (const std::uint32_t words : requests) holes.push_back((heap.allocate(words) - start) / 1000);
  return holes;
}

TEST(Ocaml4Fit, EachPolicyPicksItsOwnBlock) {
  EXPECT_EQ(holes_chosen(Fit::next, {50, 25, 25, 25, 25}), (std::vector{1, 1, 1, 2, 0}));
  EXPECT_EQ(holes_chosen(Fit::first, {50, 25, 25, 25, 25}), (std::vector{1, 0, 1, 1, 2}));
  EXPECT_EQ(holes_chosen(Fit::best, {50, 25, 25, 25, 5}), (std::vector{1, 2, 0, 1, 2}));
}

}  // namespace
}  // namespace gcsim
