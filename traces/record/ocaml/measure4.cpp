#include "traces/record/ocaml/measure4.hpp"

#include <cstdlib>

#include "traces/record/guest/collection_timer.hpp"
#include "traces/record/guest/guarded.hpp"
#include "traces/record/guest/memory_use.hpp"
#include "traces/record/ocaml/runtime4.hpp"

namespace gcsim::record::ocaml {
namespace {

// Never destroyed: the program may still collect while the process exits.
const Runtime4* runtime = nullptr;
Guarded<CollectionTimer> timer;
SettingValues4 settings;

std::uint64_t young_words() {
  const DomainState4& state = runtime->state();
  return static_cast<std::uint64_t>(state.stat_minor_words) +
         (state.young_alloc_end - state.young_ptr);
}

template <Collection Kind>
void enter() {
  timer.keeping_errno([](CollectionTimer& it) { it.enter(Kind, young_words()); });
}

void leave() {
  timer.keeping_errno([](CollectionTimer& it) { it.leave(); });
}

// The slice hooks cover neither of these when the program asks for them.
void finish_major_cycle() {
  enter<Collection::full>();
  original<&finish_major_cycle>();
  leave();
}

void compact(std::intptr_t policy) {
  enter<Collection::compaction>();
  original<&compact>(policy);
  leave();
}

void pin(SettingValues4& values) {
  for (const PinnedSetting& pinned : timer.guest->session().pinned) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (pinned.name.view() == settings4[i].name) values[i] = pinned.value;
    }
  }
}

// The runtime reads all of its argument before it collects, so a copy on the C stack will do.
Value set(Value control) {
  std::array<Value, 16> copy{};
  const std::size_t size = field_count(header_of(control));
  if (size >= copy.size()) return original<&set>(control);
  std::copy_n(fields(control) - 1, size + 1, copy.begin());
  const SettingValues4 asked = read_control(control, settings);
  SettingValues4 wanted = asked;
  pin(wanted);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] == asked[i] || settings4[i].control_field < 0) continue;
    copy[1 + settings4[i].control_field] = from_integer(wanted[i]);
  }
  wanted = normalised(wanted);
  timer([&](CollectionTimer& /*timer*/) {
    for (Event& change : setting_changes(settings, wanted))
      timer.guest->send(Message::event, change);
  });
  settings = wanted;
  return original<&set>(block_at(copy.data()));
}

void program_exits(CollectionTimer& it) {
  const DomainState4& state = runtime->state();
  Farewell& farewell = timer.guest->channel().farewell;
  Totals& totals = farewell.totals;
  it.finish(totals);
  totals.cpu_seconds = static_cast<double>(process_cpu_time()) * 1e-9;
  farewell.runtime = runtime->totals();
  farewell.runtime.young_words = young_words();
  totals.minor_collections = state.stat_minor_collections;
  totals.major_collections = state.stat_major_collections;
  totals.compactions = state.stat_compactions;
  totals.peak_heap_words = state.stat_top_heap_wsz;
  totals.peak_resident_bytes =
      (status_size("VmHWM") - std::min(status_size("VmHWM"), status_size("RssShmem"))).count;
  farewell.reason = Farewell::Reason::exit;
}

void start(const SettingValues4& initial) {
  settings = initial;
  timer.start([] {
    runtime->check_layout();
    timer.guest->greet(std::string(runtime->name), setting_changes({}, settings));
    return new CollectionTimer(*timer.guest);
  });
  *runtime->minor_begin_hook = enter<Collection::minor>;
  *runtime->slice_begin_hook = enter<Collection::slice>;
  *runtime->minor_end_hook = *runtime->slice_end_hook = leave;
  std::atexit([] { timer.keeping_errno(program_exits); });
}

}  // namespace

void measure_ocaml4(Guest& guest) {
  timer.guest = &guest;
  runtime = new Runtime4;
  wrap<&finish_major_cycle>("caml_finish_major_cycle");
  wrap<&compact>("caml_compact_heap");
  wrap<&set>("caml_gc_set");
  pthread_atfork(nullptr, nullptr, [] { timer.part = nullptr; });
  watch_startup4(pin, start);
}

}  // namespace gcsim::record::ocaml
