#include "runtimes/ocaml/guest/measure/measure.hpp"

#include <algorithm>
#include <mutex>

#include "runtimes/ocaml/guest/vm/room.hpp"
#include "traces/record/guest/guarded.hpp"
#include "traces/record/guest/measurer.hpp"
#include "traces/record/guest/spin_lock.hpp"

namespace gcsim::record::ocaml {
namespace {

Runtime* runtime = nullptr;
Guarded<Measurer> measurer;
Settings* settings = nullptr;
SpinLock mutex;  // domains collect at the same time
thread_local int open_timings = 0;

// A fork that is not followed has no measurer, and must not touch a mutex that another thread held.
template <class Action>
void with_measurer(Action action) {
  if (measurer.part == nullptr) return;
  const std::scoped_lock lock(mutex);
  measurer.keeping_errno(action);
}

template <Collection Kind>
void enter() {
  ++open_timings;
  with_measurer([](Measurer& it) { it.enter(runtime->domain(), Kind, runtime->young_words()); });
}

void leave() {
  open_timings = std::max(open_timings - 1, 0);
  with_measurer([](Measurer& it) { it.leave(runtime->domain()); });
}

// For work that the hooks do not cover. No version's function takes more than three arguments.
template <Collection Kind>
void timed(Value first, Value second, Value third) {
  enter<Kind>();
  original<&timed<Kind>>(first, second, third);
  leave();
}

// A domain spins until the others have stopped, and again until they have finished. It also retries
// in a loop to stop them, and taking the mutex for each try would starve the one that it waits for.

bool has_spawned = false;

bool starts_timing() { return has_spawned && open_timings == 0; }

Value spawn(Value function, Value termination) {
  has_spawned = true;
  return original<&spawn>(function, termination);
}

void enter_barrier() {
  ++open_timings;
  with_measurer([](Measurer& it) { it.enter_barrier(runtime->domain(), runtime->young_words()); });
}

int stop_all(Value a, Value b, Value c, Value d, Value e, Value f) {
  if (!starts_timing()) return original<&stop_all>(a, b, c, d, e, f);
  enter_barrier();
  const int ran = original<&stop_all>(a, b, c, d, e, f);
  leave();
  return ran;
}

template <bool Leads, int Copy = 0>
void at_barrier() {
  if (!starts_timing() || !(Leads || runtime->is_summoned()))
    return original<&at_barrier<Leads, Copy>>();
  enter_barrier();
  original<&at_barrier<Leads, Copy>>();
  leave();
}

void domain_ends() {
  with_measurer([](Measurer& it) { it.domain_ends(runtime->domain()); });
  original<&domain_ends>();
}

// Overrules the fields of a Gc.control that the user pinned.
void pin(Value control) {
  const Settings asked = read_control(control, *settings);
  const Settings wanted = pinned(asked, measurer.guest->session());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].value == asked[i].value || wanted[i].control_field < 0) continue;
    fields(control)[wanted[i].control_field] = from_integer(wanted[i].value);
  }
  for (Event& change : setting_changes(*settings, normalised(wanted)))
    measurer.guest->offer(Message::event, change);
  *settings = normalised(wanted);
}

// The runtime reads all of its argument before it collects, so a copy on the C stack will do.
Value set(Value control) {
  std::array<Value, 16> copy{};
  const std::size_t size = field_count(header_of(control));
  if (size >= copy.size()) return original<&set>(control);
  std::copy_n(fields(control) - 1, size + 1, copy.begin());
  with_measurer([&](Measurer& /*measurer*/) { pin(block_at(copy.data())); });
  return original<&set>(block_at(copy.data()));
}

void give_up_ring() {
  with_measurer([](Measurer& /*measurer*/) {
    unmap_ring(measurer.guest->channel());
    throw Failure(lacks_room);
  });
}

Measurer* new_measurer() {
  measurer.guest->greet(runtime->name(), setting_changes({}, *settings));
  return new Measurer(*measurer.guest, [](Sample& sample) { runtime->count(sample); });
}

bool announce_fork() {
  return measurer.part != nullptr && !has_spawned && measurer.guest->claim_for_fork();
}

void forked(bool is_announced) {
  measurer.part = nullptr;
  if (is_announced && measurer.guest->follow_fork()) measurer.start(new_measurer);
}

void start(const Settings& initial) {
  measurer.start([&] {
    settings = new Settings(initial);
    Measurer* it = new_measurer();
    check_pinned(initial, measurer.guest->session(), runtime->name());
    return it;
  });
  *runtime->minor_begin_hook = enter<Collection::minor>;
  *runtime->slice_begin_hook = enter<Collection::slice>;
  *runtime->minor_end_hook = *runtime->slice_end_hook = leave;
  on_phase_mark = [](const char* name) {
    with_measurer([&](Measurer& it) { it.phase_marked(name); });
  };
}

}  // namespace

void measure(Guest& guest, Runtime& found) {
  measurer.guest = &guest;
  runtime = &found;
  wrap<&timed<Collection::full>>("caml_finish_major_cycle");
  // OCaml 5 ends a cycle, and marks the next one's roots, after its hook for the end of a slice.
  if (find_symbol("caml_cycle_heap") != nullptr)
    wrap<&timed<Collection::slice>>("caml_major_collection_slice");
  wrap_if_present<&timed<Collection::compaction>>("caml_compact_heap");
  wrap_if_present<&domain_ends>("caml_teardown_major_gc");
  wrap_if_present<&spawn>("caml_domain_spawn");
  wrap_if_present<&stop_all>("caml_try_run_on_all_domains_with_spin_work");
  wrap_if_present<&at_barrier<true>>("caml_empty_minor_heaps_once");
  wrap_if_present<&at_barrier<false, 0>>("caml_handle_gc_interrupt");
  wrap_if_present<&at_barrier<false, 1>>("caml_handle_incoming_interrupts");
  wrap<&set>("caml_gc_set");
  watch_shortages(give_up_ring);
  Runtime::watch_forks(announce_fork, forked);
  Runtime::watch_exit(guest, [] {
    with_measurer([](Measurer& it) {
      it.program_exits();
      measurer.part = nullptr;
    });
  });
  runtime->watch_startup(guest.session(), start);
}

}  // namespace gcsim::record::ocaml
