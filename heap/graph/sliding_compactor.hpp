// The passes of a Lisp 2 compactor after marking: work out new addresses, adjust pointers, move.
#pragma once

#include "heap/graph/bump_space.hpp"

namespace gcsim {

// Frees a space's dead objects and empties it. Returns the live ones, to be slid into place.
template <Meter M>
std::vector<Ref> prepare_to_slide(Kit<M>& kit, BumpSpace<M>& space) {
  const Bytes used = space.used();
  kit.meter.load(Activity::sweeping, space.base(), used);
  std::vector<Ref> live = space.release();
  Bytes dead = used;
  for (const Ref object : live) {
    const Node& node = kit.graph[object];
    dead -= std::min(dead, node.size());
    kit.meter.count(Work::compacted_field, node.slots);
    if (!M::sees_memory) continue;
    kit.meter.load(Activity::compaction, node.address(), node.slots > 0 ? node.size() : word_size);
    for (const Ref value : kit.graph.slots(object)) {
      if (is_object(value)) kit.meter.load(Activity::compaction, kit.graph[value].address());
    }
  }
  kit.meter.count(Work::compacted_block, live.size());
  kit.meter.count(Work::swept_word, to_words(dead).count);
  return live;
}

// Puts an object on top of `space`, after a hole.
template <Meter M>
void slide(Kit<M>& kit, Ref object, BumpSpace<M>& space, Bytes hole = {}) {
  const Node& node = kit.graph[object];
  const Address from = node.address();
  space.append(object, hole);
  kit.meter.store(Activity::compaction, from);
  if (node.address() == from) return;
  kit.meter.count(Work::compacted_word, to_words(node.size()).count);
  kit.meter.load(Activity::compaction, from, node.size());
  kit.meter.store(Activity::compaction, node.address(), node.size());
}

}  // namespace gcsim
