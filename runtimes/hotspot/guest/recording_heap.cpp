#include "runtimes/hotspot/guest/recording_heap.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "runtimes/hotspot/guest/machine.hpp"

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

RecordingHeap::RecordingHeap(const Flags& flags, Bytes option_text)
    : flags_(flags),
      young_(least_young_size + Bytes{option_text.count * boot_bytes_per_option_byte >> 16 << 16}),
      size_(heap_size(flags, young_)) {
  flags.set("MaxHeapSize", std::max(size_.count, flags.get("MaxHeapSize")));
  flags.set("InitialHeapSize", size_.count);
  flags.set("MinHeapSize", size_.count);
  flags.set("MinHeapFreeRatio", 0);
  flags.set("AlwaysPreTouch", 0);
  flags.unset("OldSize");

  flags.set("NewSize", young_.count);
  flags.set("MaxNewSize", young_.count);
  flags.set("SurvivorRatio", 22);  // the least survivor spaces, of 64 KiB
  flags.set("MaxTenuringThreshold", 0);
  // What goes straight to the old generation is in the trace even if it dies at once. A model must
  // see each array that G1 or the user's own threshold would set apart.
  const std::uint64_t own = flags.get("PretenureSizeThreshold");
  constexpr std::uint64_t humongous = 512 << 10;
  flags.set("PretenureSizeThreshold",
            own == 0 ? humongous : std::clamp(own, humongous / 16, humongous));
  if (flags.get("GCCardSizeInBytes") != 0) flags.set("GCCardSizeInBytes", 512);
  // Before JDK 25, sampling errs at the end of each TLAB, so a busy thread's grow until an epoch
  // has three. They stay small where they would hide arrays from the user's threshold.
  flags.set("TLABSize", 28 << 10);
  flags.set("TLABWasteTargetPercent", own == 0 ? 16 : 1);
  // Full collections still clear references and unload classes, but leave the dead in place.
  flags.set("MarkSweepDeadRatio", 100);
  flags.set("MarkSweepAlwaysCompactCount", std::numeric_limits<std::uint32_t>::max());
}

void RecordingHeap::allow_compaction(bool allowed) const {
  flags_.set("MarkSweepDeadRatio", allowed ? 0 : 100);
  // gcsim's own collections must not move the threshold at which metaspace asks for one.
  flags_.set("MinMetaspaceFreeRatio", allowed ? 0 : least_metaspace_ratio_);
  flags_.set("MaxMetaspaceFreeRatio", allowed ? 100 : most_metaspace_ratio_);
}

void RecordingHeap::keep_soft_references_as_if_free(Bytes free, Bytes used) const {
  const Bytes really_free = std::max(Bytes{flags_.get("MaxHeapSize")} - used, mebibyte);
  flags_.set("SoftRefLRUPolicyMSPerMB",
             soft_lifetime_ * (free.count >> 20) / (really_free.count >> 20));
}

void RecordingHeap::release() const {
  allow_compaction(false);
  flags_.set("SoftRefLRUPolicyMSPerMB", soft_lifetime_);
  flags_.set("MarkSweepDeadRatio", dead_ratio_);
  flags_.set("MarkSweepAlwaysCompactCount", compaction_period_);
  flags_.set("MinHeapFreeRatio", least_free_ratio_);
}

}  // namespace gcsim::record::hotspot
