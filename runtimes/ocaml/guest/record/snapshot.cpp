#include "runtimes/ocaml/guest/record/snapshot.hpp"

#include <algorithm>

#include "runtimes/ocaml/guest/record/epoch_builder.hpp"

namespace gcsim::record::ocaml {

Snapshot::Snapshot(const Runtime& runtime, DomainList domains, Shadow& shadow,
                   Continuations& continuations)
    : runtime_(runtime), shadow_(shadow), continuations_(continuations) {
  for (Domain* domain : domains) {
    const std::vector<Value> own = std::move(domain->ephemerons);
    ephemerons_.insert(ephemerons_.end(), own.begin(), own.end());
    for (const auto [field, key] : domain->undecided_keys)
      undecided_keys_[field] = header_of(key) == 0 ? fields(key)[0] : unit;
  }
  std::ranges::sort(ephemerons_);
}

bool Snapshot::is_ephemeron(Value block) const {
  return tag(header_of(block)) == Tag::first_opaque &&
         std::ranges::binary_search(ephemerons_, block);
}

Value Snapshot::weak_value(const Value* field) const {
  const auto found = undecided_keys_.find(field);
  return found == undecided_keys_.end() ? *field : found->second;
}

void Snapshot::reach(Value value) {
  if (!is_block(value) || value == 0 || is_object(shadow_.id_of(value)) || !is_in_heap_(value))
    return;
  const Value block = whole_block(value);
  if (field_count(header_of(block)) == 0) return;
  if (to_bytes(Words{field_count(header_of(block)) + 1}) > max_object_size)
    throw Failure("the program holds a block of 2 GiB or more, which a trace cannot hold");
  const bool ephemeron = is_ephemeron(block);
  shadow_.name(block, ObjectId::first + blocks_.size(),
               object_of(block, ephemeron, Placement::young).slots + ephemeron);
  blocks_.push_back(block);
  words_ += field_count(header_of(block)) + 1;
  unscanned_.push_back(block);
}

// What is held only weakly is there too, since the program may yet read it.
void Snapshot::scan(Value block) {
  const Value header = header_of(block);
  const std::span<const Value> values(fields(block), field_count(header));
  if (is_ephemeron(block)) {
    for (const Value& field : values.subspan(ephemeron_data)) reach(weak_value(&field));
  } else if (tag(header) == Tag::continuation) {
    continuations_.touch(block);
    std::vector<Value> stack;
    runtime_.scan_continuation(block, stack);
    for (const Value value : stack) reach(value);
  } else if (tag(header) < Tag::first_opaque) {
    // A closure's second field says where its code pointers end.
    const std::size_t first =
        tag(header) == Tag::closure && values.size() > 1 ? values[1] << 8 >> 9 : 0;
    for (const Value value : values.subspan(std::min(first, values.size()))) reach(value);
  }
}

void Snapshot::reach_from(std::span<const Value> roots) {
  for (const Value root : roots) {
    for (reach(root); !unscanned_.empty();) {
      const Value block = unscanned_.back();
      unscanned_.pop_back();
      scan(block);
    }
  }
}

ObjectId Snapshot::send(Guest& guest) {
  constexpr std::size_t objects_per_part = 4096;
  Epoch part;
  for (const Value& block : blocks_) {
    const bool ephemeron = is_ephemeron(block);
    const Object& object = part.objects.emplace_back(object_of(block, ephemeron, Placement::young));
    for (const Value& field : std::span(fields(block) + ephemeron, object.slots)) {
      const ObjectId id = shadow_.id_of(ephemeron ? weak_value(&field) : field);
      part.slots.push_back(ephemeron && !is_object(id) ? ObjectId::null : id);
    }
    if (part.objects.size() < objects_per_part && &block != &blocks_.back()) continue;
    guest.send(Message::epoch, part);
    part.clear();
  }
  return ObjectId::first + blocks_.size();
}

}  // namespace gcsim::record::ocaml
