// What gcsim uses of an OCaml runtime, found among the executable's symbols. Recording and
// measuring are written against this, and each major version implements it.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "runtimes/ocaml/guest/vm/settings.hpp"
#include "traces/record/guest/redirect.hpp"
#include "traces/units.hpp"

namespace gcsim::record::ocaml {

// A frame of CAMLparam and CAMLlocal (runtime/caml/memory.h).
struct LocalRoots {
  LocalRoots* next;
  std::intptr_t tables;
  std::intptr_t items;
  std::array<Value*, 5> table;
};

struct WeakSlot {
  const Value* field;
  Value value;
};

using Hook = void (*)();

// Its one object is never destroyed: the program may still collect while the process exits.
class Runtime {
 public:
  virtual ~Runtime() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  // Calls `started` once the collector is initialised, with the pinned settings in force.
  virtual void watch_startup(const Session& session, void (*started)(const Settings&)) = 0;
  // Runs `action` while the runtime's counters can still be read.
  static void watch_exit(const Guest& guest, Hook action);
  // `announce` runs in the parent, for Unix.fork only, and says whether to follow the child. Any
  // other fork may come from a thread that does not hold the runtime.
  static void watch_forks(bool (*announce)(), void (*in_child)(bool is_announced));
  // Fills in words, collections and heap sizes.
  virtual void count(Sample& sample) const = 0;

  // Unless they say otherwise, all that follow are of the calling thread's domain.
  [[nodiscard]] virtual std::uint64_t domain() const = 0;
  [[nodiscard]] virtual std::uint64_t young_words() const = 0;
  // Whether another domain waits for this one to stop.
  [[nodiscard]] virtual bool is_summoned() const { return false; }

  // For recording.
  // Before start-up: wraps the functions that only this version has.
  virtual void intercept() = 0;
  // After it. Throws unless the runtime's state is laid out as expected.
  virtual void prepare_recording() = 0;
  virtual void watch_allocation(bool /*on*/) {}

  // Of the minor collection under way: the domains that take part, and its number.
  [[nodiscard]] virtual int participants() const { return 1; }
  [[nodiscard]] virtual std::uint64_t collection() const { return 0; }

  [[nodiscard]] virtual AddressRange all_nurseries() const { return nursery(); }
  [[nodiscard]] virtual AddressRange nursery() const = 0;
  [[nodiscard]] virtual std::span<const Value> used_nursery() const = 0;
  // Only the allocation limit moves. The minor heap keeps its size, so Gc.get and the runtime's
  // thresholds see what the program set.
  virtual void limit_nursery(std::size_t words) = 0;
  virtual void release_nursery() = 0;
  virtual void request_slice() = 0;
  virtual void settings_will_change(const Settings& /*wanted*/) {}

  // Does a slice's bookkeeping, and none of its work.
  virtual void skip_slice() = 0;
  [[nodiscard]] virtual bool can_begin_cycle() const { return true; }
  // Where the end of one cycle does not begin the next.
  virtual void begin_cycle() {}
  // Returns the live words. `fresh` are those that the major heap gained since the last cycle.
  virtual std::uint64_t finish_cycle(std::uint64_t fresh) = 0;

  [[nodiscard]] virtual Value newest_ephemeron() const = 0;
  [[nodiscard]] virtual bool has_ephemerons() const = 0;
  virtual void list_ephemerons(std::vector<Value>& blocks) const = 0;
  // Whether a minor collection has cleared weak slots by the time of its end hook.
  [[nodiscard]] virtual bool clears_young_weak_slots() const = 0;
  // In that hook, those that it has yet to decide on.
  virtual void list_undecided_keys(std::vector<WeakSlot>& /*keys*/) const {}
  [[nodiscard]] virtual bool is_ramping_up() const { return false; }
  // What Gc.ramp_down has added to the major collector's debt since the last call.
  virtual std::uint64_t take_resumed_words() { return 0; }
  // Whether the collection that a custom block asks for waits for the next allocation or poll.
  [[nodiscard]] virtual bool defers_collections() const = 0;

  virtual LocalRoots*& local_roots() = 0;
  // These append the blocks that C code holds for all domains, this one's finalisers, those that C
  // code and other threads hold for it, and those on the stack, newest first.
  virtual void scan_c_globals(std::vector<Value>& roots) const = 0;
  virtual void scan_finalisers(std::vector<Value>& roots) const = 0;
  virtual void scan_native_roots(std::vector<Value>& roots) const = 0;
  virtual void scan_stack(std::vector<Value>& roots) const = 0;
  virtual void scan_continuation(Value /*continuation*/, std::vector<Value>& /*roots*/) const {}
  // What its fibers take, outside the heap.
  [[nodiscard]] virtual Bytes continuation_size(Value /*continuation*/) const { return {}; }
  [[nodiscard]] virtual Bytes stack_depth() const = 0;

  // Memprof's, of the calling thread's domain. Null in a version that has none.
  [[nodiscard]] virtual Value* sample_trigger() const = 0;
  virtual void renew_sample_trigger() = 0;
  virtual void update_limit() = 0;
  // The innermost backtrace slots. `block` is one of the combined allocation in progress.
  static constexpr int from_c = -1;
  virtual std::span<const Value> call_stack(std::size_t most, int block) = 0;
  // Tells a pointer into the major heap from one to static data, until the heap next changes.
  [[nodiscard]] virtual std::function<bool(Value)> heap_test() const = 0;
  [[nodiscard]] virtual Bytes resident_major_heap() const = 0;

  Hook* minor_begin_hook = Symbol{"caml_minor_gc_begin_hook"};
  Hook* minor_end_hook = Symbol{"caml_minor_gc_end_hook"};
  Hook* slice_begin_hook = Symbol{"caml_major_slice_begin_hook"};
  Hook* slice_end_hook = Symbol{"caml_major_slice_end_hook"};
  Hook minor_collection = Symbol{"caml_minor_collection"};
  Hook request_minor_collection = Symbol{"caml_request_minor_gc"};
  std::uint64_t* space_overhead = Symbol{"caml_percent_free"};
  Value** units = Symbol{"caml_globals"};
  std::size_t* initialising_unit = Symbol{"caml_globals_inited"};
};

}  // namespace gcsim::record::ocaml
