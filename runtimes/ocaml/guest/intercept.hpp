// Puts a Recorder between an OCaml program and its runtime.
//
// The runtime raises OCaml exceptions by cutting the stack, so no wrapper may hold an object with
// a destructor while it calls the original.
#pragma once

#include "runtimes/ocaml/guest/recorder.hpp"
#include "traces/record/guest/guarded.hpp"

namespace gcsim::record::ocaml {

// To be called before the runtime starts. If it throws, the program runs as it would have.
void record(Guest& guest, Runtime& runtime);

// The rest is for each version's own wrappers.

inline Guarded<Recorder> recorder;

inline bool recording() { return recorder.part != nullptr; }

template <void (Recorder::*Step)()>
void step() {
  recorder.keeping_errno([](Recorder& it) { (it.*Step)(); });
}

inline void note_store(Value* field, Value value) {
  recorder([&](Recorder& it) {
    if (it.builder().matters(field, value)) it.field_will_change(field, value);
  });
}

void borrow_memprof(Runtime& from);

// Ends the epoch here, keeping `live` alive. Only for callers that are allowed to collect.
void boundary(std::span<Value> live);
// The program asks for a collection.
void request(EventKind kind, std::uint64_t amount = 0);
void stop_recording(const char* cause);
// Calls a primitive that returns a Gc.stat, and makes that describe a plain run.
Value read_statistics(Value (*primitive)(Value), Value argument);

// The wrappers whose originals the recorder calls.
inline constexpr std::intptr_t automatic_slice = -1;
void major_slice(std::intptr_t work);
// OCaml 4 takes no argument, and ignores the register that is passed on.
void finish_major_cycle(int compact);

}  // namespace gcsim::record::ocaml
