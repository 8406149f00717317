// Records an OCaml program by ending an epoch at each of very frequent minor collections. With
// several domains, calls must not overlap unless they say that they may.
#pragma once

#include <map>

#include "runtimes/ocaml/common/farewell.hpp"
#include "runtimes/ocaml/guest/record/buffer_watch.hpp"
#include "runtimes/ocaml/guest/record/history.hpp"
#include "runtimes/ocaml/guest/record/major_pace.hpp"
#include "runtimes/ocaml/guest/record/program_roots.hpp"
#include "runtimes/ocaml/guest/record/recording_report.hpp"
#include "runtimes/ocaml/guest/record/sampler.hpp"
#include "traces/record/guest/steering_watch.hpp"

namespace gcsim::record::ocaml {

// Set for good when the program first starts a domain.
inline std::atomic<bool> several_domains = false;

// Whether a model has to run beside the program.
bool can_watch_its_collector();

class Recorder {
 public:
  // For a window, in the hook at the end of a minor collection. Otherwise at start-up.
  Recorder(Guest& guest, Runtime& runtime, const History& past);

  EpochBuilder& builder() { return builder_; }
  BufferWatch& buffers() { return buffers_; }
  ProgramRoots& roots() { return roots_; }
  MajorPace& pace() { return pace_; }
  Sampler& sampler() { return sampler_; }
  Domain& domain(std::uint64_t id);
  // Those of the last epoch. Any domain may read this outside a minor collection.
  [[nodiscard]] DomainList domains() const { return present_; }

  // The steps of a minor collection. All but the third are each domain's, and may overlap.
  void collection_begins(Domain& own);
  void collection_ends(Domain& own);
  void end_epoch();
  void resume(Domain& own);
  void shorten_nursery(Domain& own);

  // These two may overlap too.
  void major_work_begins(Domain& own);
  void major_work_ends(Domain& own);
  // With one domain.
  void slice(Domain& own);
  void forced_cycle_ends(Domain& own);
  // Ends the epoch if the nursery is empty, in which case OCaml 4 would not call its hooks.
  void end_epoch_without_collection(Domain& own);

  // For the Gc module.
  const PlainHeap& plain_heap();
  [[nodiscard]] static bool has_grown_unseen(const Domain& own) {
    return own.direct_words > own.epoch_length;
  }
  [[nodiscard]] bool just_collected() const { return just_collected_; }
  void program_reads_heap_size() { steering_.read_heap_size(allocated()); }
  void program_gives_order() { steering_.gave_order(allocated()); }
  void request_sent() { plain_.ask_now(); }

  // Before the store. It may overlap.
  void field_will_change(Domain& own, Value* field, Value value) {
    if (!builder_.is_young(field) && (is_block(value) || is_block(*field)))
      log_store(own, field, value);
  }
  void block_allocated(Domain& own, Value* header, std::size_t fields, bool unmarshalled);
  void weak_key_set() { weak_keys_.store(weak_keys_.load() + 1, std::memory_order_relaxed); }
  void dependent_memory_allocated() {
    guest_.channel().farewell.own<OcamlFarewell>().dependent_memory = true;
  }
  void phase_marked(const char* name);
  // Notes what a custom block holds, and says whether that is worth a boundary at once.
  bool custom_block_allocated(Value block, Event event);

  void will_fork() { plain_.collect(); }
  void was_forked() { report_.was_forked(); }

  // At the exit, where another thread may still be running C code, or at the window's end.
  void finish();
  // Once the recording has stopped, while no other domain runs.
  void release_memory();

 private:
  void log_store(Domain& own, Value* field, Value value);
  void request_boundary();
  [[nodiscard]] Bytes allocated() const { return to_bytes(Words{runtime_.young_words()}); }
  void scan_own_roots(Domain& own);
  void call_roll();
  void open_window();
  void send_epoch();
  void send_ramp();
  void begin_overhead(Domain& own);
  static Nanoseconds end_overhead(Domain& own);

  Guest& guest_;
  Runtime& runtime_;
  EpochBuilder builder_{guest_};
  ProgramRoots roots_{runtime_, builder_.roots(), builder_.shadow()};
  BufferWatch buffers_;
  Sampler sampler_{runtime_, builder_};
  PlainRun plain_{guest_};
  MajorPace pace_{runtime_, plain_};
  SteeringWatch steering_{guest_.channel().farewell.steering};
  RecordingReport report_{guest_.channel().farewell, runtime_, builder_};

  std::map<std::uint64_t, Domain> all_domains_;
  std::vector<Domain*> present_;
  std::vector<Domain*> newcomers_;
  std::uint32_t cpus_;
  bool awaits_window_ = guest_.session().window.wanted;

  std::atomic<std::uint64_t> weak_keys_ = 0;
  std::uint64_t promotions_ = 0;
  std::uint64_t epochs_ = 0;
  bool follow_up_ = false;
  bool just_collected_ = false;
  bool grew_ = false;  // by much at once, since the model was last asked
  double custom_pressure_ = 0;
  bool ramps_up_ = false;
  std::uint64_t suspended_words_ = 0;
  std::atomic<std::uint64_t> resumed_words_ = 0;
};

}  // namespace gcsim::record::ocaml
