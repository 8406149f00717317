// The wrappers of the Gc module and of the major collector. See intercept.hpp for what a wrapper
// may not do.
#include "runtimes/ocaml/guest/hooks/intercept.hpp"
#include "runtimes/ocaml/guest/hooks/self_tuning.hpp"
#include "runtimes/ocaml/guest/hooks/shown_statistics.hpp"

namespace gcsim::record::ocaml {
namespace {

template <EventKind Request>
Value collect(Value argument) {
  if (Request >= EventKind::major) on_shared(&Recorder::program_gives_order);
  request(Request, Request == EventKind::slice ? to_integer(argument) : 0);
  return original<&collect<Request>>(argument);
}

Value quick_statistics(Value argument) {
  return read_statistics(original<&quick_statistics>, argument);
}

Value counters(Value argument) {
  const Value result = original<&counters>(argument);
  on_shared([&](Recorder& it) {
    if (it.plain_heap().known) show_counters(result, it.plain_heap());
  });
  return result;
}

void note_settings(Value control) {
  const SharedState lock;
  if (recorder.guest->channel().process == getpid())
    note_gc_set(recorder.guest->channel().farewell);
  const Settings before = history->settings;
  history->settings = normalised(read_control(control, before));
  std::vector<Event> changes = setting_changes(before, history->settings);
  // Each domain has a minor heap of its own.
  if (several_domains && before.front().value == history->settings.front().value)
    changes.push_back(setting_changes({}, history->settings).front());
  for (Event& change : changes) {
    change.limit = recorded_runtime->domain();
    history->add(change);
    recorder([&](Recorder& it) {
      it.builder().note_event(change);
      it.program_gives_order();
    });
  }
  if (recording()) recorded_runtime->settings_will_change(history->settings);
}

Value set(Value control) {
  recorder.attempt([&] { note_settings(control); });
  return original<&set>(across_boundary(control));
}

void set_minor_heap_size(std::size_t size) {
  original<&set_minor_heap_size>(size);
  own_step<&Recorder::shorten_nursery>();
}

void note_finaliser(Value function) {
  on_shared([&](Recorder& it, Domain& own) {
    it.pace().note_finaliser();
    own.finalisers.note_registration(function, it.builder().is_young(function));
  });
}

Value register_finaliser(Value function, Value object) {
  const Value result = original<&register_finaliser>(function, object);
  note(EventKind::finaliser, object);
  note_finaliser(function);
  return result;
}

Value register_last_finaliser(Value function, Value object) {
  note_finaliser(function);
  return original<&register_last_finaliser>(function, object);
}

void adjust_speed(std::size_t amount, std::size_t limit) {
  on_shared([&](Recorder& it) {
    const double share = static_cast<double>(amount) / std::max(static_cast<double>(limit), 1.0);
    it.pace().add_pressure(std::min(share, 1.0));
  });
  original<&adjust_speed>(amount, limit);
}

// Before the second domain starts, the recorder sets the major collector's pace.
template <auto Wrapper, class Argument>
void at_runtime_s_pace(Argument argument) {
  own_step<&Recorder::major_work_begins>();
  original<Wrapper>(argument);
  own_step<&Recorder::major_work_ends>();
}

}  // namespace

void request(EventKind kind, std::uint64_t amount) {
  note(kind, unit, amount);
  boundary({});
  on_shared(&Recorder::request_sent);
}

Value read_statistics(Value (*primitive)(Value), Value argument) {
  bool has_grown = false;
  on_own([&](Recorder& /*recorder*/, Domain& own) { has_grown = Recorder::has_grown_unseen(own); });
  if (has_grown) boundary({});
  const Value result = primitive(argument);
  on_shared([&](Recorder& it) {
    it.program_reads_heap_size();
    if (it.plain_heap().known) show_statistics(result, it.plain_heap(), it.just_collected());
  });
  return result;
}

void major_slice(std::intptr_t work) {
  if (!recording()) return original<&major_slice>(work);
  if (several_domains) return at_runtime_s_pace<&major_slice>(work);
  bool replaced = work == automatic_slice;
  if (!replaced) on_shared([&](Recorder& it) { replaced = it.plain_heap().known; });
  replaced ? own_step<&Recorder::slice>() : original<&major_slice>(work);
}

void finish_major_cycle(int compact) {
  if (!recording()) return original<&finish_major_cycle>(compact);
  if (several_domains) return at_runtime_s_pace<&finish_major_cycle>(compact);
  own_step<&Recorder::major_work_begins>();
  original<&finish_major_cycle>(compact);
  own_step<&Recorder::forced_cycle_ends>();
}

void intercept_collector() {
  wrap<&collect<EventKind::minor>>("caml_gc_minor");
  wrap<&collect<EventKind::slice>>("caml_gc_major_slice");
  wrap<&collect<EventKind::major>>("caml_gc_major");
  wrap<&collect<EventKind::full_major>>("caml_gc_full_major");
  wrap<&collect<EventKind::compact>>("caml_gc_compaction");
  wrap<&quick_statistics>("caml_gc_quick_stat");
  wrap<&counters>("caml_gc_counters");
  wrap<&set>("caml_gc_set");
  wrap<&set_minor_heap_size>("caml_set_minor_heap_size");
  wrap<&register_finaliser>("caml_final_register");
  wrap<&register_last_finaliser>("caml_final_register_called_without_value");
  wrap<&adjust_speed>("caml_adjust_gc_speed");
  wrap<&major_slice>("caml_major_collection_slice");
  wrap<&finish_major_cycle>("caml_finish_major_cycle");
}

}  // namespace gcsim::record::ocaml
