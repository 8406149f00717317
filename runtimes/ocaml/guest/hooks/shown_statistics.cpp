#include "runtimes/ocaml/guest/hooks/shown_statistics.hpp"

#include <algorithm>
#include <utility>

namespace gcsim::record::ocaml {
namespace {

// Gc.stat, in both versions.
struct GcStat {
  double* minor_words;
  double* promoted_words;
  double* major_words;
  Value minor_collections, major_collections, heap_words, heap_chunks;
  Value live_words, live_blocks, free_words, free_blocks, largest_free, fragments;
  Value compactions, top_heap_words;
};

}  // namespace

void show_counters(Value counters, const PlainHeap& heap) {
  const auto* it = reinterpret_cast<GcStat*>(counters);
  const auto promoted = static_cast<double>(heap.promoted_words);
  *it->major_words += promoted - std::exchange(*it->promoted_words, promoted);
}

void show_statistics(Value statistics, const PlainHeap& heap, bool live_is_exact) {
  show_counters(statistics, heap);
  GcStat& it = *reinterpret_cast<GcStat*>(statistics);
  const auto real_live = static_cast<std::uint64_t>(to_integer(it.live_words));
  const std::uint64_t live = live_is_exact ? real_live : heap.heap_words - heap.free_words;
  const std::uint64_t size = std::max(heap.heap_words, live);
  it.minor_collections = from_integer(heap.minor_collections);
  it.major_collections = from_integer(heap.major_collections);
  it.compactions = from_integer(heap.compactions);
  it.heap_words = from_integer(size);
  it.top_heap_words = from_integer(std::max(heap.peak_heap_words, size));
  if (real_live == 0) return;  // a quick_stat that leaves the rest out
  const double share = static_cast<double>(live) / static_cast<double>(real_live);
  it.live_blocks = from_integer(
      static_cast<std::uint64_t>(share * static_cast<double>(to_integer(it.live_blocks))));
  it.live_words = from_integer(live);
  it.fragments = std::min(it.fragments, from_integer(size - live));
  it.free_words = from_integer(size - live - to_integer(it.fragments));
  it.largest_free = std::min(it.largest_free, it.free_words);
}

}  // namespace gcsim::record::ocaml
