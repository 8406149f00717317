// Memory outside the heap that a collection frees, such as a direct buffer's.
//
// An owner that is a reference is a cleaner. The recorded run may have cleared and dropped it
// before the model collects, so the model keeps it for one collection, to see where it goes.
#pragma once

#include <unordered_map>

#include "heap/graph/object_graph.hpp"
#include "traces/native_memory.hpp"

namespace gcsim {

class OffHeap {
 public:
  [[nodiscard]] Bytes size() const { return memory_.resident(); }

  void add(ObjectGraph& graph, Ref owner, NativeBlock block) {
    if (!is_object(owner)) return;
    if (block.written == Bytes{}) return free(owner);
    blocks_.emplace(owner, block);
    memory_.add(block);
    if (graph[owner].kind == Kind::reference) graph.finalisable().push_back(owner);
  }

  // After a collection. A cleaner that is old waits for one that traces everything.
  void release(ObjectGraph& graph, bool traced_all) {
    std::erase_if(blocks_, [&](const auto& it) {
      const Node& owner = graph[it.first];
      const bool freed = owner.space == Space::freed ||
                         (owner.kind == Kind::reference && graph.slots(it.first)[0] == null_ref &&
                          (traced_all || owner.is_young()));
      if (freed) memory_.free(it.second);
      return freed;
    });
  }

 private:
  void free(Ref owner) {
    const auto [first, last] = blocks_.equal_range(owner);
    std::for_each(first, last, [&](const auto& it) { memory_.free(it.second); });
    blocks_.erase(first, last);
  }

  std::unordered_multimap<Ref, NativeBlock> blocks_;
  NativeMemory memory_;
};

}  // namespace gcsim
