// Random synthetic heaps, sent as a recorder sends one at a window's opening.
#include "traces/record/warm_up.hpp"

#include <gtest/gtest.h>

#include "tests/unit/support/simulated.hpp"
#include "tests/unit/support/trace_records.hpp"

namespace gcsim {
namespace {

// Every object is reachable from the one root, in no order of ids.
Epoch tangled_heap(std::uint32_t objects, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<ObjectId> chain;
  for (std::uint32_t i = 0; i < objects; ++i) chain.push_back(ObjectId::first + i);
  std::ranges::shuffle(chain, random);
  Epoch heap;
  heap.objects.assign(objects, {word_size * 3, 2});
  heap.slots.resize(std::size_t{2} * objects);
  for (std::uint32_t i = 0; i < objects; ++i) {
    const std::size_t first = 2 * (raw(chain[i]) - raw(ObjectId::first));
    heap.slots[first] = i + 1 < objects ? chain[i + 1] : ObjectId::null;
    heap.slots[first + 1] = chain[random() % objects];
  }
  heap.totals.root_counts = {0, 2, 0, 0};
  heap.root_changes = {{RootArea::plugins, 1, chain.front()}};
  return heap;
}

TEST(WarmUp, BuildsTheSameGraphWithNoForwardReference) {
  for (const std::uint32_t objects : {1U, 2048U, 2049U, 9000U}) {
    const Epoch heap = tangled_heap(objects, objects);
    TraceRecords records;
    record::WarmUp warm_up(records);
    warm_up.epoch(heap);
    warm_up.event({EventKind::window, {}, 1 << 20});
    std::vector<ObjectId> slots, roots;
    for (const auto& record : records.all) {
      const auto* epoch = std::get_if<Epoch>(&record);
      if (epoch == nullptr) continue;
      slots.insert(slots.end(), epoch->slots.begin(), epoch->slots.end());
      for (const Write& it : epoch->writes) slots.at(2 * (raw(it.object) - 2) + it.slot) = it.value;
      EXPECT_LT(std::ranges::max(slots), ObjectId::first + slots.size() / 2);
      roots.resize(epoch->totals.root_counts[1]);
      for (const RootChange& it : epoch->root_changes) roots.at(it.index) = it.value;
    }
    EXPECT_EQ(slots, heap.slots);
    EXPECT_EQ(roots, std::vector({ObjectId::null, heap.root_changes[0].value}));
  }
}

TEST(WarmUp, NoModelLosesAnObjectOnTheWay) {
  constexpr std::uint32_t objects = 20'000;
  for (const auto& [name, settings] : {std::pair{"ocaml-4.13", "s=4k,o=20"},
                                       {"ocaml-5.5", "s=4k,o=20"},
                                       {"hotspot-serial", "Xmn=256k"}}) {
    Simulated model(settings, name);
    record::WarmUp warm_up(model);
    warm_up.epoch(tangled_heap(objects, 1));
    warm_up.event({EventKind::window, {}, 1 << 20});
    EXPECT_EQ(model.statistics().lost_references, 0U) << name;
    for (std::uint32_t i = 0; i < objects; ++i)
      ASSERT_TRUE(model.holds(ObjectId::first + i)) << name;
  }
}

}  // namespace
}  // namespace gcsim
