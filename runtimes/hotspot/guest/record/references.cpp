#include "runtimes/hotspot/guest/record/references.hpp"

#include "runtimes/hotspot/guest/vm/native_blocks.hpp"

namespace gcsim::record::hotspot {

void References::add(const Shadow::Entry& reference, const Shadow& shadow) {
  const Pointer referent = objects_.referent(reference.address);
  const auto send = [&](EventKind kind, Pointer object, NativeBlock block) {
    Event event{kind, shadow.id_of(object), block.written.count, block.size.count};
    if (is_object(event.object)) guest_.send(Message::event, event);
  };
  const Strength strength = reference.shape.strength;
  if (strength == Strength::phantom) {
    if (const NativeBlock block = native_block_of(reference.address, objects_);
        block.written > Bytes{}) {
      send(EventKind::off_heap, reference.address, block);
      backlog_.off_heap += block.written * (referent != 0);
      blocks_.emplace_back(reference.address, block);
      memory_.add(block);
    }
  }
  if (referent == 0) return;
  if (strength == Strength::final) send(EventKind::finaliser, referent, {});
  if (strength == Strength::soft) {
    send(EventKind::soft, reference.address, {});
    backlog_.softly_held += Bytes{objects_.size_of(referent)};
    softly_held_ += Bytes{objects_.size_of(referent)};
  }
  if (strength >= Strength::final) cleaners_.push_back(reference.address);
  backlog_.weak_references += strength == Strength::weak;
}

Backlog& References::backlog() {
  std::erase_if(cleaners_, [&](Pointer it) { return objects_.referent(it) == 0; });
  backlog_.cleaners = cleaners_.size();
  return backlog_;
}

void References::collected_fully() {
  cleaners_.clear();
  backlog_ = {};
}

void References::follow(const std::function<Pointer(Pointer)>& moved) {
  for (auto& it : blocks_) it.first = moved(it.first);
}

// A young collection clears no old reference, so only the program can have.
void References::find_freed(const Shadow& shadow, bool after_full) {
  std::erase_if(blocks_, [&](const auto& it) {
    if (it.first != 0 && objects_.referent(it.first) != 0) return false;
    memory_.free(it.second);
    Event freed{EventKind::off_heap, shadow.id_of(it.first)};
    if (!after_full && is_object(freed.object)) guest_.send(Message::event, freed);
    return true;
  });
}

}  // namespace gcsim::record::hotspot
