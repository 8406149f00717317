// Memory outside the heap that a collection frees, such as a direct buffer's.
#pragma once

#include <vector>

#include "heap/graph/object_graph.hpp"

namespace gcsim {

class OffHeap {
 public:
  [[nodiscard]] Bytes size() const { return size_; }

  void add(Ref owner, Bytes size) {
    if (!is_object(owner)) return;
    blocks_.emplace_back(owner, size);
    size_ += size;
  }

  // After a collection. An owner that is a reference lets go as soon as it is cleared.
  void release(ObjectGraph& graph) {
    std::erase_if(blocks_, [&](const auto& block) {
      const Node& owner = graph[block.first];
      const bool freed = owner.space == Space::freed ||
                         (owner.kind == Kind::reference && graph.slots(block.first)[0] == null_ref);
      size_ -= block.second * freed;
      return freed;
    });
  }

 private:
  std::vector<std::pair<Ref, Bytes>> blocks_;
  Bytes size_;
};

}  // namespace gcsim
