// A plan is a stop-the-world collector: spaces, and the rules for when and how to collect them. See
// docs/adding-a-collector.md.
#pragma once

#include "heap/clock.hpp"
#include "heap/graph/off_heap.hpp"
#include "heap/graph/tracer.hpp"
#include "heap/settings.hpp"
#include "heap/statistics.hpp"

namespace gcsim {

// Each is tried in turn while an allocation does not fit.
enum class Urgency : std::uint8_t { routine, full, last_resort };

// The part of an epoch's allocation that no collection can split.
struct Demand {
  Bytes bump;   // where the plan allocates by default
  Bytes large;  // apart
  std::span<const Object> objects;
};

struct Footprint {
  Bytes limit;    // of the whole heap
  Bytes nursery;  // zero if there is none
  Bytes size;     // of the rest
  Bytes used;     // in that
  Bytes resident;
  Bytes resident_if_full{};  // these two are for a container's limit, and zero if it has none
  Bytes live_room{};
};

// What every plan works with.
template <Meter M>
struct Kit {
  M& meter;
  ObjectGraph graph{};
  Barrier<M> barrier{graph, meter};
  Tracer<M> tracer{graph, meter, barrier};
  OffHeap off_heap{};
  Statistics statistics{};
  Bytes clock{};  // allocation so far
  const Clock* wall_clock = &steady_clock;
  double paused_seconds = 0;
  bool in_window = false;

  static inline const Clock steady_clock{};

  [[nodiscard]] double now() const { return wall_clock->program_seconds(clock) + paused_seconds; }
  [[nodiscard]] double last_cpu_seconds() const { return wall_clock->collection_seconds(); }

  void begin_minor(MinorCause cause) {
    ++statistics.minors[ordinal(cause)];
    meter.begin(Collection::minor, to_words(clock));
    meter.count(Work::minor_collection, 1);
  }

  void begin_full(MajorCause cause) {
    ++statistics.majors[ordinal(cause)];
    meter.begin(Collection::full, to_words(clock));
    meter.count(Work::full_collection, 1);
  }

  // Returns the length of the pause.
  double end(const Footprint& after, double stopped_share = 1) {
    meter.end({to_words(after.size), to_words(after.used), stopped_share});
    note(after);
    paused_seconds += stopped_share * last_cpu_seconds();
    return stopped_share * last_cpu_seconds();
  }

  // A server touches its heap once, however far the replay's warm-up got.
  void count_growth(std::uint64_t pages) {
    if (!in_window) meter.count(Work::first_touch, pages);
  }

  // `room` is the most that the heap could keep and still run well.
  void note_live(Bytes live, Bytes room) {
    statistics.fullest = std::max(statistics.fullest, live.real() / room.real());
  }

  void remember_young_pointers(Ref object) {
    const std::span<Ref> slots = graph.slots(object);
    for (std::uint32_t i = 0; i < slots.size(); ++i) {
      if (graph.is_young(slots[i])) barrier.remember(object, i);
    }
  }

  void note(const Footprint& now) {
    statistics.nursery = std::max(statistics.nursery, to_words(now.nursery));
    statistics.heap = to_words(now.size);
    statistics.in_use = now.used;
    statistics.untouched = std::max(now.nursery + now.size, now.resident) - now.resident;
    statistics.free = statistics.heap - std::min(statistics.heap, to_words(now.used));
    statistics.peak_heap = std::max(statistics.peak_heap, statistics.heap);
    statistics.peak_resident = std::max(statistics.peak_resident, now.resident + off_heap.size());
    statistics.full_heap = std::max(statistics.full_heap, now.resident_if_full);
    statistics.live_room = now.live_room;
    statistics.peak_off_heap = std::max(statistics.peak_off_heap, off_heap.size());
  }

  // Call before the node gets its new address.
  void meter_copy(const Node& node, Address to) {
    meter.count(Work::promoted_object, 1);
    meter.count(Work::promoted_word, to_words(node.size()).count);
    meter.load(Activity::promotion, node.address(), node.size());
    meter.store(Activity::promotion, to, node.size());
  }

  // Frees those of `objects` that the latest trace did not reach, and drops them from the list.
  void sweep(std::vector<Ref>& objects) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < objects.size(); ++i) {
      if (i + 16 < objects.size()) graph.prefetch(objects[i + 16]);
      if (tracer.is_marked(objects[i])) {
        objects[kept++] = objects[i];
      } else {
        graph.free(objects[i]);
      }
    }
    objects.resize(kept);
  }
};

template <class P>
concept Plan = requires(P plan, Ref object, Bytes bytes, Demand demand) {
  // With a nursery, any part of an epoch can go before a collection, and not only its garbage.
  { P::generational } -> std::convertible_to<bool>;
  { plan.is_large(bytes) } -> std::same_as<bool>;
  { plan.room() } -> std::same_as<Bytes>;  // until a collection is due
  { plan.fits(demand) } -> std::same_as<bool>;
  plan.consume(bytes);        // of that room, by live objects and garbage alike
  plan.place(object, bytes);  // in what was consumed, after so much garbage; or apart, if large
  plan.collect(Urgency{}, MajorCause{});
  { plan.footprint() } -> std::same_as<Footprint>;
};

}  // namespace gcsim
