// Puts a Recorder between an OCaml program and its runtime.
//
// The runtime raises OCaml exceptions by cutting the stack, so no wrapper may hold an object with
// a destructor while it calls the original.
#pragma once

#include <mutex>
#include <shared_mutex>

#include "runtimes/ocaml/guest/record/recorder.hpp"
#include "traces/record/guest/guarded.hpp"
#include "traces/record/guest/spin_lock.hpp"

namespace gcsim::record::ocaml {

// To be called before the runtime starts. If it throws, the program runs as it would have.
void record(Guest& guest, Runtime& runtime);

// The rest is for the wrappers.

inline Runtime* recorded_runtime = nullptr;
inline Guarded<Recorder> recorder;
inline History* history = nullptr;
// For the busy functions, which outside a window are left as they were.
inline Switchboard* while_recording = nullptr;

inline bool recording() { return recorder.part != nullptr; }

// With one domain, the runtime's own lock is enough. With several, no collection may start under
// this one.
class SharedState {
 public:
  SharedState() {
    if (locks_) lock_.lock();
  }
  SharedState(const SharedState&) = delete;
  SharedState& operator=(const SharedState&) = delete;
  ~SharedState() {
    if (locks_) lock_.unlock();
  }

 private:
  static inline SpinLock lock_;
  bool locks_ = several_domains;
};

// A thread belongs to one domain all its life.
inline thread_local Domain* known_domain = nullptr;

// For what touches only the calling domain's own state.
template <class Action>
void on_own(Action action) {
  recorder([&](Recorder& it) {
    if (known_domain == nullptr) [[unlikely]] {
      const SharedState lock;
      known_domain = &it.domain(recorded_runtime->domain());
    }
    action(it, *known_domain);
  });
}

// For what the domains share.
template <class Action>
void on_shared(Action action) {
  const int saved = errno;
  on_own([&](Recorder& it, Domain& own) {
    const SharedState lock;
    if constexpr (std::invocable<Action, Recorder&>) {
      std::invoke(action, it);
    } else {
      std::invoke(action, it, own);
    }
  });
  errno = saved;
}

template <void (Recorder::*Step)(Domain&)>
void own_step() {
  const int saved = errno;
  on_own([](Recorder& it, Domain& own) { (it.*Step)(own); });
  errno = saved;
}

inline void note_store(Value* field, Value value, int barriers = 0) {
  on_own([&](Recorder& it, Domain& own) {
    own.barriers += barriers;
    it.field_will_change(own, field, value);
  });
}

void note_plugin(const Value* blocks);
void intercept_mutator();
void intercept_collector();
void borrow_memprof();
void watch_domains();

// Held alone while C's globals are scanned.
inline std::shared_mutex c_globals_lock;

// Once the recording has stopped, while no other domain runs.
void leave_program_alone();
// Ends the recording, since the program needs its memory.
void give_way();
// The same, unless there is room for so much more. It may collect, and keeps `live` alive.
void expect_allocation(Bytes size, std::span<Value> live = {});
// Whether blocks must stay where they are. Within a collection, every domain gets the same answer.
bool pins_addresses();
// Ends the epoch here, keeping `live` alive. Only for callers that are allowed to collect.
void boundary(std::span<Value> live);
inline Value across_boundary(Value live) {
  boundary({&live, 1});
  return live;
}
inline void note(EventKind kind, Value object, std::uint64_t amount = 0) {
  on_shared([&](Recorder& it) { it.builder().note_event({kind, {}, amount}, object); });
}
// The program asks for a collection.
void request(EventKind kind, std::uint64_t amount = 0);
// Calls a primitive that returns a Gc.stat, and makes that describe a plain run.
Value read_statistics(Value (*primitive)(Value), Value argument);

// The wrappers whose originals the recorder calls.
inline constexpr std::intptr_t automatic_slice = -1;
void major_slice(std::intptr_t work);
// OCaml 4 takes no argument, and ignores the register that is passed on.
void finish_major_cycle(int compact);

}  // namespace gcsim::record::ocaml
