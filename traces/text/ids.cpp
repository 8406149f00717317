#include "traces/text/ids.hpp"

#include <charconv>

#include "traces/error.hpp"
#include "traces/text/fields.hpp"
#include "traces/text/names.hpp"

namespace gcsim::text {
namespace {

constexpr ObjectId first_stand_in{std::uint64_t{1} << 63};

std::optional<ObjectId> non_object(std::string_view id) {
  for (std::size_t i = 0; i < non_object_names.size(); ++i) {
    if (is_name(id, non_object_names[i])) return ObjectId{i};
  }
  return std::nullopt;
}

// Null unless the id is a number in its shortest spelling: 7 and 07 are different ids.
ObjectId as_number(std::string_view id) {
  std::uint64_t n = 0;
  const char* end = id.data() + id.size();
  const bool whole = std::from_chars(id.data(), end, n).ptr == end;
  return whole && !id.starts_with('0') ? ObjectId{n} : ObjectId::null;
}

}  // namespace

void IdTable::define(const std::string& id, ObjectId object) {
  if (non_object(id)) throw Error("{} cannot be an object's id", excerpt(id));
  named_by_number_.push_back(as_number(id) == object);
  if (named_by_number_.back()) {
    objects_.erase(id);
  } else {
    objects_[id] = object;
  }
  if (const auto awaited = awaited_.extract(id)) forwards_[awaited.mapped()].object = object;
}

std::optional<ObjectId> IdTable::find(const std::string& id) const {
  if (const auto found = objects_.find(id); found != objects_.end()) return found->second;
  const ObjectId number = as_number(id);
  if (raw(number) < named_by_number_.size() && named_by_number_[raw(number)]) return number;
  return non_object(id);
}

ObjectId IdTable::refer(const std::string& id, std::uint64_t line) {
  if (const std::optional<ObjectId> known = find(id)) return *known;
  const auto [awaited, is_new] = awaited_.try_emplace(id, forwards_.size());
  if (is_new) forwards_.push_back({{id, line}});
  return first_stand_in + awaited->second;
}

std::optional<IdTable::Use> IdTable::first_undefined() const {
  for (const Forward& forward : forwards_) {
    if (forward.object == ObjectId::null) return forward.use;
  }
  return std::nullopt;
}

void IdTable::replace_stand_ins(EpochBuilder& builder) {
  if (forwards_.empty()) return;
  builder.replace_values([&](ObjectId value) {
    return value < first_stand_in ? value : forwards_[raw(value) - raw(first_stand_in)].object;
  });
  forwards_.clear();
}

}  // namespace gcsim::text
