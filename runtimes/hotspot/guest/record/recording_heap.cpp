#include "runtimes/hotspot/guest/record/recording_heap.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "traces/record/shared/machine_limits.hpp"

namespace gcsim::record::hotspot {
namespace {

constexpr Bytes mebibyte{1 << 20};
// The JVM cannot collect until it has made its system properties, and exits if it has to.
constexpr Bytes least_young_size{1536 << 10};
constexpr std::uint64_t boot_bytes_per_option_byte = 8;
// A full collection covers each run of dead objects with one int[], which can be no larger.
constexpr Bytes largest_heap = mebibyte * 8192;

// Under `ulimit -v` or strict overcommit, the JVM would fail to start on a heap that it cannot map.
bool can_map(Bytes size) {
  void* memory = mmap(nullptr, size.count, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory != MAP_FAILED && munmap(memory, size.count) == 0;
}

// The shadow needs about half as much again.
Bytes heap_size(const Flags& flags, Bytes young) {
  constexpr Bytes rest_of_jvm = mebibyte * 2048;
  Bytes size = std::min(machine_memory(), Bytes{flags.get("MaxRAM")}) / 3;
  while (size > mebibyte && !can_map(size * 2 + rest_of_jvm)) size = size / 2;
  size = std::max({size, Bytes{flags.get("InitialHeapSize")}, young * 8});
  return mebibyte * (std::min(size, largest_heap).count / (2 * mebibyte.count) * 2);
}

}  // namespace

RecordingHeap::RecordingHeap(const Flags& flags, Bytes option_text, bool for_window)
    : flags_(flags),
      young_(least_young_size + Bytes{option_text.count * boot_bytes_per_option_byte >> 16 << 16}) {
  // What goes straight to the old generation is in the trace even if it dies at once. A model must
  // see each array that G1 or the user's own threshold would set apart.
  constexpr std::uint64_t humongous = 512 << 10;
  flags.set("PretenureSizeThreshold", own_pretenure_ == 0
                                          ? humongous
                                          : std::clamp(own_pretenure_, humongous / 16, humongous));
  if (flags.get("GCCardSizeInBytes") != 0) flags.set("GCCardSizeInBytes", 512);
  if (!for_window) take_whole_run();
}

void RecordingHeap::take_whole_run() {
  const Bytes size = heap_size(flags_, young_);
  flags_.set("MaxHeapSize", std::max(size.count, flags_.get("MaxHeapSize")));
  flags_.set("InitialHeapSize", size.count);
  flags_.set("MinHeapSize", size.count);
  borrow("MinHeapFreeRatio", 0);
  flags_.unset("OldSize");

  flags_.set("NewSize", young_.count);
  flags_.set("MaxNewSize", young_.count);
  flags_.set("SurvivorRatio", 22);  // the least survivor spaces, of 64 KiB
  // Before JDK 25, sampling errs at the end of each TLAB, so a busy thread's grow until an epoch
  // has three. They stay small where they would hide arrays from the user's threshold.
  flags_.set("TLABSize", 28 << 10);
  flags_.set("TLABWasteTargetPercent", own_pretenure_ == 0 ? 16 : 1);
  promote_everything();
}

// Full collections still clear references and unload classes, but leave the dead in place.
void RecordingHeap::promote_everything() {
  borrow("AlwaysPreTouch", 0);
  borrow("MaxTenuringThreshold", 0);
  borrow("MarkSweepDeadRatio", 100);
  borrow("MarkSweepAlwaysCompactCount", std::numeric_limits<std::uint32_t>::max());
}

void RecordingHeap::prepare_window(const HeapLayout& layout) {
  borrow("MarkSweepDeadRatio", own("MarkSweepDeadRatio"));
  eden_.emplace(layout, Bytes{flags_.get("PretenureSizeThreshold")}, Bytes{own_pretenure_});
  flags_.set("PretenureSizeThreshold", own_pretenure_);
}

// It never grows past the user's limit, and only what is used becomes resident.
void RecordingHeap::widen() {
  promote_everything();
  borrow("MaxHeapFreeRatio", 100);
  borrow("MinHeapFreeRatio", 99);
  allow_compaction(true);
}

void RecordingHeap::open_window() {
  allow_compaction(false);
  eden_->take(own_pretenure_ == 0 ? 3 : 50);
}

Bytes RecordingHeap::usable_part(Bytes old_size) const {
  return std::min(old_size, largest_heap) - std::min(old_size, young_ * 2);
}

void RecordingHeap::borrow(std::string_view flag, std::uint64_t value) {
  own_.try_emplace(flag, flags_.get(flag));
  flags_.set(flag, value);
}

std::uint64_t RecordingHeap::own(std::string_view flag) const {
  return own_.contains(flag) ? own_.at(flag) : flags_.get(flag);
}

void RecordingHeap::allow_compaction(bool allowed) {
  borrow("MarkSweepDeadRatio", allowed ? 0 : 100);
  // gcsim's own collections must not move the threshold at which metaspace asks for one.
  borrow("MinMetaspaceFreeRatio", allowed ? 0 : own("MinMetaspaceFreeRatio"));
  borrow("MaxMetaspaceFreeRatio", allowed ? 100 : own("MaxMetaspaceFreeRatio"));
}

void RecordingHeap::keep_soft_references_as_if_free(Bytes free, Bytes used) {
  const std::uint64_t really_free =
      std::max(Bytes{flags_.get("MaxHeapSize")} - used, mebibyte).count >> 20;
  // Rounded up, or all would be cleared while the user's heap still had room.
  borrow("SoftRefLRUPolicyMSPerMB",
         (own("SoftRefLRUPolicyMSPerMB") * (free.count >> 20) + really_free - 1) / really_free);
}

// A whole run's heap is far larger than the user's. It must not be touched all over, nor keep a
// share of its size in dead objects.
void RecordingHeap::release() {
  if (!eden_) own_["AlwaysPreTouch"] = own_["MarkSweepDeadRatio"] = 0;
  for (const auto& [flag, value] : own_) flags_.set(flag, value);
}

void RecordingHeap::shrink_at_once(bool on) {
  flags_.set("ShrinkHeapInSteps", shrinks_in_steps_ && !on);
  flags_.set("MarkSweepDeadRatio", on ? 0 : own("MarkSweepDeadRatio"));
}

}  // namespace gcsim::record::hotspot
