#include "traces/binary/encoder.hpp"

#include "traces/binary/varint.hpp"

namespace gcsim {

[[gnu::flatten]] void Encoder::epoch(const Epoch& epoch) {
  std::string& control = columns_[codes::control];
  put_domains(epoch.domains);
  put_totals(epoch.totals);
  put_varint(control, epoch.objects.size());
  put_varint(control, epoch.slots.size());
  put_varint(control, epoch.writes.size());
  put_varint(control, epoch.root_changes.size());
  epoch_start_ = next_;
  put_objects(epoch);
  put_changes(epoch);
}

void Encoder::event(const Event& event) {
  if (event.name.size() > max_name_size) throw Error("a name is over {} bytes long", max_name_size);
  std::string& control = columns_[codes::control];
  control.push_back(static_cast<char>(static_cast<int>(event.kind) + 1));
  put_reference(event.object);
  put_varint(control, event.amount);
  put_varint(control, event.limit);
  put_varint(control, event.name.size());
  control += event.name;
}

std::size_t Encoder::size() const {
  std::size_t total = 0;
  for (const std::string& column : columns_) total += column.size();
  return total;
}

void Encoder::start_chunk() {
  for (std::string& column : columns_) column.clear();
}

void Encoder::put_domains(const Domains& domains) {
  std::string& control = columns_[codes::control];
  if (domains.parts.empty()) return control.push_back(codes::epoch_record);
  control.push_back(static_cast<char>(codes::epoch_of_domains));
  put_varint(control, domains.cpus);
  put_varint(control, domains.parts.size());
  for (const auto& [id, young_bytes, young_stores] : domains.parts) {
    for (const std::uint64_t it :
         {std::uint64_t{id}, young_bytes.count, std::uint64_t{young_stores}})
      put_varint(control, it);
  }
}

void Encoder::put_totals(const EpochTotals& totals) {
  std::string& control = columns_[codes::control];
  put_varint(control, totals.young_bytes.count);
  put_varint(control, totals.young_objects);
  put_varint(control, totals.barriers);
  put_varint(control, totals.stack_depth.count);
  for (std::size_t area = 0; area < root_areas; ++area) {
    put_difference(control, std::uint64_t{totals.root_counts[area]} - previous_.root_counts[area]);
  }
  previous_ = totals;
}

void Encoder::put_objects(const Epoch& epoch) {
  std::string& graph = columns_[codes::graph];
  std::uint64_t declared_slots = 0;
  for (const Object& object : epoch.objects) declared_slots += object.slots;
  if (declared_slots != epoch.slots.size()) throw Error("an epoch's objects and slots disagree");

  const std::size_t start = graph.size();
  graph.resize(start + epoch.objects.size() + epoch.slots.size());
  char* out = graph.data() + start;
  const ObjectId* slot = epoch.slots.data();
  ObjectId id = next_;
  for (const Object& object : epoch.objects) {
    *out++ = static_cast<char>(shape_code(object));
    for (const ObjectId* end = slot + object.slots; slot != end; ++slot) {
      *out++ = static_cast<char>(target_code(*slot, id));
    }
    id = id + 1;
  }
  next_ = id;
}

void Encoder::put_changes(const Epoch& epoch) {
  std::string& changes = columns_[codes::changes];
  for (const Write& write : epoch.writes) {
    put_reference(write.object);
    put_varint(changes, write.slot);
    put_varint(changes, write.young_stores);
    put_reference(write.value);
  }
  std::uint64_t index = 0;
  for (const RootChange& change : epoch.root_changes) {
    changes.push_back(static_cast<char>(change.area));
    put_difference(changes, change.index - index);
    index = change.index;
    put_reference(change.value);
  }
}

// The format leaves the choice of entry open. This one keeps the common small shapes apart.
inline std::uint8_t Encoder::shape_code(Object object) {
  object.gap = {};
  const std::uint64_t words = to_words(object.size).count;
  const std::size_t entry = (4 * words + static_cast<std::uint64_t>(object.placement) +
                             68 * (words - 1 != object.slots) + words / 32) %
                            codes::shapes;
  if (shapes_[entry] == object) return static_cast<std::uint8_t>(codes::first_shape + entry);
  define_shape(entry, object);
  return codes::new_shape;
}

void Encoder::define_shape(std::size_t entry, const Object& object) {
  shapes_[entry] = object;
  std::string& control = columns_[codes::control];
  put_varint(control, entry);
  put_varint(control, object.size.count);
  put_varint(control, object.slots);
  put_varint(control, static_cast<std::uint64_t>(object.kind));
  put_varint(control, static_cast<std::uint64_t>(object.placement));
}

inline std::uint8_t Encoder::target_code(ObjectId target, ObjectId origin) {
  if (!is_object(target)) return static_cast<std::uint8_t>(target);
  const std::uint64_t offset = raw(target) - raw(origin);
  if (offset + codes::near_behind <= codes::near_behind + codes::near_ahead) {
    return static_cast<std::uint8_t>(codes::first_near + codes::near_behind + offset);
  }
  const std::size_t entry = raw(target) % codes::cache_size;
  if (cache_[entry] == target) {
    columns_[codes::cached].push_back(static_cast<char>(entry));
    columns_[codes::cached].push_back(static_cast<char>(entry >> 8));
    return codes::cached_target;
  }
  cache_[entry] = target;
  if (target >= epoch_start_) {
    put_difference(columns_[codes::local], offset);
    return codes::local_target;
  }
  put_difference(columns_[codes::distant], raw(target) - raw(last_distant_));
  last_distant_ = target;
  return codes::distant_target;
}

void Encoder::put_reference(ObjectId target) {
  columns_[codes::changes].push_back(static_cast<char>(target_code(target, next_)));
}

}  // namespace gcsim
