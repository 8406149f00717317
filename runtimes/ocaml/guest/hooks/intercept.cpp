// A recording's life: its start, its boundaries, and its end.
#include "runtimes/ocaml/guest/hooks/intercept.hpp"

#include "runtimes/ocaml/guest/hooks/meeting.hpp"
#include "runtimes/ocaml/guest/hooks/self_tuning.hpp"
#include "runtimes/ocaml/guest/vm/room.hpp"

namespace gcsim::record::ocaml {
namespace {

Meeting meeting;
bool awaits_window = false;
bool is_left_alone = false;   // a fork that is not followed
Recorder* pinning = nullptr;  // until the domains have learnt that it has stopped

void begin_recording() {
  recorder.start([] {
    if (!while_recording->turn(true)) throw Failure("cannot intercept the runtime's functions");
    recorded_runtime->watch_allocation(true);
    return pinning = new Recorder(*recorder.guest, *recorded_runtime, *history);
  });
}

void open_window() {
  awaits_window = false;
  const bool has_failed = recorder.guest->channel().farewell.reason != Farewell::Reason::none;
  if (!has_failed && recorder.guest->reach_window()) begin_recording();
}

void end_epoch() {
  on_shared([](Recorder& it, Domain& own) {
    it.end_epoch();
    const bool may_close = several_domains || own.overhead.depth() == 1;
    if (!recorder.guest->session().window.wanted || !may_close || !recorder.guest->window_is_over())
      return;
    it.finish();
    recorder.part = nullptr;
    recorder.guest->close_window();
  });
  if (!recording()) leave_program_alone();
}

void minor_collection_ends() {
  Runtime& runtime = *recorded_runtime;
  const int saved = errno;
  const int participants = several_domains ? runtime.participants() : 1;
  // Another domain may have left this collection already.
  if (meeting.is_uncalled() && recorder.guest->window_is_due())
    meeting.call(runtime.collection() + (participants > 1));
  if (meeting.is_due(runtime.collection())) {
    if (awaits_window) meeting.attend(participants, open_window);
    own_step<&Recorder::collection_ends>();
    meeting.attend(participants, end_epoch);
    own_step<&Recorder::resume>();
  }
  if (!recording()) runtime.release_nursery();
  errno = saved;
}

void keeping_alive(std::span<Value> live, Hook collect) {
  LocalRoots*& roots = recorded_runtime->local_roots();
  LocalRoots frame{roots, 1, std::ssize(live), {live.data()}};
  roots = &frame;
  collect();
  roots = frame.next;
}

Value new_thread(Value closure) {
  expect_allocation(size_of_thread_stack(), {&closure, 1});
  return original<&new_thread>(closure);
}

// The child carries on with a copy of the recorder. gcsim puts its parent's records before its own.
bool announce_fork() {
  if (is_left_alone || several_domains || !(recording() || awaits_window)) return false;
  recorder.keeping_errno(&Recorder::will_fork);
  bool is_sent = false;
  recorder.attempt([&] {
    std::optional<std::uint32_t> child = recorder.guest->claim_for_fork();
    if (child) recorder.guest->send(Message::fork, *child);
    is_sent = child.has_value();
  });
  return is_sent;
}

void forked(bool is_announced) {
  if (is_announced && recorder.guest->follow_fork())
    return recorder.keeping_errno(&Recorder::was_forked);
  is_left_alone = true;
  awaits_window = false;
  recorder.part = nullptr;
  meeting.dismiss();
  if (pinning != nullptr) pinning->builder().shadow().forget_all();
}

void program_exits() {
  if (is_left_alone) return;
  const SharedState lock;
  recorder.keeping_errno([](Recorder& it) { it.finish(); });
  recorder.part = nullptr;
  auto running = Farewell::Reason::none;
  recorder.guest->channel().farewell.reason.compare_exchange_strong(running,
                                                                    Farewell::Reason::exit);
}

void start(const Settings& settings) {
  Guest& guest = *recorder.guest;
  history->settings = settings;
  awaits_window = guest.session().window.wanted;
  bool is_ready = false;
  recorder.attempt([&] {
    recorded_runtime->prepare_recording();
    // In a window, the model's counts would not carry on from those that the program has seen.
    guest.channel().dialogue.wanted = !awaits_window && can_watch_its_collector();
    guest.greet(recorded_runtime->name(), setting_changes({}, settings));
    is_ready = true;
  });
  if (!is_ready) return;
  *recorded_runtime->minor_begin_hook = own_step<&Recorder::collection_begins>;
  *recorded_runtime->minor_end_hook = minor_collection_ends;
  on_phase_mark = [](const char* name) { on_shared([&](Recorder& it) { it.phase_marked(name); }); };
  if (awaits_window) return;
  meeting.call(0);
  begin_recording();
  own_step<&Recorder::shorten_nursery>();
}

}  // namespace

// The recorder itself stays, as a wrapper further up the stack may be inside it.
void leave_program_alone() {
  meeting.dismiss();
  std::ignore = while_recording->turn(false);
  recorded_runtime->watch_allocation(false);
  if (pinning != nullptr) std::exchange(pinning, nullptr)->release_memory();
  unmap_ring(recorder.guest->channel());
}

// Several domains can be left alone only when they next meet.
void give_way() {
  if (pinning == nullptr) return;
  recorder([](Recorder& /*recorder*/) { throw Failure(lacks_room); });
  if (!several_domains) leave_program_alone();
}

void expect_allocation(Bytes size, std::span<Value> live) {
  bool fits = true;
  if (size >= Bytes{1 << 20})
    recorder.keeping_errno([&](Recorder& /*recorder*/) { fits = has_room_for(size); });
  if (fits) return;
  give_way();
  if (several_domains) keeping_alive(live, recorded_runtime->minor_collection);
}

bool pins_addresses() { return several_domains ? pinning != nullptr : recording(); }

void note_plugin(const Value* blocks) {
  const SharedState lock;
  recorder.attempt([&] { history->plugins.push_back(blocks); });
  recorder([&](Recorder& it) { it.roots().add_plugin(blocks); });
}

void boundary(std::span<Value> live) {
  if (!recording()) return;
  const bool is_empty = recorded_runtime->used_nursery().empty() && !several_domains;
  keeping_alive(live, is_empty ? own_step<&Recorder::end_epoch_without_collection>
                               : recorded_runtime->minor_collection);
}

void record(Guest& guest, Runtime& runtime) {
  recorder.guest = &guest;
  recorded_runtime = &runtime;
  history = new History;
  while_recording = new Switchboard;
  intercept_mutator();
  intercept_collector();
  watch_self_tuning(guest.channel().farewell);
  borrow_memprof();
  watch_shortages(give_way);
  if (memory_is_limited()) wrap_if_present<&new_thread>("caml_thread_new");
  runtime.intercept();
  Runtime::watch_forks(announce_fork, forked);
  Runtime::watch_exit(guest, program_exits);
  runtime.watch_startup(guest.session(), start);
}

}  // namespace gcsim::record::ocaml
