// What one domain has done in the epoch so far. Its own threads write to it without a lock. OCaml 4
// has a single one.
#pragma once

#include <atomic>
#include <span>
#include <utility>
#include <vector>

#include "runtimes/ocaml/guest/record/finaliser_roots.hpp"
#include "runtimes/ocaml/guest/record/write_log.hpp"
#include "runtimes/ocaml/guest/vm/runtime.hpp"
#include "traces/record/guest/stopwatch.hpp"

namespace gcsim::record::ocaml {

struct DirectBlock {
  Value* header;
  std::size_t words;
  bool unmarshalled;  // such blocks in a row are recorded as pieces of one
  bool ephemeron;
};

// CPU time in the recorder and in the collector. Stretches may nest.
class Overhead {
 public:
  // Where domains wait for each other, the wall clock says little of CPU time.
  void begin(bool shares_cpus) {
    if (depth_++ > 0) return;
    stopwatch_.start();
    cpu_time_ = shares_cpus ? thread_cpu_time() : 0;
  }
  // Zero unless it was the outermost.
  Nanoseconds end() {
    if (--depth_ > 0 || std::exchange(forgotten_, false)) return 0;
    return cpu_time_ == 0 ? stopwatch_.stop() : thread_cpu_time() - cpu_time_;
  }
  void forget_time() { forgotten_ = true; }
  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] Nanoseconds thread_time_at_start() const { return cpu_time_; }

 private:
  Stopwatch stopwatch_;
  Nanoseconds cpu_time_ = 0;
  int depth_ = 0;
  bool forgotten_ = false;
};

struct Domain {
  std::uint64_t id = 0;

  // While the program runs.
  WriteLog writes;
  std::uint64_t barriers = 0;
  std::size_t young_stores = 0;
  std::vector<DirectBlock> direct;
  std::size_t direct_words = 0;
  bool announced = false;  // the next direct block, which Marshal's never are
  bool ramps_up = false;
  std::vector<Value> continuations;  // that were promoted or resumed

  // During a minor collection.
  bool collecting = false;
  std::span<const Value> used;  // of its nursery
  std::vector<Value> promotions;
  std::size_t promoted_words = 0;

  // At its end.
  bool present = false;  // a domain that has ended is not
  AddressRange nursery;
  std::vector<Value> stack;
  std::vector<Value> native_roots;
  std::vector<WeakSlot> undecided_keys;
  std::vector<Value> ephemerons;  // only for a window's opening
  Bytes stack_depth;
  std::size_t root_room = 0;  // in the trace

  // From epoch to epoch.
  std::uint64_t earlier_young_words = 0;
  std::uint64_t next_sampled_word = 0;
  std::size_t epoch_length = 0;
  FinaliserRoots finalisers;
  Overhead overhead;
  Nanoseconds mutator_time = 0;                // not of the first, which has the rest
  std::atomic<Nanoseconds> running_since = 0;  // zero while it is not running the program
  std::atomic<bool> is_full = false;

  void promoted(Value* header, std::size_t fields) {
    if (!collecting) throw Failure("the program replaced the runtime's collection hooks");
    promotions.push_back(block_at(header));
    promoted_words += fields + 1;
  }

  // Nothing else tells an ephemeron from an abstract block than that it now heads their list.
  void note_ephemeron(Value newest) {
    if (!direct.empty() && block_at(direct.back().header) == newest) direct.back().ephemeron = true;
  }

  // A thread of it may still be on its way out, so the object stays.
  void retire() {
    writes = WriteLog(0);
    finalisers = FinaliserRoots();
    direct = std::vector<DirectBlock>();
    for (std::vector<Value>* it : {&continuations, &promotions, &stack, &native_roots})
      *it = std::vector<Value>();
  }
};

using DomainList = std::span<Domain* const>;

}  // namespace gcsim::record::ocaml
