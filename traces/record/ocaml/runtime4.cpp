#include "traces/record/ocaml/runtime4.hpp"

#include <algorithm>
#include <tuple>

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

void watch_startup4(void (*before)(SettingValues4&), void (*after)(const SettingValues4&)) {
  before_startup = before;
  after_startup = after;
  wrap<&init_gc>("caml_init_gc");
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
