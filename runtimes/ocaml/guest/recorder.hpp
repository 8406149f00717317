// Records an OCaml program by ending an epoch at each of very frequent minor collections.
#pragma once

#include <optional>

#include "runtimes/ocaml/guest/buffer_watch.hpp"
#include "runtimes/ocaml/guest/continuations.hpp"
#include "runtimes/ocaml/guest/epoch_builder.hpp"
#include "runtimes/ocaml/guest/major_pace.hpp"
#include "runtimes/ocaml/guest/module_roots.hpp"
#include "runtimes/ocaml/guest/runtime.hpp"
#include "runtimes/ocaml/guest/sampler.hpp"
#include "traces/record/guest/steering_watch.hpp"
#include "traces/record/guest/stopwatch.hpp"

namespace gcsim::record::ocaml {

class Recorder {
 public:
  Recorder(Guest& guest, Runtime& runtime, Settings settings);

  EpochBuilder& builder() { return builder_; }
  BufferWatch& buffers() { return buffers_; }
  Continuations& continuations() { return continuations_; }
  MajorPace& pace() { return pace_; }
  Sampler& sampler() { return *sampler_; }
  [[nodiscard]] bool collecting() const { return collecting_; }

  void minor_collection_begins();
  void minor_collection_ends();
  void slice();
  void major_work_begins();
  void forced_cycle_ends();

  // For the Gc module.
  const PlainHeap& plain_heap();
  [[nodiscard]] bool has_grown_unseen() const { return builder_.direct_words() > epoch_length_; }
  [[nodiscard]] bool just_collected() const { return just_collected_; }
  void program_reads_heap_size() { steering_.read_heap_size(allocated()); }
  void program_gives_order() { steering_.gave_order(allocated()); }
  void request_sent() { plain_.ask_now(); }

  void block_promoted(Value* header, std::size_t fields);
  void block_allocated(Value* header, std::size_t fields, bool unmarshalled);
  void field_will_change(Value* field, Value value);
  void weak_key_set() { ++weak_keys_; }
  void weak_slot_read(Value value);
  void plugin_loaded(const Value* blocks);
  void settings_will_change(Value control);
  void nursery_replaced() { set_epoch_length(epoch_length_); }
  void phase_marked(const char* name);
  // Notes what a custom block holds, and says whether that is worth a boundary at once.
  bool custom_block_allocated(Value block, Event event);

  // Ends the epoch if the nursery is empty, in which case OCaml 4 would not call its hooks.
  void end_epoch_without_collection();
  void program_exits();

 private:
  void major_work_ends();
  void request_boundary();
  [[nodiscard]] Bytes allocated() const { return to_bytes(Words{runtime_.young_words()}); }
  void end_epoch(std::span<const Value> used);
  void add_roots(const std::vector<const Value*>& outside_writes);
  void set_epoch_length(std::size_t words);
  [[nodiscard]] Nanoseconds mutator_time() const {
    return process_cpu_time() - epoch_time_ - major_time_;
  }

  Guest& guest_;
  Runtime& runtime_;
  Settings settings_;
  EpochBuilder builder_{guest_};
  ModuleRoots globals_{builder_.roots(), RootArea::globals};
  ModuleRoots plugins_{builder_.roots(), RootArea::plugins};
  Continuations continuations_{runtime_, builder_.roots()};
  BufferWatch buffers_;
  std::optional<Sampler> sampler_;  // made once the runtime's layout is known
  PlainRun plain_;
  MajorPace pace_{runtime_, plain_};
  SteeringWatch steering_{guest_.channel().farewell.steering};
  std::vector<Value> weakly_read_;  // in this epoch
  std::uint64_t weak_keys_ = 0;
  std::uint64_t weak_reads_ = 0;
  std::uint64_t promotions_ = 0;
  std::size_t native_roots_ = 0;
  std::vector<Value> scanned_;
  std::size_t first_open_unit_ = 0;
  std::size_t epoch_length_;
  std::span<const Value> used_;
  bool collecting_ = false;
  bool follow_up_ = false;
  bool just_collected_ = false;
  bool grew_ = false;  // by much at once, since the model was last asked
  double custom_pressure_ = 0;

  Stopwatch stopwatch_;
  int timing_depth_ = 0;
  Nanoseconds epoch_time_ = 0;  // in minor collections, and in turning them into epochs
  Nanoseconds major_time_ = 0;
  Bytes off_heap_;
};

}  // namespace gcsim::record::ocaml
