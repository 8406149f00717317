// The flags that have to do with the collector and are not in the table of those that are modelled.
// Any other flag of a JVM, such as a compiler's, acts through what the trace records.
#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <string>

#include "runtimes/hotspot/common/flag_table.hpp"

namespace gcsim::hotspot {
namespace flag_classes {

// Each is a pattern, as a shell has them.
template <class... Patterns>
constexpr auto list(Patterns... patterns) {
  return std::array<const char*, sizeof...(patterns)>{patterns...};
}

inline constexpr auto without_effect = list(
    // They only report or check.
    "Print*", "Log*", "Trace*", "*Verif*", "HeapDump*", "FullGCHeapDumpLimit", "*Stats",
    "G1SummarizeRSetStatsPeriod", "AdaptiveSizePolicyOutputInterval",
    // They act through a modelled flag, whose value the trace has.
    "UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC", "*RAM*",
    "M??HeapSize", "InitialHeapSize", "SoftMaxHeapSize", "ErgoHeapSizeLimit", "AlwaysTenure",
    "NeverTenure", "*ActAsServerClassMachine",
    // The recording has their effect.
    "DisableExplicitGC", "UseCompressed*", "UseCompactObjectHeaders", "CompressedClassSpaceSize",
    "*MetaspaceExpansion", "*MetaspaceFreeRatio", "MetaspaceReclaimPolicy", "MetaspaceGuard*",
    "MetaspaceHandle*", "*CodeHeapSize", "ClassUnloading", "MaxDirectMemorySize",
    "TrimNativeHeapInterval", "AlwaysPreTouchStacks", "ScavengeRootsInCode",
    // They decide where the heap lies, how a thread is woken, or when a hopeless run is ended.
    "HeapBaseMinAddress", "HeapSearchSteps", "WorkStealing*", "UseGCOverheadLimit", "GCTimeLimit",
    "GCHeapFreeLimit", "GCLocker*", "InjectGCWorkerCreationFailure", "PreTouchParallelChunkSize",
    // They are of collectors that have no model.
    "Z[A-Z]*", "Shenandoah*", "Epsilon*");

inline constexpr auto unmodelled_in_all = list(
    "*TLAB*", "*NUMA*", "*LargePage*", "UseTransparentHugePages", "UseHugeTLBFS", "AllocateHeapAt",
    "AggressiveHeap", "SoftRefLRUPolicyMSPerMB", "StringDeduplication*", "MinHeapDeltaBytes",
    "GCCardSizeInBytes", "UseCondCardMark", "DeferInitialCardMark", "MarkSweep*", "OldSize",
    "RefDiscoveryPolicy", "PromotedPadding", "AdaptiveSizePolicyWeight", "ScavengeBeforeFullGC");
inline constexpr auto unmodelled_in_serial = list("ShrinkHeapInSteps", "NewSizeThreadIncrease");
inline constexpr auto unmodelled_with_workers =
    list("*PLAB*", "ParallelRefProc*", "ReferencesPerThread", "ParallelGCBufferWastePct", "ParGC*",
         "GCDrainStackTargetSize", "HeapSizePerGCThread", "UseDynamicNumberOfGCThreads");
inline constexpr auto unmodelled_in_parallel =
    list("AdaptiveSize*", "AdaptiveTimeWeight", "UseAdaptive*", "UsePSAdaptive*", "PS[A-Z]*",
         "*GenerationSize*", "InitialSurvivorRatio", "MinSurvivorRatio", "SurvivorPadding",
         "PausePadding", "InitialTenuringThreshold", "ThresholdTolerance", "ParallelOld*",
         "*MaximumCompaction*", "MaxGCMinorPauseMillis", "BaseFootPrintEstimate");
inline constexpr auto unmodelled_in_g1 =
    list("G1*", "GCPauseIntervalMillis", "MarkStackSize*", "ClassUnloadingWithConcurrentMark");

// Many start-up scripts turn these on, which they are anyway.
inline constexpr auto on_by_default =
    list("UseTLAB", "ResizeTLAB", "ResizePLAB", "ParallelRefProcEnabled", "ShrinkHeapInSteps",
         "UseDynamicNumberOfGCThreads", "ClassUnloadingWithConcurrentMark");

inline bool has(std::span<const char* const> patterns, const std::string& name) {
  return std::ranges::any_of(patterns,
                             [&](const char* it) { return fnmatch(it, name.c_str(), 0) == 0; });
}

}  // namespace flag_classes

// The patterns of the flags that act on this collector in a way that its model lacks. A flag that
// is modelled or without effect may match one too.
inline std::vector<const char*> unmodelled_patterns(Gc gc) {
  using namespace flag_classes;
  std::vector all(unmodelled_in_all.begin(), unmodelled_in_all.end());
  const auto add = [&](const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
  if (gc == Gc::serial) add(unmodelled_in_serial);
  if (gc != Gc::serial) add(unmodelled_with_workers);
  if (gc == Gc::parallel) add(unmodelled_in_parallel);
  if (gc == Gc::g1) add(unmodelled_in_g1);
  return all;
}

inline bool is_unmodelled(Gc gc, const std::string& name, std::uint64_t value) {
  using namespace flag_classes;
  return find_flag(name) == nullptr && !has(without_effect, name) &&
         !(value == 1 && has(on_by_default, name)) && has(unmodelled_patterns(gc), name);
}

}  // namespace gcsim::hotspot
