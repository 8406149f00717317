#include "runtimes/ocaml/guest/record/epoch_builder.hpp"

#include <algorithm>
#include <utility>

namespace gcsim::record::ocaml {
namespace {

// A shorter run of dead objects seldom puts two survivors on different cache lines.
constexpr std::size_t least_gap_words = 6;

}  // namespace

void EpochBuilder::note_event(Event event, Value object) {
  events_.emplace_back(std::move(event), object);
}

[[gnu::flatten]] void EpochBuilder::add_objects(DomainList domains) {
  epoch_start_ = next_id_;
  born_.clear();
  for (const Domain* domain : domains) {
    for (const Value block : domain->promotions) shadow_.reserve(fields(block) - 1);
  }
  for (const Domain* domain : domains) order_survivors(domain->used);
  add_missed_survivors(domains);
  for (Domain* domain : domains) {
    carve_direct_blocks(domain->direct);
    domain->direct.clear();
    domain->promotions.clear();
    for (const auto [field, key] : domain->undecided_keys) weakly_held_.note_slot(field, key);
  }
  name_objects();
  weakly_held_.find_dead(nurseries_);
  first_weakly_held_ = next_id_;
  add_slots();
  add_weakly_held();
}

void EpochBuilder::note_weak_slots(const Domain& domain) {
  for (const WriteLog::Entry& entry : domain.writes.entries()) {
    if (entry.weak && is_young(*entry.field)) weakly_held_.note_slot(entry.field, *entry.field);
  }
}

void EpochBuilder::add_weakly_held() {
  for (const Value block : weakly_held_.dead()) {
    const Object& object = epoch_.objects.emplace_back(object_of(block, false, Placement::young));
    for (const Value value : std::span(fields(block), object.slots))
      epoch_.slots.push_back(id_even_if_dead(value));
    unpromoted_words_ += to_words(object.size).count;
    next_id_ = next_id_ + 1;
  }
}

// The nursery holds blocks back to back, newest first. A survivor's header is zeroed, and its
// first field is its new address. The walk cannot be trusted alone: a bounds check that fails
// between combined allocations leaves a hole of stale words. So it only orders the blocks that
// the allocator saw promoted, and those that it misses come last.
void EpochBuilder::order_survivors(std::span<const Value> used) {
  const std::size_t first = born_.size();
  std::uint64_t objects = 0;
  std::size_t last_survivor_end = 0;
  for (std::size_t at = 0; at + 1 < used.size(); ++objects) {
    if (used[at] != 0) {
      at += field_count(used[at]) + 1;
    } else if (const Value block = used[at + 1]; block % 8 == 0 && shadow_.is_reserved(block)) {
      if (born_.size() > first && at - last_survivor_end >= least_gap_words) {
        born_.back().follow_dead(at - last_survivor_end);
      }
      shadow_.unreserve(block);
      // In place: a copy would be read as whole words, and wait for its bytes to be stored.
      born_.emplace_back().block = block;
      last_survivor_end = at += field_count(header_of(block)) + 1;
    } else {
      ++at;
    }
  }
  if (born_.size() > first) born_.back().follow_dead(used.size() - last_survivor_end);
  std::reverse(born_.begin() + static_cast<std::ptrdiff_t>(first), born_.end());
  epoch_.totals.young_bytes += to_bytes(Words{used.size()});
  epoch_.totals.young_objects += objects;
}

// When two domains promote one block, the loser's copy is left as an abstract block.
void EpochBuilder::add_missed_survivors(DomainList domains) {
  std::size_t promoted = 0;
  for (const Domain* domain : domains) promoted += domain->promotions.size();
  if (born_.size() == promoted) return;
  for (const Domain* domain : domains) {
    for (const Value block : domain->promotions) {
      if (!shadow_.is_reserved(block)) continue;
      shadow_.unreserve(block);
      if (domains.size() == 1 || tag(header_of(block)) != Tag::first_opaque)
        born_.push_back({block, Placement::young, false});
    }
  }
  epoch_.totals.young_objects = std::max<std::uint64_t>(epoch_.totals.young_objects, born_.size());
}

// In OCaml 4, Marshal allocates one block and builds many objects in it.
void EpochBuilder::carve_direct_blocks(std::span<const DirectBlock> blocks) {
  bool unmarshalling = false;
  for (const DirectBlock& block : blocks) {
    const bool continues = std::exchange(unmarshalling, block.unmarshalled) && block.unmarshalled;
    Placement placement = continues ? Placement::carved : Placement::direct;
    const Value* end = block.header + block.words;
    for (const Value* at = block.header; at + 1 < end; at += field_count(*at) + 1) {
      if (field_count(*at) >= static_cast<std::size_t>(end - at)) {
        throw Failure("self-check: a block in the major heap overruns its allocation");
      }
      if (field_count(*at) == 0) continue;
      born_.push_back({block_at(at), placement, block.ephemeron});
      placement = Placement::carved;
    }
  }
}

void EpochBuilder::name_objects() {
  epoch_.objects.resize(born_.size());
  Object* object = epoch_.objects.data();
  std::size_t slots = 0;
  for (const Born& born : born_) {
    *object = object_of(born.block, born.ephemeron, born.placement);
    object->gap = born.gap;
    shadow_.name(born.block, next_id_, object->slots + born.ephemeron);
    next_id_ = next_id_ + 1;
    slots += object++->slots;
  }
  epoch_.slots.resize(slots);
}

void EpochBuilder::add_slots() {
  ObjectId* slot = epoch_.slots.data();
  const Object* object = epoch_.objects.data();
  for (const Born& born : born_) {
    const Value* values = fields(born.block);
    const std::uint32_t count = object++->slots;
    if (born.ephemeron) {
      for (std::uint32_t i = 0; i < count; ++i) *slot++ = weak_id(&values[ephemeron_data + i]);
    } else {
      for (std::uint32_t i = 0; i < count; ++i) *slot++ = shadow_.id_of(values[i]);
    }
  }
}

inline void EpochBuilder::add_write(const WriteLog::Entry& entry) {
  const auto [object, field] = shadow_.locate(entry.field);
  if (!is_object(object)) return outside_writes_.push_back(entry.field);
  if (object >= epoch_start_) return;  // all its slots are in the epoch already
  const Value value = *entry.field;
  // A key that looks unchanged may have been cleared by this run's collector, but not a model's.
  if (value == entry.before && entry.young_stores == 0 &&
      (!entry.weak || (field == ephemeron_data && weakly_held_.value_of(entry.field) == value))) {
    return;
  }
  const Value block = block_at(entry.field - field - 1);
  if (entry.weak) {
    const auto slot = static_cast<std::uint32_t>(field - ephemeron_data);
    return epoch_.writes.push_back({object, weak_id(entry.field), slot});
  }
  if (tag(header_of(block)) >= Tag::first_opaque) return;
  if (tag(header_of(block)) == Tag::forward) forced_.push_back(block);
  epoch_.writes.emplace_back() = {object, shadow_.id_of(value), field, entry.young_stores};
}

[[gnu::flatten]] const std::vector<const Value*>& EpochBuilder::add_writes(DomainList domains) {
  outside_writes_.clear();
  Bytes logs;
  for (Domain* domain : domains) {
    for (const WriteLog::Entry& entry : domain->writes.entries()) add_write(entry);
    logs += domain->writes.footprint();
    domain->writes.clear();
    epoch_.totals.barriers += std::exchange(domain->barriers, 0);
  }
  largest_epoch_ = std::max(
      largest_epoch_,
      Bytes{born_.size() * (sizeof(Born) + sizeof(Object) + sizeof(Value)) +
            epoch_.slots.size() * sizeof(ObjectId) + epoch_.writes.size() * sizeof(Write)} +
          logs);
  weakly_held_.clear();
  return outside_writes_;
}

void EpochBuilder::send(Bytes stack_depth) {
  epoch_.totals.stack_depth = stack_depth;
  guest_.send(Message::epoch, epoch_);
  epoch_.clear();
  send_indirections();
  for (auto& [event, object] : events_) {
    event.object = id_after_collection(object);
    guest_.send(Message::event, event);
  }
  events_.clear();
}

// A collector may replace any pointer to a forced lazy value by the value itself, unless that
// would change its meaning (caml_oldify_one). From here on the trace does so too, which leaves
// each model free to drop the block when it likes.
void EpochBuilder::send_indirections() {
  for (const Value block : forced_) {
    const Value value = fields(block)[0];
    const ObjectId target = shadow_.id_of(value);
    if (is_object(target)) {
      const Tag kind = tag(header_of(value));
      if (kind == Tag::forward || kind == Tag::lazy || kind == Tag::forcing ||
          kind == Tag::boxed_float)
        continue;
    }
    Event event{EventKind::indirection, shadow_.id_of(block)};
    guest_.send(Message::event, event);
    shadow_.name(block, target, 0);
  }
  forced_.clear();
}

ObjectId EpochBuilder::id_after_collection(Value value) const {
  if (!is_young(value)) return shadow_.id_of(value);
  value = whole_block(value);
  return header_of(value) == 0 ? shadow_.id_of(fields(value)[0]) : ObjectId::null;
}

ObjectId EpochBuilder::id_even_if_dead(Value value) const {
  if (!is_young(value) || header_of(whole_block(value)) == 0) return id_after_collection(value);
  return first_weakly_held_ + weakly_held_.place_of(whole_block(value));
}

// An empty weak slot points to a static dummy. Like all static data, it never dies.
ObjectId EpochBuilder::weak_id(const Value* field) const {
  const ObjectId id = id_even_if_dead(weakly_held_.value_of(field));
  return is_object(id) ? id : ObjectId::null;
}

}  // namespace gcsim::record::ocaml
