// Records an OCaml 4 program by ending an epoch at each of very frequent minor collections.
#pragma once

#include <vector>

#include "traces/record/guest/stopwatch.hpp"
#include "traces/record/ocaml/epoch_builder.hpp"
#include "traces/record/ocaml/module_roots.hpp"
#include "traces/record/ocaml/runtime4.hpp"

namespace gcsim::record::ocaml {

class Recorder4 {
 public:
  Recorder4(Guest& guest, const Runtime4& runtime, const SettingValues4& settings);

  EpochBuilder& builder() { return builder_; }

  void minor_collection_begins();
  void minor_collection_ends();
  void slice_begins();
  void slice_ends();
  void major_work_begins();
  void major_work_ends();
  void block_allocated(Value* header, std::size_t fields);
  void field_will_change(Value* field, Value value);
  void plugin_loaded(const Value* blocks) { plugins_.add_unit(blocks); }
  void settings_will_change(Value control);
  void nursery_replaced() { set_epoch_length(epoch_length_); }
  // Notes what a custom block holds, and says whether that is worth a boundary.
  bool custom_block_allocated(Value block, EventKind kind, std::uint64_t amount,
                              std::uint64_t limit);
  // Ends the epoch if the nursery is empty, in which case the runtime would not call its hooks.
  void end_epoch_without_collection();
  void program_exits();

  // Puts back the nursery that the program asked for.
  static void release_nursery(const Runtime4& runtime);

 private:
  void request_boundary();
  void end_epoch(std::span<const Value> used);
  void add_roots(const std::vector<const Value*>& outside_writes);
  void set_epoch_length(std::size_t words);
  [[nodiscard]] Bytes stack_depth() const;

  Guest& guest_;
  const Runtime4& runtime_;
  SettingValues4 settings_;
  EpochBuilder builder_{guest_};
  ModuleRoots globals_{builder_.roots(), RootArea::globals};
  ModuleRoots plugins_{builder_.roots(), RootArea::plugins};
  std::size_t first_open_unit_ = 0;
  std::size_t epoch_length_;
  std::span<const Value> used_;
  bool collecting_ = false;
  bool follow_up_ = false;
  std::uint64_t space_overhead_ = 0;  // the program's own, during a slice
  double custom_pressure_ = 0;
  Stopwatch stopwatch_;
  int timing_depth_ = 0;
  Nanoseconds epoch_time_ = 0;  // in minor collections, and in turning them into epochs
  Nanoseconds major_time_ = 0;
  Bytes off_heap_;
};

}  // namespace gcsim::record::ocaml
