#include "runtimes/hotspot/guest/record/references.hpp"

namespace gcsim::record::hotspot {

void References::add(const Shadow::Entry& reference, const Shadow& shadow) {
  const Pointer referent = objects_.referent(reference.address);
  const auto send = [&](EventKind kind, Pointer object, Bytes amount) {
    Event event{kind, shadow.id_of(object), amount.count};
    if (is_object(event.object)) guest_.send(Message::event, event);
  };
  const Strength strength = reference.shape.strength;
  if (strength == Strength::phantom) {
    if (const Bytes size = objects_.off_heap_size(reference.address); size > Bytes{}) {
      send(EventKind::off_heap, reference.address, size);
      backlog_.off_heap += size * (referent != 0);
      if (referent != 0) buffers_.emplace_back(reference.address, size);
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
  for (auto& buffer : buffers_) buffer.first = moved(buffer.first);
  std::erase_if(buffers_,
                [&](const auto& it) { return it.first == 0 || objects_.referent(it.first) == 0; });
}

Bytes References::off_heap() const {
  Bytes total;
  for (const auto& buffer : buffers_) total += buffer.second;
  return total;
}

}  // namespace gcsim::record::hotspot
