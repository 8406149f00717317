#include "traces/binary/decoder.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>

#include "traces/binary/gaps_column.hpp"

namespace gcsim {
namespace {

constexpr std::uint64_t max_u32 = std::numeric_limits<std::uint32_t>::max();

// What a code means, in a form that needs no branch. A far target reads as its origin.
struct Reading {
  std::int8_t relative = 0;  // all ones or all zeroes
  std::int8_t offset = 0;
  std::uint8_t is_shape = 0;
  std::uint8_t is_far = 0;

  [[nodiscard]] ObjectId target(std::uint64_t origin) const {
    return ObjectId{(origin & static_cast<std::uint64_t>(relative)) +
                    static_cast<std::uint64_t>(offset)};
  }
};

constexpr std::array<Reading, 256> readings = [] {
  std::array<Reading, 256> table{};
  table[codes::foreign].offset = raw(ObjectId::foreign);
  for (std::size_t code = codes::first_near; code < table.size(); ++code) {
    if (code < codes::first_shape) {
      table[code] = {-1, static_cast<std::int8_t>(code - codes::first_near - codes::near_behind)};
    } else {
      table[code] = code <= codes::new_shape ? Reading{0, 0, 1, 0} : Reading{-1, 0, 0, 1};
    }
  }
  return table;
}();

[[noreturn]] void unborn_target() { throw Error("a reference names an object not yet allocated"); }

}  // namespace

void Decoder::start_chunk(std::string_view chunk) {
  ByteCursor cursor(chunk);
  std::vector<std::uint64_t> sizes(codes::columns + extensions_.count);
  for (std::uint64_t& size : sizes) size = cursor.varint();
  std::vector<std::string_view> all;
  all.reserve(sizes.size());
  for (const std::uint64_t size : sizes) all.push_back(cursor.take(size));
  for (std::size_t i = 0; i < codes::columns; ++i) columns_[i] = ByteCursor(all[i]);
  for (std::size_t i = 0; i < extension_names.size(); ++i) {
    const std::optional<std::size_t> place = extensions_.places[i];
    extension_columns_[i] = ExtensionReader(place ? all[codes::columns + *place] : "");
  }
}

[[gnu::flatten]] bool Decoder::next(Epoch& epoch, Event& event) {
  const std::uint8_t record = columns_[codes::control].byte();
  if (record == codes::epoch_record || record == codes::epoch_of_domains) {
    epoch.domains.parts.clear();
    epoch.domains.cpus = 0;
    if (record == codes::epoch_of_domains) read_domains(epoch.domains);
    read_epoch(epoch);
    auto& [sites, gaps] = extension_columns_;
    sites_.read(sites.next(), epoch);
    read_gaps(gaps.next(), epoch.objects);
    return true;
  }
  read_event(record, event);
  for (ExtensionReader& it : extension_columns_) it.next();
  return false;
}

void Decoder::read_epoch(Epoch& epoch) {
  ByteCursor& control = columns_[codes::control];
  read_totals();
  epoch.totals = totals_;
  const std::size_t objects = control.varint(columns_[codes::graph].size(), "an object count");
  const std::size_t slots = control.varint(columns_[codes::graph].size(), "a slot count");
  const std::size_t writes = control.varint(columns_[codes::changes].size(), "a write count");
  const std::size_t roots = control.varint(columns_[codes::changes].size(), "a root count");
  epoch_start_ = next_;
  next_ = next_ + objects;
  read_objects(epoch, objects, slots);
  check_objects(epoch);
  read_changes(epoch, writes, roots);
}

void Decoder::read_event(std::uint8_t record, Event& event) {
  ByteCursor& control = columns_[codes::control];
  event.kind = static_cast<EventKind>(record - 1);
  if (event.kind > last_event_kind) throw Error("a record has the unknown type {}", record);
  event.object = read_reference();
  event.amount = control.varint();
  event.limit = control.varint();
  event.name = control.take(control.varint(max_name_size, "a name's length"));
}

void Decoder::read_domains(Domains& domains) {
  ByteCursor& control = columns_[codes::control];
  domains.cpus = static_cast<std::uint32_t>(control.varint(max_u32, "a number of CPUs"));
  domains.parts.resize(control.varint(max_domains, "a number of domains"));
  for (DomainPart& part : domains.parts) {
    part.id = static_cast<std::uint32_t>(control.varint(max_u32, "a domain's id"));
    part.young_bytes = Bytes{control.varint(max_epoch_allocation.count, "a domain's allocation")};
    part.young_stores = static_cast<std::uint32_t>(control.varint(max_u32, "a store count"));
  }
}

void Decoder::read_totals() {
  ByteCursor& control = columns_[codes::control];
  totals_.young_bytes = Bytes{control.varint(max_epoch_allocation.count, "an epoch's allocation")};
  totals_.young_objects = control.varint();
  totals_.barriers = control.varint();
  totals_.stack_depth = Bytes{control.varint(max_epoch_allocation.count, "the stack's depth")};
  for (std::uint32_t& count : totals_.root_counts) {
    const std::uint64_t changed = count + control.difference();
    if (changed > max_roots) throw Error("there are more than {} roots", max_roots);
    count = static_cast<std::uint32_t>(changed);
  }
}

// Shapes and slots alternate unpredictably, so the loop stores every reading of each code and
// advances only the right one. Far targets are left for a second pass.
void Decoder::read_objects(Epoch& epoch, std::size_t objects, std::size_t slots) {
  const std::string_view graph = columns_[codes::graph].take(objects + slots);
  epoch.objects.resize(objects + 1);
  epoch.slots.resize(slots + 1);
  far_slots_.resize(std::max(far_slots_.size(), slots + 1));
  Object* const first_object = epoch.objects.data();
  ObjectId* const first_slot = epoch.slots.data();
  FarSlot* far = far_slots_.data();
  const std::uint64_t before = raw(epoch_start_) - 1;
  std::size_t object = 0;
  std::size_t slot = 0;
  std::uint64_t highest = 0;
  for (const char byte : graph) {
    const auto code = static_cast<std::uint8_t>(byte);
    const Reading reading = readings[code];
    const ObjectId target = reading.target(before + object);
    highest = std::max(highest, raw(target));
    if (code == codes::new_shape) shapes_[code] = read_shape();
    std::memcpy(&first_object[object], &shapes_[code], sizeof(Object));  // padding too, in one move
    first_slot[slot] = target;
    *far = {static_cast<std::uint32_t>(slot), code};
    object += reading.is_shape;
    slot += 1 - reading.is_shape;
    far += reading.is_far;
    if (object > objects || slot > slots) throw Error("an epoch's objects and slots disagree");
  }
  if (highest >= raw(next_)) unborn_target();
  for (const FarSlot it : std::span(far_slots_.data(), far)) {
    first_slot[it.slot] = far_target(it.code, raw(first_slot[it.slot]));
  }
  epoch.objects.pop_back();
  epoch.slots.pop_back();
}

void Decoder::check_objects(const Epoch& epoch) const {
  std::uint64_t slots = 0;
  Bytes young;
  bool undefined = false;
  for (const Object& object : epoch.objects) {
    slots += object.slots;
    young += object.size * object.born_young();
    undefined |= object.size == Bytes{};
  }
  if (undefined) throw Error("an object has a shape that was never defined");
  if (slots != epoch.slots.size()) throw Error("an epoch's objects and slots disagree");
  if (young > totals_.young_bytes) throw Error("more survives an epoch than it allocated");
}

void Decoder::read_changes(Epoch& epoch, std::size_t writes, std::size_t root_changes) {
  ByteCursor& changes = columns_[codes::changes];
  epoch.writes.resize(writes);
  for (Write& write : epoch.writes) {
    write.object = read_reference();
    if (!is_object(write.object)) throw Error("a write has no object");
    write.slot = static_cast<std::uint32_t>(changes.varint(max_u32, "a slot's index"));
    write.young_stores = static_cast<std::uint32_t>(changes.varint(max_u32, "a store count"));
    write.value = read_reference();
  }
  epoch.root_changes.resize(root_changes);
  std::uint64_t index = 0;
  for (RootChange& change : epoch.root_changes) {
    const std::uint8_t area = changes.byte();
    index += changes.difference();
    if (area >= root_areas || index >= totals_.root_counts[area]) {
      throw Error("a change names a root that does not exist");
    }
    change = {RootArea{area}, static_cast<std::uint32_t>(index), read_reference()};
  }
}

Object Decoder::read_shape() {
  ByteCursor& control = columns_[codes::control];
  const std::size_t entry = control.varint(codes::shapes - 1, "a shape's number");
  Object shape;
  shape.size = Bytes{control.varint(max_object_size.count, "an object's size")};
  shape.slots = static_cast<std::uint32_t>(control.varint(max_u32, "an object's slot count"));
  shape.kind = static_cast<Kind>(control.varint(std::uint64_t(Kind::reference), "a kind"));
  shape.placement =
      static_cast<Placement>(control.varint(std::uint64_t(Placement::carved), "a placement"));
  if (shape.size < word_size * 2) throw Error("an object is smaller than two words");
  if (shape.size < least_size(shape.slots)) throw Error("an object's slots exceed its size");
  if (shape.kind == Kind::opaque && shape.slots != 0) throw Error("an opaque object has slots");
  if (shape.kind >= Kind::ephemeron && shape.slots == 0) throw Error("a weak object has no slots");
  return shapes_[codes::first_shape + entry] = shape;
}

inline ObjectId Decoder::far_target(std::uint8_t code, std::uint64_t origin) {
  if (code == codes::cached_target) {
    const std::string_view entry = columns_[codes::cached].take(2);
    const auto byte = [&](std::size_t i) {
      return std::size_t{static_cast<std::uint8_t>(entry[i])};
    };
    return cache_[(byte(0) | byte(1) << 8) % codes::cache_size];
  }
  ObjectId target{};
  if (code == codes::local_target) {
    target = ObjectId{origin + columns_[codes::local].difference()};
  } else {
    target = last_distant_ = last_distant_ + columns_[codes::distant].difference();
  }
  if (target >= next_) unborn_target();
  return cache_[raw(target) % codes::cache_size] = target;
}

ObjectId Decoder::read_reference() {
  const std::uint8_t code = columns_[codes::changes].byte();
  if (code > codes::new_shape) return far_target(code, raw(next_));
  const ObjectId target = readings[code].target(raw(next_));
  if (code >= codes::first_shape || target >= next_) unborn_target();
  return target;
}

}  // namespace gcsim
