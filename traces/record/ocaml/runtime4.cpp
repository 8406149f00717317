#include "traces/record/ocaml/runtime4.hpp"

#include <algorithm>
#include <tuple>

#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::ocaml {
namespace {

void (*before_startup)(SettingValues4&);
void (*after_startup)(const SettingValues4&);

void init_gc(Value s, Value h, Value i, Value o, Value big_o, Value w, Value big_m, Value m,
             Value n, Value a) {
  SettingValues4 values{s, h, i, o, big_o, w, big_m, m, n, a};
  if (before_startup != nullptr) before_startup(values);
  std::apply(original<&init_gc>, values);
  after_startup(normalised(values));
}

}  // namespace

void Runtime4::check_layout() const {
  const DomainState4& it = state();
  if (it.young_ptr != it.young_end || it.young_alloc_end != it.young_end ||
      it.young_start + it.minor_heap_wsz != it.young_end || it.stat_heap_wsz == 0 ||
      it.stat_heap_wsz != it.stat_top_heap_wsz) {
    throw Failure("self-check: the runtime's state is not laid out as in OCaml 4.13 and 4.14");
  }
}

RuntimeTotals Runtime4::totals() const {
  const auto promoted = static_cast<std::uint64_t>(state().stat_promoted_words);
  return {static_cast<std::uint64_t>(state().stat_minor_words), promoted,
          static_cast<std::uint64_t>(state().stat_major_words) + *allocated_words - promoted};
}

// Each chunk follows its heap_chunk_head (runtime/caml/major_gc.h), which 4.14 made a word longer.
Bytes Runtime4::resident_major_heap() const {
  const int size_field = name == "ocaml-4.13" ? -4 : -5;
  Bytes resident;
  for (auto chunk = reinterpret_cast<Value>(*first_chunk); chunk != 0;
       chunk = fields(chunk)[size_field + 1]) {
    resident += resident_part(fields(chunk), fields(chunk)[size_field]);
  }
  return resident;
}

void watch_startup4(void (*before)(SettingValues4&), void (*after)(const SettingValues4&)) {
  before_startup = before;
  after_startup = after;
  wrap<&init_gc>("caml_init_gc");
}

SettingValues4 read_control(Value control, SettingValues4 values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto field = static_cast<std::size_t>(settings4[i].control_field);
    if (field < field_count(header_of(control))) values[i] = to_integer(fields(control)[field]);
  }
  return values;
}

std::vector<Event> setting_changes(const std::optional<SettingValues4>& before,
                                   const SettingValues4& after) {
  std::vector<Event> changes;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (before && (*before)[i] == after[i]) continue;
    changes.push_back({EventKind::set, {}, after[i], 0, settings4[i].name});
  }
  return changes;
}

SettingValues4 normalised(SettingValues4 values) {
  auto& [s, h, i, o, big_o, w, big_m, m, n, a] = values;
  s = (std::clamp<std::uint64_t>(s, 4096, 1 << 28) + 511) / 512 * 512;
  for (std::uint64_t* ratio : {&o, &big_m, &m}) *ratio = std::max<std::uint64_t>(*ratio, 1);
  w = std::clamp<std::uint64_t>(w, 1, 50);
  a = std::min<std::uint64_t>(a, 2);
  return values;
}

}  // namespace gcsim::record::ocaml
